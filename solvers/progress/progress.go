// Package progress turns the counts that a long step reports into a status that a person
// can read. The terminal and the workbench both show it.
package progress

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// Begin starts a step of so many units, or of 0 if their number cannot be known. advance is
// cheap, and safe for concurrent use.
type Begin = func(step string, units int) (advance func(units int), finish func())

// Start is begin, or does nothing if that is nil.
func Start(begin Begin, step string, units int) (advance func(units int), finish func()) {
	if begin == nil {
		return func(int) {}, func() {}
	}
	return begin(step, units)
}

// Status is how far a step has come.
type Status struct {
	Step        string
	Done, Units int
	// Left is negative while it cannot be told.
	Elapsed, Left time.Duration
	Finished      bool
}

// Watch calls show at intervals while a step lasts, and once more at its end. A step that
// ends within the first interval is never shown.
func Watch(every time.Duration, show func(Status)) Begin {
	return func(name string, units int) (func(int), func()) {
		s := &step{status: Status{Step: name, Units: units}, started: time.Now(), show: show}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.timer = time.AfterFunc(every, func() { s.tick(every) })
		return func(units int) { s.done.Add(int64(units)) }, s.finish
	}
}

type step struct {
	done    atomic.Int64
	started time.Time
	show    func(Status)

	mutex sync.Mutex
	timer *time.Timer
	// first is the earliest status with some work done. The pace is measured from there, as what
	// came before may have been found stored, or have included compiling.
	first, status Status
}

func (s *step) tick(every time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.status.Finished {
		return
	}
	s.status.Done, s.status.Elapsed = int(s.done.Load()), time.Since(s.started)
	if s.first.Done == 0 || s.status.Done < s.first.Done {
		s.first = s.status
	}
	s.status.Left = s.timeLeft()
	s.show(s.status)
	s.timer.Reset(every)
}

func (s *step) timeLeft() time.Duration {
	done, spent := s.status.Done-s.first.Done, s.status.Elapsed-s.first.Elapsed
	if done == 0 {
		done, spent = s.status.Done, s.status.Elapsed
	}
	if done <= 0 || s.status.Units == 0 {
		return -1
	}
	const longest = 1e5 * time.Hour
	left := float64(spent) * float64(max(s.status.Units-s.status.Done, 0)) / float64(done)
	return time.Duration(min(left, float64(longest)))
}

func (s *step) finish() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.timer.Stop()
	wasShown := s.status.Elapsed > 0 && !s.status.Finished
	s.status.Done, s.status.Elapsed = int(s.done.Load()), time.Since(s.started)
	s.status.Left, s.status.Finished = 0, true
	if wasShown {
		s.show(s.status)
	}
}

// Share is the part that is done, from 0 to 1. It is 0 if the number of units is not known.
func (s Status) Share() float64 {
	if s.Units == 0 {
		return 0
	}
	return min(float64(s.Done)/float64(s.Units), 1)
}

// String gives a line such as "sim1 42%, about 1 min 10 s left".
func (s Status) String() string {
	switch {
	case s.Finished:
		return fmt.Sprintf("%s took %s", s.Step, rounded(s.Elapsed))
	case s.Left >= 0:
		return fmt.Sprintf("%s %d%%, about %s left", s.Step, int(100*s.Share()), rounded(s.Left))
	case s.Done > 0:
		return fmt.Sprintf("%s: %d so far, after %s", s.Step, s.Done, rounded(s.Elapsed))
	}
	return fmt.Sprintf("%s: still working after %s", s.Step, rounded(s.Elapsed))
}

// rounded gives no more digits than an estimate deserves.
func rounded(d time.Duration) string {
	if seconds := max(d.Round(time.Second)/time.Second, 1); seconds < 60 {
		return fmt.Sprintf("%d s", seconds)
	}
	if seconds := d.Round(10*time.Second) / time.Second; seconds < 600 {
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	}
	minutes := d.Round(time.Minute) / time.Minute
	if minutes < 60 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
}
