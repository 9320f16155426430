// Package functions gives a study the functions of its script: draw and perturb, outcome,
// and a model that is itself a function.
//
// Each goroutine calls them in a runtime of its own. Where perturb or outcome can be
// lowered to an expression, it is never called at all.
package functions

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// function is a study's function, opened for one goroutine.
type function struct {
	runtime  *script.Runtime
	callable goja.Callable
	where    string
	// rewind, if not nil, puts the arguments back as they were before a call.
	rewind func()
	tried  bool
}

func open(source *script.Function) (*function, error) {
	runtime, value, err := source.Open()
	if err != nil {
		return nil, err
	}
	callable, _ := goja.AssertFunction(value) // the loader has checked it
	return &function{runtime: runtime, callable: callable, where: source.Where}, nil
}

// lowerCall lowers a function that cannot throw. Its error says why the interpreter is needed.
func lowerCall(source *script.Function, g *graph.Graph, arguments ...lower.Value) (result lower.Result, err error) {
	opened, err := lower.Open(*source)
	if err == nil {
		result, err = opened.Call(g, arguments...)
	}
	if err == nil && result.Doubt != graph.Zero {
		err = &lower.Refusal{Where: source.Where, Construct: "a way through the function that throws, or returns another kind of value"}
	}
	if _, named := errors.AsType[*lower.Refusal](err); named {
		err = study.Avoidable{Err: err}
	}
	return result, err
}

// call calls the function, and reads its result while the limits still hold.
func (f *function) call(read func(goja.Value) error, arguments ...goja.Value) error {
	return f.runtime.Guard(func() error {
		returned, err := f.callable(goja.Undefined(), arguments...)
		if err != nil {
			return err
		}
		if !f.tried {
			if err := f.repeat(returned, arguments); err != nil {
				return err
			}
		}
		if err := read(returned); err != nil {
			return fmt.Errorf("%s: %w", f.where, err)
		}
		return nil
	})
}

// repeat makes the first call again, to catch a function that keeps a count or a generator
// of its own. Each worker has its own copy, so results would depend on the workers.
func (f *function) repeat(first goja.Value, arguments []goja.Value) error {
	f.tried, f.runtime.Quiet = true, true
	if f.rewind != nil {
		f.rewind()
	}
	defer func() { f.runtime.Quiet = false }()
	second, err := f.callable(goja.Undefined(), arguments...)
	if err == nil && !script.Alike(first, second) {
		return fmt.Errorf("%s: the function gave %s and then %s for the same arguments, and must keep no state; draw has `random` and the trial's number",
			f.where, script.Describe(first), script.Describe(second))
	}
	return err
}

// view shows Go values to a script as a read-only object. Reading a name that is not
// there throws: undefined would compare as false, and give a wrong result in silence.
type view struct {
	script.ReadOnly
	runtime *script.Runtime
	kind    string   // what its names are, for messages; "" lets unknown names be undefined
	keys    []string // those that loops see
	hidden  []string
	get     func(name string) goja.Value // nil for an unknown name
	known   map[string]int               // keys and hidden, once a script has asked
}

// probes are asked of any object by JavaScript itself, or by console.log.
var probes = []string{"length", "toJSON", "then", "toString", "valueOf", "hasOwnProperty", "constructor"}

func (v *view) Keys() []string { return v.keys }
func (v *view) Has(name string) bool {
	if v.known == nil {
		v.known = text.Places(slices.Concat(v.keys, v.hidden))
	}
	_, has := v.known[name]
	return has
}

func (v *view) Get(name string) goja.Value {
	found := v.get(name)
	if found == nil && v.kind != "" && !slices.Contains(probes, name) {
		v.runtime.Throw(text.Unknown(v.kind, name, slices.Concat(v.keys, v.hidden)))
	}
	return found
}

func (v *view) Set(name string, _ goja.Value) bool {
	v.runtime.Throw(fmt.Errorf("%q cannot be changed, as the argument is read-only; return a new object with the values to set", name))
	return false
}

func (v *view) object() *goja.Object { return v.runtime.VM.NewDynamicObject(v) }

// readOutcome reads a class or a number. true and false are 1 and 0.
func readOutcome(returned goja.Value) (models.Outcome, error) {
	_, isObject := returned.(*goja.Object)
	switch {
	case goja.IsString(returned) && returned.String() != "":
		return models.Outcome{Text: returned.String()}, nil
	case isObject || goja.IsString(returned) || goja.IsUndefined(returned) || goja.IsNull(returned):
		return models.Outcome{}, errors.New("the outcome must be a number or the name of a class, not " + script.Describe(returned))
	}
	return models.Outcome{Number: returned.ToFloat()}, nil
}

func notFinite(x float64) bool { return math.IsNaN(x - x) }
