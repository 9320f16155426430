package sbml_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/solvers/reftest"
)

func TestCuratedModelsHaveTheirElements(t *testing.T) {
	files := reftest.Archive(t, "semantic/biomodels.tar.gz")
	rows := strings.Split(strings.TrimSpace(string(reftest.Read(t, "semantic/expected/models.tsv"))), "\n")[1:]
	for i, name := range slices.Sorted(maps.Keys(files)) {
		model, err := sbml.Parse(name, files[name])
		if err != nil {
			t.Fatal(err)
		}
		annotated := 0
		count := func(element sbml.Element) { annotated += min(1, len(element.Annotations)) }
		for _, compartment := range model.Compartments {
			count(compartment.Element)
		}
		for _, species := range model.Species {
			count(species.Element)
		}
		for _, reaction := range model.Reactions {
			count(reaction.Element)
		}
		for column, got := range []int{len(model.Compartments), len(model.Species), len(model.Reactions), annotated} {
			if want := strings.Split(rows[i], "\t")[column+1]; strconv.Itoa(got) != want {
				t.Errorf("%s: count %d is %d, want %s", name, column, got, want)
			}
		}
	}
}

func BenchmarkParseCurated(b *testing.B) {
	files := reftest.Archive(b, "semantic/biomodels.tar.gz")
	for b.Loop() {
		for name, data := range files {
			if _, err := sbml.Parse(name, data); err != nil {
				b.Fatal(err)
			}
		}
	}
}
