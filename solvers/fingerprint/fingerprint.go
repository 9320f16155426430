// Package fingerprint names things by their content, so that stored results can be told
// from stale ones. Callers list each field that counts: a struct is never printed whole,
// since its printed form changes with its declaration.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Of is a short fingerprint of some words. Run folders name their files by it, so it must never change.
func Of(words ...string) string {
	hash := sha256.New()
	piece := make([]byte, 0, 4096) // a word may be a whole file, which is not worth copying
	for _, word := range words {
		hash.Write(append(strconv.AppendInt(piece, int64(len(word)), 10), ':'))
		for len(word) > 0 {
			size := min(len(word), cap(piece))
			hash.Write(append(piece, word[:size]...))
			word = word[size:]
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// Numbers is a fingerprint of a list of numbers.
func Numbers[Number ~int | ~uint64 | ~float64](numbers ...Number) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = strconv.FormatFloat(float64(number), 'g', -1, 64)
	}
	return Of(words...)
}
