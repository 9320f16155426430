package measure

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/internal/flat"
)

// comparison is one use of one of the paper's measures. It numbers the corpus's
// concepts as the corpus does, and any others after them.
type comparison struct {
	Measure
	corpus  *corpus.Corpus
	workers int
	keys    *flat.Overlay
	numbers map[string]int32 // of each entry met so far
}

// A model, with numbers for concepts and qualifiers.
type (
	model   []element
	element struct {
		kind        corpus.Kind
		annotations []annotation
	}
	annotation struct {
		concept   int32
		qualifier int32 // -1 for one that the tables do not score
	}
)

func (s *Scorer) newComparison() *comparison {
	return &comparison{s.measure, s.corpus, s.Workers, &flat.Overlay{Base: &s.corpus.Concepts}, map[string]int32{}}
}

func (c *comparison) code(models []*corpus.Model) []model {
	coded := make([]model, len(models))
	var annotations []annotation
	for i, m := range models {
		coded[i] = make(model, 0, len(m.Elements))
		for e := range m.Network() {
			annotations = flat.Grow(annotations, len(e.Annotations))
			for _, a := range e.Annotations {
				u, ok := c.numbers[a.Entry]
				if !ok {
					u = int32(c.keys.Add(c.corpus.Store.Resolve(a.Entry)))
					c.numbers[a.Entry] = u
				}
				annotations = append(annotations, annotation{u, int32(slices.Index(qualifierNames[:], a.Qualifier))})
			}
			coded[i] = append(coded[i], element{e.Kind, annotations[len(annotations)-len(e.Annotations):]})
		}
	}
	return coded
}

// used returns the distinct concepts of models, in rising order.
func (c *comparison) used(models ...model) []int32 {
	var all []int32
	for _, m := range models {
		for _, e := range m {
			for _, a := range e.annotations {
				all = append(all, a.concept)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// prepare does the work that all rows share.
func (c *comparison) prepare(ctx context.Context, queries, targets []model) (func() rower, error) {
	related, err := c.similarities(ctx, c.used(slices.Concat(queries, targets)...))
	if err != nil {
		return nil, err
	}
	if c.family == "pref" {
		return c.preferenceRower(related, queries, targets), nil
	}
	return c.vectorRower(related, queries, targets), nil
}
