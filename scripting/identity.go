package scripting

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Digest is a short fingerprint of some words.
func Digest(words ...string) string {
	hash := sha256.New()
	for _, word := range words {
		fmt.Fprintf(hash, "%d:%s", len(word), word)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// The parts of a study that cannot change a similarity function, or a simulation.
var (
	outsideSimilarity = []string{"summary", "samples", "trials", "exhaustive", "task", "classes", "shares", "features", "sim0.outcome"}
	outsideSimulation = []string{"summary", "samples", "trials", "exhaustive", "task", "classes", "shares", "features", "similarity"}
)

// codeIdentity stands for a study's functions. What they depend on cannot be told
// exactly, so it is all the code that is left without the unrelated parts.
func (l *loader) codeIdentity(unrelated []string) string {
	return Digest(l.bundle.Essence(unrelated), fmt.Sprint(l.options))
}

// stageIdentity covers a stage's model, formulas and functions, with the formulas of an
// earlier stage that it starts from.
func (l *loader) stageIdentity(stage *Stage, inherited []Assignment, words []string, unrelated string) string {
	words = append(words, stage.Model.Identity, setIdentity(inherited), setIdentity(stage.Set))
	if stage.Perturb != nil || stage.Model.Function != nil {
		words = append(words, l.codeIdentity(append([]string{unrelated}, outsideSimulation...)))
	}
	return Digest(words...)
}

func setIdentity(set []Assignment) string {
	var words []string
	for _, assignment := range set {
		words = append(words, assignment.Input, assignment.Formula.Source)
	}
	return Digest(words...)
}
