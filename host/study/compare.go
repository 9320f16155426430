package study

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/similarity"
	"github.com/simkern/simkern/scripting/stage"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/parallel"
)

// comparer readies stored trials for the kernel.
type comparer struct {
	ids       []string
	rows      *store.Rows
	responses *store.Responses
	measure   *stage.Measure
	workers   int
	console   Console

	// kept holds prepared trials while they fit, which spares a small study a second reading.
	mutex sync.Mutex
	kept  map[int]*kernel.Prepared
}

func newComparer(s *simulator, similarity scripting.Similarity) (*comparer, error) {
	measure, err := stage.NewMeasure(similarity, s.responses.Shape(), s.console.Notify)
	return &comparer{
		ids: s.ids, rows: s.rows, responses: s.responses, measure: measure, workers: s.workers, console: s.console,
		kept: map[int]*kernel.Prepared{},
	}, err
}

// groupSize is how many trials fit in the working memory.
func (c *comparer) groupSize() int {
	const fastest = 64
	return min(max(workingBytes/(len(c.ids)*store.RunBytes(c.responses.Shape())), 2), fastest)
}

func (c *comparer) read(trial int) (*stage.Responses, *kernel.Prepared, error) {
	responses, err := c.responses.Read(trial, c.rows)
	if err != nil {
		return nil, nil, err
	}
	prepared, err := c.measure.Prepare(responses)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil && (len(c.kept)+1)*len(c.ids)*store.RunBytes(responses.Shape) <= workingBytes/2 {
		c.kept[trial] = prepared
	}
	return responses, prepared, c.explain(err)
}

// add adds a group of trials to some sums.
func (c *comparer) add(ctx context.Context, sums *kernel.Sums, trials []int) error {
	group := make([]*kernel.Prepared, len(trials))
	for i, trial := range trials {
		group[i] = c.kept[trial]
	}
	err := parallel.For(ctx, c.workers, len(trials), func(_, i int) (err error) {
		if group[i] == nil {
			_, group[i], err = c.read(trials[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.explain(sums.Add(ctx, c.workers, group))
}

// explain names samples by their ids.
func (c *comparer) explain(err error) error {
	if beyond, ok := errors.AsType[*kernel.RangeError](err); ok {
		return fmt.Errorf("%s gave %g for samples %s and %s; it must be a finite number within ±%.3g",
			c.measure.Name, beyond.Z, c.ids[beyond.J], c.ids[beyond.I], beyond.Limit)
	}
	if fault, ok := errors.AsType[*similarity.PairError](err); ok {
		return fmt.Errorf("%w (samples %s and %s)", fault.Err, c.ids[fault.J], c.ids[fault.I])
	}
	return err
}
