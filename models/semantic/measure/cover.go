package measure

import (
	"context"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models/semantic/chance"
	"github.com/simkern/simkern/models/semantic/corpus"
)

// Cover says how the corpus's models cover a large network.
type Cover struct {
	Overlaps  []float64 // of each model with the whole network
	Rounds    []CoverRound
	Annotated int // how many of the network's elements could be covered
}

// CoverRound is the choice of one model.
type CoverRound struct {
	Model    int
	Overlap  float64           // with the elements that were left
	Elements []*corpus.Element // those that it covers for the first time
}

// Cover greedily covers a network, with a preference measure. Each round takes the
// model of highest overlap with what is left, and masks the network's elements that
// score threshold or more with one of its own. The overlap is Eq. 11 times the number
// of elements, and so roughly counts shared elements from both sides.
func (s *Scorer) Cover(ctx context.Context, network *corpus.Model, rounds int, threshold float64) (*Cover, error) {
	if s.measure.family != "pref" {
		return nil, fmt.Errorf("a cover needs a measure that matches elements, such as pref-dd, not %s", s.Name())
	}
	c := s.newComparison()
	left, elements := c.code([]*corpus.Model{network})[0], slices.Collect(network.Network())
	models := c.code(s.corpus.Models())
	related, err := c.similarities(ctx, c.used(left))
	if err != nil {
		return nil, err
	}
	cover := &Cover{}
	for _, e := range elements {
		cover.Annotated += min(len(e.Annotations), 1)
	}
	all := c.newMatcher(related, newPool(len(related), models))
	for ctx.Err() == nil {
		overlaps := make([]float64, len(models))
		all.overlaps(newPool(len(related), []model{left}), 0, overlaps)
		if cover.Overlaps == nil {
			cover.Overlaps = slices.Clone(overlaps)
		}
		for _, round := range cover.Rounds {
			overlaps[round.Model] = 0
		}
		best := Rank(overlaps)[0]
		if len(cover.Rounds) == rounds || overlaps[best] == 0 {
			break
		}
		round := CoverRound{Model: best, Overlap: overlaps[best]}
		chosen, kept := c.newMatcher(related, newPool(len(related), models[best:best+1])), 0
		for i, e := range left {
			if chosen.reaches(e, threshold-chance.Tolerance) {
				round.Elements = append(round.Elements, elements[i])
			} else {
				left[kept], elements[kept] = e, elements[i]
				kept++
			}
		}
		left, cover.Rounds = left[:kept], append(cover.Rounds, round)
	}
	return cover, ctx.Err()
}

// reaches reports whether a related element of the pool scores threshold or more with e.
func (m *matcher) reaches(e element, threshold float64) bool {
	m.match(element{e.kind, appendScored(nil, e.annotations)})
	return slices.ContainsFunc(m.scores.nonzero, func(other int32) bool { return m.scores.values[other] >= threshold })
}
