package similarity

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/script"
)

// The keys of a plugin's functions.
const (
	// Compare takes two responses, or what Prepare made of them, and the context.
	Compare = "compare"
	// Prepare takes one response and the context.
	Prepare = "prepare"
	// Setup takes the examples, and returns the context.
	Setup = "setup"
)

var responseKeys = []string{"curves", "outcome", "times", "entities", "scales"}

// interpreter is one copy of the script, which has been set up.
type interpreter struct {
	*script.Runtime
	function, prepare, context goja.Value
	times, entities, scales    *goja.Object // frozen, and so shared by all responses

	// arguments are frozen, and used again, unless the function has shown that it changes them.
	arguments map[argumentKey]goja.Value
	changes   bool
	copy      goja.Callable
	helpers   map[*helper]goja.Callable
}

type argumentKey struct {
	trial int64
	rank  float64
}

// start runs setup in each copy, so that it may leave anything anywhere.
func (p *Plugin) start(bundle *script.Bundle, mayPrint func() bool) (*interpreter, error) {
	runtime, value, err := p.function.Start(bundle)
	if err != nil {
		return nil, err
	}
	runtime.MayPrint = mayPrint
	names := make([]any, len(p.shape.Entities)) // goja's signature
	for i, name := range p.shape.Entities {
		names[i] = name
	}
	functions := value.ToObject(runtime.VM)
	in := &interpreter{
		Runtime: runtime, function: functions.Get(Compare), prepare: functions.Get(Prepare), context: goja.Undefined(),
		entities: runtime.Freeze(runtime.VM.NewArray(names...)), times: runtime.Freeze(runtime.NewList(p.shape.Times)),
		scales: runtime.Freeze(runtime.NewList(p.shape.Scales)), arguments: map[argumentKey]goja.Value{}, helpers: map[*helper]goja.Callable{},
	}
	copier, err := runtime.VM.RunString(copySource)
	if err != nil {
		return nil, err
	}
	in.copy, _ = goja.AssertFunction(copier)
	in.changes = strings.Contains(bundle.Syntax.File.Source(), "catch") // which could hide that it tries to
	if setup, ok := goja.AssertFunction(functions.Get(Setup)); ok {
		const patience = 3
		examples := &ranked{Plugin: p, Responses: p.examples}
		responses := make([]any, examples.Len())
		for i := range responses {
			responses[i] = in.response(examples, i)
		}
		in.context, err = runtime.CallPatiently(patience, setup, runtime.VM.NewArray(responses...))
	}
	return in, err
}

// pool holds the interpreters that are idle.
type pool struct {
	mutex   sync.Mutex
	idle    []*interpreter
	started bool
}

func (p *Plugin) borrow() (*interpreter, error) {
	pool := &p.interpreters
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	if last := len(pool.idle) - 1; last >= 0 {
		guest := pool.idle[last]
		pool.idle = pool.idle[:last]
		return guest, nil
	}
	isFirst := !pool.started // what setup prints is shown once
	pool.started = true
	guest, err := p.start(p.function.Bundle, func() bool { return isFirst && p.mayPrint() })
	if err != nil {
		return nil, err
	}
	guest.MayPrint = p.mayPrint
	return guest, nil
}

func (p *Plugin) giveBack(guest *interpreter) {
	p.interpreters.mutex.Lock()
	defer p.interpreters.mutex.Unlock()
	p.interpreters.idle = append(p.interpreters.idle, guest)
}

// response makes a new copy, which a script may sort or change.
func (in *interpreter) response(r *ranked, sample int) *goja.Object {
	times, curves := len(r.shape.Times), make([]any, len(r.shape.Entities))
	for e := range curves {
		curves[e] = in.NewList(r.curves(sample)[e*times:][:times])
	}
	outcome := goja.Undefined()
	if found := r.outcome(sample); found.class != "" {
		outcome = in.VM.ToValue(found.class)
	} else if r.shape.HasOutcome {
		outcome = in.VM.ToValue(r.Outcomes[sample])
	}
	response := in.VM.NewObject()
	for i, value := range []goja.Value{in.VM.NewArray(curves...), outcome, in.times, in.entities, in.scales} {
		script.Set(response, responseKeys[i], value)
	}
	return response
}

// prepared is a response as the function takes it. What prepare returns has the response's fields too.
func (in *interpreter) prepared(r *ranked, sample int) (goja.Value, error) {
	prepare, ok := goja.AssertFunction(in.prepare)
	if !ok {
		return in.response(r, sample), nil
	}
	result, err := in.Call(prepare, in.response(r, sample), in.context)
	if err == nil && goja.IsUndefined(result) {
		err = fmt.Errorf("%s: prepare must return what is to be compared, and returns nothing", in.Bundle.Name())
	}
	object, isObject := result.(*goja.Object)
	if err != nil || !isObject {
		return result, err
	}
	return result, in.Guard(func() error {
		original := in.response(r, sample)
		for _, key := range responseKeys {
			if object.Get(key) == nil {
				_ = object.DefineDataProperty(key, original.Get(key), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) // a frozen result does without
			}
		}
		return nil
	})
}

// argument gives the same object for the same response, so prepare runs once and a cache finds it again.
// A function that changes its arguments gets copies.
func (in *interpreter) argument(r *ranked, sample int) (value goja.Value, err error) {
	if in.changes && in.prepare == nil {
		return in.response(r, sample), nil
	}
	key := argumentKey{r.serial, r.ranks[sample]}
	value, known := in.arguments[key]
	if !known {
		if value, err = in.prepared(r, sample); err != nil {
			return nil, err
		}
		const mostNumbers, leastKept = 1 << 19, 512
		if len(in.arguments) >= max(leastKept, mostNumbers/(r.shape.Values()+16)) {
			clear(in.arguments)
		}
		in.arguments[key] = value
		err = in.Guard(func() error { in.freeze(value, 0); return nil })
	}
	if err == nil && in.changes {
		return in.Call(in.copy, value, in.VM.ToValue(deepest))
	}
	return value, err
}

const copySource = `(function copy(value, depth) {
	if (depth < 0 || typeof value !== "object" || value === null || !Object.isFrozen(value)) return value;
	const made = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
	for (const [key, { enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
		if (key === "length" && Array.isArray(value)) made.length = value.length;
		else Object.defineProperty(made, key, { value: copy(value[key], depth - 1), enumerable, writable: true, configurable: true });
	}
	return made;
})`

// freeze makes arrays and plain objects read-only, with all that they hold.
func (in *interpreter) freeze(value goja.Value, depth int) {
	object, ok := value.(*goja.Object)
	if !ok || depth > deepest || !isList(object) && !isPlain(in.VM, object) || object.SameAs(in.context) {
		return
	}
	for _, key := range object.GetOwnPropertyNames() {
		in.freeze(object.Get(key), depth+1)
	}
	in.Freeze(object)
}

// compare tries again with copies if the function fails, as it may have changed its arguments.
func (in *interpreter) compare(r *ranked, a, b int) (float64, error) {
	result, err := in.callOn(r, a, b)
	if err != nil && !in.changes && script.IsTypeError(err) {
		in.changes = true
		result, err = in.callOn(r, a, b)
	}
	if err != nil {
		return 0, err
	}
	if goja.IsNumber(result) && math.Abs(result.ToFloat()) <= math.MaxFloat64 {
		return result.ToFloat(), nil
	}
	var described string
	if err := in.Guard(func() error { described = script.Describe(result); return nil }); err != nil {
		return 0, err
	}
	if goja.IsNumber(result) {
		if explained := r.explain(a, b, described); explained != nil {
			return 0, explained
		}
	}
	return 0, fmt.Errorf("%s: the similarity must return a finite number, not %s", r.function.Where, described)
}

func (in *interpreter) callOn(r *ranked, a, b int) (goja.Value, error) {
	first, err := in.argument(r, a)
	if err != nil {
		return nil, err
	}
	second, err := in.argument(r, b)
	if err != nil {
		return nil, err
	}
	function, _ := goja.AssertFunction(in.function) // the loader has checked it
	return in.Call(function, first, second, in.context)
}
