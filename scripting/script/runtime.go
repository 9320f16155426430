package script

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

// Environment is what the host hands to a script. The zero value is usable.
type Environment struct {
	// Console receives console.log, one whole line in each Write, from any goroutine.
	Console io.Writer
	// Timeout limits one call. Zero means DefaultTimeout.
	Timeout time.Duration
	// Allowance, unless it is nil, limits all calls together.
	Allowance *Allowance
	// Stuck is called, on another goroutine, if a call passes a limit inside a built-in
	// function, which cannot be interrupted. It should end the process.
	Stuck func(error)
	// Export builds a name of the "simkern" module. If it is nil, they are undefined.
	Export func(r *Runtime, name string) goja.Value
}

// Runtime is one running copy of a bundle, for one goroutine at a time.
type Runtime struct {
	VM     *goja.Runtime
	Bundle *Bundle
	// Export is the entry file's default export.
	Export goja.Value
	// Quiet silences the console.
	Quiet bool
	// MayPrint, unless it is nil, is asked before each line that is printed.
	MayPrint func() bool

	environment   Environment
	calls         atomic.Uint64         // odd while a guarded call runs
	spent         atomic.Pointer[error] // set once no further call may run
	enter, freeze goja.Callable
	work          func()
	patience      atomic.Int64 // how many times the usual limit the present call may take, if not 0
}

// Start runs the bundle's top level in a new runtime. With quiet, what the top level
// prints is dropped, so that it shows once however many copies run.
func (b *Bundle) Start(environment Environment, quiet bool) (*Runtime, error) {
	r := &Runtime{VM: goja.New(), Bundle: b, environment: environment, Quiet: quiet}
	r.VM.SetMaxCallStackSize(maxCallDepth)
	r.VM.SetParserOptions(parser.WithDisableSourceMaps) // eval could otherwise name a file to read
	r.enter, _ = goja.AssertFunction(r.Native(func(goja.FunctionCall) goja.Value { r.work(); return nil }))
	r.freeze, _ = goja.AssertFunction(r.VM.Get("Object").ToObject(r.VM).Get("freeze"))
	r.installGlobals()
	watch(r)
	err := r.limited(func() error {
		_, err := r.VM.RunProgram(b.program)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Export, r.Quiet = r.VM.Get(entryGlobal), false
	return r, nil
}

// Call calls a script's function under the limits.
func (r *Runtime) Call(function goja.Callable, args ...goja.Value) (result goja.Value, err error) {
	err = r.limited(func() error {
		result, err = function(goja.Undefined(), args...)
		return err
	})
	return result, err
}

// CallPatiently is [Runtime.Call] for a function that runs once, and may take so many times as long.
func (r *Runtime) CallPatiently(times int, function goja.Callable, args ...goja.Value) (goja.Value, error) {
	r.patience.Store(int64(times))
	defer r.patience.Store(0)
	return r.Call(function, args...)
}

// Exports are all those of a file that [LoadFunction] has loaded.
func (r *Runtime) Exports() *goja.Object { return r.VM.Get(exportsGlobal).ToObject(r.VM) }

// Guard runs work under the limits, as one call. Reading a script's values belongs
// here too, since a getter or toString may throw or loop.
func (r *Runtime) Guard(work func() error) error {
	return r.limited(func() (failure error) {
		r.work = func() { failure = work() }
		if _, err := r.enter(goja.Undefined()); err != nil {
			return err
		}
		return failure
	})
}

func (r *Runtime) limited(work func() error) (err error) {
	if r.calls.Load()%2 == 1 {
		return work() // the outer call keeps the time, and explains the error
	}
	r.VM.ClearInterrupt()
	if cause := r.spent.Load(); cause != nil {
		r.VM.Interrupt(*cause) // so that the error has the function's line
	}
	r.calls.Add(1)
	defer r.calls.Add(1)
	defer func() {
		// A few odd programs crash goja itself, such as a break under a condition that is constant.
		if cause := recover(); cause != nil {
			err = r.locate(r.VM.CaptureCallStack(0, nil), fmt.Errorf("the JavaScript interpreter failed here; try writing it another way (%v)", cause))
		}
	}()
	return r.explain(work())
}

// Native wraps a Go function for scripts.
func (r *Runtime) Native(function func(goja.FunctionCall) goja.Value) *goja.Object {
	return r.VM.ToValue(function).ToObject(r.VM)
}

// Throw raises err in the script, from inside a native function.
func (r *Runtime) Throw(err error) { panic(r.VM.NewGoError(err)) }

// Located is an error that already starts with its file and line.
type Located struct{ Err error }

func (l Located) Error() string { return l.Err.Error() }
func (l Located) Unwrap() error { return l.Err }

// IsTypeError reports whether a script has thrown a TypeError, as it does on changing what is frozen.
func IsTypeError(err error) bool { return strings.Contains(err.Error(), "TypeError") }

// explain turns goja's errors into "file:line: cause".
func (r *Runtime) explain(err error) error {
	if err == nil {
		return nil
	}
	if located, ok := errors.AsType[Located](err); ok {
		return located
	}
	var stack []goja.StackFrame
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		stack, err = interrupted.Stack(), interrupted.Unwrap()
		if overrun, ok := errors.AsType[*Overrun](err); ok {
			r.noteOverrun(*overrun, stack)
		}
	} else if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		stack, err = overflow.Stack(), fmt.Errorf("calls are nested over %d deep; does a function call itself without end?", maxCallDepth)
	} else if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		stack, err = thrown.Stack(), r.thrownCause(thrown)
	} else {
		return err
	}
	return r.locate(stack, err)
}

func (r *Runtime) locate(stack []goja.StackFrame, cause error) error {
	if r.Bundle.isGenerated() {
		return Located{cause} // its lines mean nothing to the user
	}
	place, ok := r.Bundle.innermost(stack)
	if !ok {
		place = r.Bundle.Name()
	}
	return Located{fmt.Errorf("%s: %w", place, cause)}
}

// thrownCause describes what was thrown. That runs the script's own toString.
func (r *Runtime) thrownCause(thrown *goja.Exception) error {
	cause := errors.New("the script threw a value that cannot be shown")
	r.work = func() {
		if native := thrown.Unwrap(); native != nil {
			cause = native
		} else {
			cause = errors.New(thrown.Value().String())
		}
	}
	_, _ = r.enter(goja.Undefined()) // on failure the first description stands
	return cause
}

// Function is a function in a script that each goroutine can open for itself.
type Function struct {
	Bundle *Bundle
	// Where is the "file:line" at which it is named, for messages.
	Where string
	// Start starts a runtime of the given copy of Bundle, and finds the function in it.
	Start func(*Bundle) (*Runtime, goja.Value, error)
}

// Open starts a runtime, and finds the function in it.
func (f Function) Open() (*Runtime, goja.Value, error) { return f.Start(f.Bundle) }

// LoadFunction loads a plugin: a file whose default export is a function.
func LoadFunction(files *Files, environment Environment) (Function, error) {
	bundle, err := loadWhole(files)
	if err != nil {
		return Function{}, err
	}
	first, err := bundle.Start(environment, false)
	if err != nil {
		return Function{}, err
	}
	if _, ok := goja.AssertFunction(first.Export); !ok {
		return Function{}, fmt.Errorf("%s: the default export must be a function", bundle.Name())
	}
	return Function{bundle, bundle.defaultExport(), func(bundle *Bundle) (*Runtime, goja.Value, error) {
		r, err := bundle.Start(environment, true)
		if err != nil {
			return nil, nil, err
		}
		return r, r.Export, nil
	}}, nil
}

// ReadOnly is the half of a goja.DynamicObject that refuses changes.
type ReadOnly struct{}

// Set refuses, which makes the script's assignment throw.
func (ReadOnly) Set(string, goja.Value) bool { return false }

// Delete refuses likewise.
func (ReadOnly) Delete(string) bool { return false }

// Freeze makes an object that the host built read-only, and returns it.
func (r *Runtime) Freeze(object *goja.Object) *goja.Object {
	_, _ = r.freeze(goja.Undefined(), object) // it fails only on typed arrays
	return object
}

// NewList copies numbers into an ordinary array.
func (r *Runtime) NewList(numbers []float64) *goja.Object {
	items := make([]any, len(numbers)) // goja's signature
	for i, number := range numbers {
		items[i] = number
	}
	return r.VM.NewArray(items...)
}
