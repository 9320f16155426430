// Package text holds what every reader of users' files shares: decoding, and
// the nearest spelling of a name that was not found.
package text

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes r as UTF-8, or as UTF-16 after that byte-order mark.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode is [NewReader] for bytes already in memory.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(decoder(), data)
	return string(decoded), err
}

// ReadFile returns the decoded text of a file.
func ReadFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

func decoder() transform.Transformer { return unicode.BOMOverride(unicode.UTF8.NewDecoder()) }
