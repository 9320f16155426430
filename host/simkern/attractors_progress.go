package simkern

import (
	"fmt"
	"sync"
	"time"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/solvers/text"
)

// watchSearch passes on a search's progress until stop is called, and gives the advice if it is a long one.
// stop returns the length up to which every cycle was found.
func watchSearch(network *boolnet.Network, observer Observer, advice ...string) (watched *boolnet.Network, stop func() int) {
	const parts, patience = 1_000_000, 2 * time.Second
	var mutex sync.Mutex
	// A search counts what it has found, unless it turns out to know its share of the whole.
	step, units, done, complete := "attractors", 0, 0, 0
	advance, finish := observer.Begin(step, units)
	watched = network.Watched(func(progress boolnet.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		if name := stepName(progress); name != step || progress.Share > 0 && units == 0 {
			if progress.Share > 0 {
				units = parts
			}
			finish()
			step, done = name, 0
			advance, finish = observer.Begin(step, units)
		}
		now := progress.Attractors + int(progress.Share*parts)
		advance(now - done)
		done, complete = now, progress.Complete
	})
	adviser := time.AfterFunc(patience, func() {
		for _, line := range advice {
			if line != "" {
				observer.Note(line)
			}
		}
	})
	return watched, func() int {
		adviser.Stop()
		finish()
		return complete
	}
}

// stepName says what length a search by SAT is trying.
func stepName(progress boolnet.Progress) string {
	switch {
	case progress.Steps == 0:
		return "attractors"
	case progress.Closed:
		return fmt.Sprintf("attractors (trying cycles of %s)", text.Count(progress.Steps, "state"))
	}
	return fmt.Sprintf("attractors (trying paths of %s)", text.Count(progress.Steps, "step"))
}

// waysOut stands in for the time left, which a solver cannot foresee.
func (r *AttractorsRequest) waysOut() string {
	if !r.solves() || r.TimeLimit <= 0 {
		return ""
	}
	return fmt.Sprintf("this search cannot tell its time left. It ends after %g s at most (--time-limit), or at Ctrl-C, and prints what it has found", r.TimeLimit.Seconds())
}

// quickerWays follows the first sign that a search is a long one.
func (r *AttractorsRequest) quickerWays() string {
	switch {
	case r.Method == "sat" && r.MaxLength == 0:
		return "proving that there are no more may take hours; --max-length N with --method sat, or --random N, is far quicker"
	case r.Method == "exhaustive" || r.Method == "" && r.From == "" && r.Random == 0:
		return "if you need no basins, --method sat may be far quicker"
	}
	return ""
}
