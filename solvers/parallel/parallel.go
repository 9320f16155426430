// Package parallel spreads numbered jobs over a fixed set of goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns requested, or the number of usable cores if it is not positive.
func Workers(requested int) int {
	if requested > 0 {
		return requested
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each job in [0, jobs), on Workers(workers) goroutines. The
// worker number lets a caller keep scratch space for each goroutine.
//
// Jobs start in order. After an error, or once ctx ends, no more are started.
// The error returned is that of the lowest job, so it does not depend on timing.
// A panic in do is raised again on the caller's goroutine.
func For(ctx context.Context, workers, jobs int, do func(worker, job int) error) error {
	var (
		next       atomic.Int64
		group      sync.WaitGroup
		mutex      sync.Mutex
		failedJob  = jobs
		failure    error
		panicAgain func()
	)
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				next.Store(int64(jobs))
				mutex.Lock()
				defer mutex.Unlock()
				panicAgain = func() { panic(cause) }
			}
		}()
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			err := context.Cause(ctx)
			if err == nil {
				err = do(worker, job)
			}
			if err != nil {
				next.Store(int64(jobs))
				mutex.Lock()
				if job < failedJob {
					failedJob, failure = job, err
				}
				mutex.Unlock()
			}
		}
	}
	for worker := range min(Workers(workers), jobs) {
		group.Go(func() { work(worker) })
	}
	group.Wait()
	if panicAgain != nil {
		panicAgain()
	}
	return failure
}
