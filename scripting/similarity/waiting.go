package similarity

import (
	"errors"
	"sync"
	"time"

	"github.com/simkern/simkern/scripting/lower"
)

// ErrStillCompiling says that the scripts' allowance ended while a similarity was being compiled.
var ErrStillCompiling = errors.New("the similarity is slow to compile")

// waiter waits for the stages of one compilation, for as long as the caller's patience lasts.
// A stage cannot be interrupted, so one that is given up ends unheeded.
type waiter struct {
	expired <-chan time.Time // nil if there is no limit

	// A call of the script is always waited for. It has its own limit, which tells an endless loop.
	script  sync.Mutex
	givenUp bool
}

func newWaiter(patience time.Duration) *waiter {
	if patience == 0 {
		return &waiter{}
	}
	return &waiter{expired: time.After(patience)}
}

// await returns the stage's error, or else [ErrStillCompiling]. After that, what the stage writes must not be read.
func (w *waiter) await(stage func() error) error {
	if w.expired == nil {
		return stage()
	}
	done := make(chan error, 1)
	go func() { done <- stage() }()
	select {
	case err := <-done:
		return err
	case <-w.expired:
		w.script.Lock()
		defer w.script.Unlock()
		w.givenUp = true
		return ErrStillCompiling
	}
}

// guard keeps a stage that was given up from calling the script.
func (w *waiter) guard(delegate lower.Delegate) lower.Delegate {
	return func(expression string) (lower.Value, error) {
		w.script.Lock()
		defer w.script.Unlock()
		if w.givenUp {
			return lower.Value{}, ErrStillCompiling
		}
		return delegate(expression)
	}
}
