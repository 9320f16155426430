package script

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
	"weak"
)

// DefaultTimeout limits one call of a script's function, or its top level.
const DefaultTimeout = 5 * time.Second

const (
	maxCallDepth = 5000
	maxGrowth    = 512 << 20 // bytes that one call may add to the heap
	// The heap cannot be told apart by owner, so what scripts keep between calls is judged by
	// all that it has grown, with room for the host's buffers and each core's copy of a script.
	maxKept      = 1 << 30
	keptByEach   = 32 << 20
	tick         = 25 * time.Millisecond
	longestLapse = 4 * tick // any longer, and the machine was suspended
	graceTicks   = 20       // for an interrupt to take effect
)

// watchdog polls every runtime from one goroutine, so that a call costs two atomic
// additions and no timer.
var watchdog struct {
	sync.Mutex
	watched    []*watched
	round      round
	collecting atomic.Bool
}

// round is one visit to all the runtimes.
type round struct {
	at time.Time
	// lapse is the time since the last, which is over a tick when all cores are busy.
	lapse time.Duration
}

type watched struct {
	runtime weak.Pointer[Runtime]
	start   uint64 // the heap when the runtime started
	seen    uint64 // its count of calls at the last tick
	watchedCall
}

type watchedCall struct {
	number   uint64
	ticks    int // counted, not timed, so that a suspended laptop is not a slow script
	lasted   time.Duration
	heap     uint64
	cause    error
	sinceHit int
}

func watch(r *Runtime) {
	watchdog.Lock()
	defer watchdog.Unlock()
	watchdog.watched = append(watchdog.watched, &watched{runtime: weak.Make(r), start: heapBytes(allocated)})
	if len(watchdog.watched) == 1 {
		go func() {
			for alive := true; alive; alive = checkAll() {
				time.Sleep(tick)
			}
		}()
	}
}

func checkAll() (anyAlive bool) {
	watchdog.Lock()
	defer watchdog.Unlock()
	watchdog.round = round{time.Now(), min(time.Since(watchdog.round.at), longestLapse)}
	alive := watchdog.watched[:0]
	for _, w := range watchdog.watched {
		if r := w.runtime.Value(); r != nil {
			w.check(r)
			alive = append(alive, w)
		}
	}
	watchdog.watched = alive
	return len(alive) > 0
}

func (w *watched) check(r *Runtime) {
	call := r.calls.Load()
	if call != w.seen && r.spent.Load() == nil && grewPast(w.start+maxKept+uint64(len(watchdog.watched))*keptByEach) {
		r.spent.Store(new(fmt.Errorf("the script has kept over %d MB of memory between calls; does a list outside the function grow without end?", maxKept>>20)))
	}
	w.seen = call
	if call%2 == 0 {
		return
	}
	if call != w.number {
		w.watchedCall = watchedCall{number: call, heap: heapBytes(allocated)}
	}
	w.ticks++
	w.lasted += watchdog.round.lapse
	if w.cause == nil {
		w.cause = w.limitPassed(cmp.Or(r.environment.Timeout, DefaultTimeout) * time.Duration(max(1, r.patience.Load())))
	}
	if w.cause == nil {
		w.cause = r.environment.Allowance.spend(watchdog.round, w.lasted)
	}
	if w.cause == nil || r.calls.Load() != call {
		return
	}
	r.VM.Interrupt(w.cause)
	if w.sinceHit++; w.sinceHit == graceTicks && r.environment.Stuck != nil {
		// The script has sat in one built-in for the whole grace, so its stack is at rest.
		r.environment.Stuck(r.locate(r.VM.CaptureCallStack(0, nil), w.cause))
	}
}

func (c *watchedCall) limitPassed(timeout time.Duration) error {
	if time.Duration(c.ticks)*tick > timeout {
		return fmt.Errorf("the script ran for over %v in one call; is there an endless loop? (--script-timeout raises the limit)", timeout)
	}
	if grewPast(c.heap + maxGrowth) {
		return fmt.Errorf("the script took over %d MB of memory in one call", maxGrowth>>20)
	}
	return nil
}

// Measures of the heap: with garbage, and as the last collection found it.
const (
	allocated = "/memory/classes/heap/objects:bytes"
	live      = "/gc/heap/live:bytes"
)

// grewPast reports whether the heap is over a size, garbage aside. If it may be, a collection
// is started to find out. Waiting for that would let a script take as much again.
func grewPast(size uint64) bool {
	if heapBytes(live) > size {
		return true
	}
	if heapBytes(allocated) > size && watchdog.collecting.CompareAndSwap(false, true) {
		go func() {
			runtime.GC()
			watchdog.collecting.Store(false)
		}()
	}
	return false
}

func heapBytes(measure string) uint64 {
	samples := []metrics.Sample{{Name: measure}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
