package scripting

import (
	"errors"
	"slices"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/text"
)

// readGenes reads sim1.genes, and returns it as words for the identity.
func readGenes(stage *study.Stage, given value) (words []string) {
	if given.absent() {
		return nil
	}
	given.allow("clamp", "mutated", "level", "lost")
	var nodes []string
	for _, input := range models.InputNames(stage.Model) {
		if node, ok := strings.CutPrefix(input, study.ClampPrefix); ok {
			nodes = append(nodes, node)
		}
	}
	if nodes == nil {
		given.check(errors.New("this is for a logical model, from boolnet(...)"))
	}
	pattern := func(given value) string {
		given.require(given.absent() || strings.Count(given.text(), "*") == 1, `a column name with one * for the gene, such as "mut_*"`)
		return given.text()
	}
	genes := &study.Genes{Clamp: pattern(given.get("clamp")), Level: pattern(given.get("level")), Where: given.where()}
	if mutated := given.get("mutated"); !mutated.absent() {
		if genes.Clamp != "" {
			given.check(errors.New("give clamp or mutated, and not both"))
		}
		genes.Clamp, genes.ZeroIsFree = pattern(mutated), true
		words = []string{"mutated"}
	}
	for _, item := range given.get("lost").items() {
		if !slices.Contains(nodes, item.text()) {
			item.check(text.Unknown("gene", item.text(), nodes))
		}
		genes.Lost = append(genes.Lost, item.text())
	}
	switch {
	case genes.Clamp == "" && (genes.Level == "" || genes.Lost != nil):
		given.check(errors.New(`say which columns hold the mutations, as in mutated: "mut_*"`))
	case genes.Clamp == genes.Level:
		given.check(errors.New("the mutations and the levels are the same columns"))
	}
	stage.Genes = genes
	return slices.Concat(words, []string{genes.Clamp, genes.Level}, genes.Lost)
}
