package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
)

// Allowance limits all the calls of all the runtimes that share it, for a caller that must answer soon.
type Allowance struct {
	Time time.Duration

	// These are the watchdog's. The round is the last in which a call was running.
	round          round
	spent, longest time.Duration

	// used is what was spent, and what was borrowed, in nanoseconds.
	used atomic.Int64
	stop atomic.Pointer[Overrun]
}

// Overrun describes the call that was running when an [Allowance] ended.
type Overrun struct {
	// MayBeEndless is set if that call alone took most of the time. Otherwise the script is only slow.
	MayBeEndless bool

	longest  time.Duration
	function string // with its place
}

func (o *Overrun) Error() string {
	function := cmp.Or(o.function, "the script")
	if o.MayBeEndless {
		return fmt.Sprintf("%s had not returned after %.0f s; it may hold an endless loop, or only be slow", function, o.longest.Seconds())
	}
	return fmt.Sprintf("%s is slow, and the longest call took %.2g s", function, o.longest.Seconds())
}

// Overrun is nil unless a call was stopped.
func (a *Allowance) Overrun() *Overrun { return a.stop.Load() }

// Borrow starts work on the script that is no call of it. It returns the time left for that, or 0
// if there is no allowance, and a function that charges the time taken.
func (r *Runtime) Borrow() (left time.Duration, charge func()) {
	a, started := r.environment.Allowance, time.Now()
	if a == nil {
		return 0, func() {}
	}
	least := a.Time / 4 // so that quick work is not blamed for slow calls
	return max(a.Time-time.Duration(a.used.Load()), least), func() { a.used.Add(int64(time.Since(started))) }
}

// spend counts a round of the watchdog's in a call that has lasted so long. Its error stops the call.
func (a *Allowance) spend(now round, lasted time.Duration) error {
	if a == nil {
		return nil
	}
	if now != a.round {
		a.round, a.spent = now, a.spent+now.lapse
		a.used.Add(int64(now.lapse))
	}
	a.longest = max(a.longest, lasted)
	// Borrowed time stops only a call that has just begun, so that an endless loop still shows as one.
	isLate := lasted <= now.lapse && time.Duration(a.used.Load()) > a.Time
	if a.spent <= a.Time && !isLate {
		return nil
	}
	return &Overrun{MayBeEndless: lasted > a.Time/2, longest: a.longest}
}

// noteOverrun keeps the first, as the script's callers may take it for a fault of another kind and go on.
func (r *Runtime) noteOverrun(overrun Overrun, stack []goja.StackFrame) {
	place, ok := r.Bundle.innermost(stack)
	if !ok || r.Bundle.isGenerated() {
		place = r.Bundle.Name()
	}
	overrun.function = place + ": " + outermostName(stack)
	r.environment.Allowance.stop.CompareAndSwap(nil, &overrun)
}

func outermostName(stack []goja.StackFrame) string {
	for _, frame := range slices.Backward(stack) {
		if name := frame.FuncName(); strings.HasSuffix(name, "_default") { // as esbuild calls it
			return "the default export"
		} else if !strings.HasPrefix(name, "<") && frame.SrcName() != "<native>" {
			return "`" + name + "`"
		}
	}
	return "the script"
}
