package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// PairFindings is how alike two samples are.
type PairFindings struct {
	IDs        [2]string `json:"ids"`
	Similarity string    `json:"similarity"`
	// First is their similarity in the first trial in which both ran, and Mean is their entry in the kernel.
	First  float64 `json:"first"`
	Mean   float64 `json:"mean"`
	Trials int     `json:"trials"`
}

// Traceable is a [Measure] that can show its work.
type Traceable interface {
	// TryPair compares two responses. If aloud, it prints all that its author has asked it to.
	TryPair(two *Responses, aloud bool) (float64, error)
}

// TryPair compares two samples in all trials. A script prints in the first, and in one at which it fails.
func (s *Simulation) TryPair(ctx context.Context, ids [2]string, trials Trials) (*PairFindings, error) {
	all, rows := s.Runs(&Memory{}), make([]int, len(ids))
	for i, id := range ids {
		if rows[i] = slices.Index(all.IDs, id); rows[i] < 0 {
			return nil, text.Unknown("sample", id, all.IDs)
		}
	}
	two, err := s.fillRows(ctx, all, rows, Numbered(trials.Count))
	if err != nil {
		return nil, err
	}
	all.Store = two.Store
	comparer, err := s.comparer(ctx, all, trials)
	if err != nil {
		return nil, err
	}
	found := &PairFindings{IDs: ids, Similarity: comparer.name}
	for _, trial := range Numbered(trials.Count) {
		responses, err := two.Read(trial)
		if err != nil {
			return nil, err
		} else if len(responses.Failures) > 0 {
			continue
		}
		z, err := comparer.tryPair(ctx, responses, found.Trials == 0)
		if err != nil {
			return nil, fmt.Errorf("%w (trial %d)", err, trial)
		}
		if found.Trials++; found.Trials == 1 {
			found.First = z
		}
		found.Mean += z
	}
	if found.Mean /= float64(found.Trials); math.IsNaN(found.Mean) {
		return nil, fmt.Errorf("samples %s and %s share no trial in which both ran", ids[0], ids[1])
	}
	return found, nil
}

func (c *Comparer) tryPair(ctx context.Context, two *Responses, aloud bool) (float64, error) {
	if traceable, ok := c.measure.(Traceable); ok {
		z, err := traceable.TryPair(two, aloud)
		if err != nil && !aloud {
			return traceable.TryPair(two, true)
		}
		return z, err
	}
	prepared, err := c.measure.Prepare(two)
	if err != nil {
		return 0, err
	}
	z, err := prepared.Among(ctx, []int{0, 1})
	if err != nil {
		return 0, err
	}
	return z[1][0], nil
}
