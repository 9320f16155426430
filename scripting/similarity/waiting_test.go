package similarity

import (
	"errors"
	"testing"
	"time"

	"github.com/simkern/simkern/scripting/lower"
)

func TestAStageThatIsGivenUpCallsNoScript(t *testing.T) {
	w, resume, late := newWaiter(time.Nanosecond), make(chan struct{}), make(chan error)
	delegate := w.guard(func(string) (lower.Value, error) { return lower.Value{}, nil })
	err := w.await(func() error {
		<-resume
		_, err := delegate("helper(a)")
		late <- err
		return nil
	})
	close(resume)
	if called := <-late; !errors.Is(err, ErrStillCompiling) || called == nil {
		t.Errorf("the wait ended with %v, and a later call with %v", err, called)
	}
}
