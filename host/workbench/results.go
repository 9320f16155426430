package workbench

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/learn"
)

// result is a study as far as it could be simulated.
type result struct {
	*simkern.Exploration
	id   int
	data intake.Data
	// view is nil if the simulation failed, and assessment until it is learned from.
	view       *report.View
	assessment atomic.Pointer[learn.Assessment]
}

// numbers is about how many the result holds in memory.
func (r *result) numbers() int {
	if r.view == nil {
		return 0
	}
	samples := r.Summary.Samples
	return samples*samples + samples*r.Summary.Trials*r.Survey.Shape.Values()
}

// A page needs three results: the pinned, the present and the next. More serve other tabs, if they are small.
const (
	leastKept   = 3
	mostKept    = 12
	mostNumbers = 32 << 20
)

var errGone = errors.New("the workbench no longer has this result")

// results keeps those that were used last.
type results struct {
	mutex sync.Mutex
	kept  []*result // the latest first
	count int
}

func (all *results) add(r *result) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.count++
	r.id, all.kept = all.count, slices.Insert(all.kept, 0, r)
	numbers := 0
	for i, kept := range all.kept {
		numbers += kept.numbers()
		if i >= mostKept || i >= leastKept && numbers > mostNumbers {
			all.kept = slices.Delete(all.kept, i, len(all.kept))
			return
		}
	}
}

func (all *results) find(id int) (*result, error) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	at := slices.IndexFunc(all.kept, func(r *result) bool { return r.id == id })
	if at < 0 {
		return nil, errGone
	}
	found := all.kept[at]
	all.kept = slices.Insert(slices.Delete(all.kept, at, at+1), 0, found)
	return found, nil
}

// simulated is [results.find] for one that has figures.
func (all *results) simulated(id int) (*result, error) {
	found, err := all.find(id)
	if err == nil && found.view == nil {
		return nil, errors.New("this study could not be simulated")
	}
	return found, err
}
