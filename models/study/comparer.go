package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/parallel"
)

// Comparer readies stored trials for the kernel.
type Comparer struct {
	runs     *Runs
	name     string
	measure  Measure
	examples *Responses
	workers  int
	observer Observer

	// kept holds prepared trials while they fit, which spares a small study a second reading.
	mutex sync.Mutex
	kept  map[int]*kernel.Prepared
}

// NewComparer fits a similarity to some runs. Of the settings it takes Workers and Observer.
func NewComparer(runs *Runs, similarity Similarity, settings Settings) (*Comparer, error) {
	name, measure, err := similarity.fit(runs.Store.Shape(), settings.Observer)
	return &Comparer{
		runs: runs, name: name, measure: measure, examples: similarity.Examples,
		workers: parallel.Workers(settings.Workers), observer: settings.Observer, kept: map[int]*kernel.Prepared{},
	}, err
}

// interpreted reports whether pairs pass through a script, and so are slow.
func (c *Comparer) interpreted() bool {
	scripted, ok := c.measure.(Scripted)
	return ok && scripted.Refusal() != nil
}

// functions describes the similarity, if it is a script's.
func (c *Comparer) functions() []Function {
	scripted, ok := c.measure.(Scripted)
	if !ok {
		return nil
	}
	function := Function{Role: "similarity", Lowered: scripted.Lowered()}
	if refusal := scripted.Refusal(); refusal != nil {
		function.Reason = refusal.Error()
	} else if !function.Lowered {
		function.Reason = "one call serves each pair of classes"
	}
	return []Function{function}
}

func (c *Comparer) trialBytes() int {
	each := RunBytes(c.runs.Store.Shape())
	if scripted, ok := c.measure.(Scripted); ok {
		each += scripted.BytesKept()
	}
	return len(c.runs.Keys) * each
}

// fitting is how many trials fit in the working memory.
func (c *Comparer) fitting() int {
	const fastest = 64
	return min(max(workingBytes/c.trialBytes(), 2), fastest)
}

// GroupSize is how many trials to add between two saves. It is one for a similarity that
// is interpreted, even in part. That may take hours, and its progress is then even.
func (c *Comparer) GroupSize() int {
	if scripted, ok := c.measure.(Scripted); c.interpreted() || ok && scripted.Helped() {
		return 1
	}
	return c.fitting()
}

func (c *Comparer) read(trial int) (*Responses, *kernel.Prepared, error) {
	responses, err := c.runs.Read(trial)
	if err != nil {
		return nil, nil, err
	}
	prepared, err := c.measure.Prepare(responses)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil && (len(c.kept)+1)*c.trialBytes() <= workingBytes/2 {
		c.kept[trial] = prepared
	}
	return responses, prepared, c.explain(err)
}

// compile readies a script's similarity. That is a step of its own, so it comes before any other begins.
func (c *Comparer) compile(trials []int) (err error) {
	if _, scripted := c.measure.(Scripted); scripted && len(trials) > 0 {
		_, _, err = c.read(trials[0])
	}
	return err
}

// Add adds the similarities in some trials to the sums.
func (c *Comparer) Add(ctx context.Context, sums *kernel.Sums, trials []int) error {
	for trials := range slices.Chunk(trials, c.GroupSize()) {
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
		if err := sums.Add(ctx, c.workers, group); err != nil {
			return c.explain(err)
		}
	}
	return nil
}

// explain names samples by their ids.
func (c *Comparer) explain(err error) error {
	ids := c.runs.IDs
	if beyond, ok := errors.AsType[*kernel.RangeError](err); ok {
		return fmt.Errorf("%s gave %g for samples %s and %s; it must be a finite number within ±%.3g",
			c.name, beyond.Z, ids[beyond.J], ids[beyond.I], beyond.Limit)
	}
	if fault, ok := errors.AsType[*PairError](err); ok && fault.I == fault.J {
		return fmt.Errorf("%w (sample %s with itself)", fault.Err, ids[fault.I])
	} else if ok {
		return fmt.Errorf("%w (samples %s and %s)", fault.Err, ids[fault.J], ids[fault.I])
	}
	return err
}
