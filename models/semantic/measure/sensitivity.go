package measure

import (
	"context"
	"fmt"
	"math"

	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/solvers/random"
)

// Spread is the mean and standard deviation of a value over trials.
type Spread struct {
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
}

// Sensitivity is how a model's score and rank, from 1, vary with the relation scores.
type Sensitivity struct{ Score, Rank Spread }

// Sensitivity repeats a search, each time with every relation score multiplied by its
// own draw from Normal(1, sd) and clipped to [0, 1]. It returns a result for each
// model of the corpus.
func (s *Scorer) Sensitivity(ctx context.Context, query *corpus.Model, sd float64, trials int, seed random.Key) ([]Sensitivity, error) {
	if !s.measure.usesRelations() {
		return nil, fmt.Errorf("%s does not use the relation scores; try tvsm-height or pref-dd", s.Name())
	}
	c := s.newComparison()
	queries, targets := c.code([]*corpus.Model{query}), c.code(s.corpus.Models())
	scores, ranks := make([]moments, len(targets)), make([]moments, len(targets))
	for trial := range trials {
		stream := seed.Name("sensitivity").Index(trial).Stream()
		for r, score := range s.measure.Tables.relation {
			c.Tables.relation[r] = min(max(score*(1+float64(sd*stream.Normal())), 0), 1)
		}
		newRower, err := c.prepare(ctx, queries, targets)
		if err != nil {
			return nil, err
		}
		row := make([]float64, len(targets))
		newRower()(0, row)
		for rank, model := range Rank(row) {
			scores[model].add(Round(row[model]))
			ranks[model].add(float64(rank + 1))
		}
	}
	results := make([]Sensitivity, len(targets))
	for i := range results {
		results[i] = Sensitivity{scores[i].spread(), ranks[i].spread()}
	}
	return results, nil
}

// moments are kept by Welford's method, so that memory does not grow with the trials.
type moments struct{ n, mean, squares float64 }

func (m *moments) add(x float64) {
	m.n++
	step := x - m.mean
	m.mean += step / m.n
	m.squares += float64(step * (x - m.mean))
}

func (m *moments) spread() Spread { return Spread{m.mean, math.Sqrt(ratio(m.squares, m.n-1))} }
