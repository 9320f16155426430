package functions

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
)

// drawing is what sim1.draw returned in one trial.
type drawing struct {
	values []float64
	tree   datum
	// structure is equal for drawings whose trees differ only in their numbers.
	structure string
}

// datum is what sim1.draw returned, free of any runtime.
type datum struct {
	kind  datumKind
	index int // of a number or boolean, in the drawing's values
	text  string
	keys  []string
	items []datum
}

type datumKind byte

const (
	nothing datumKind = iota
	number
	boolean
	words
	list
	object
)

const (
	maxDrawnDepth  = 20
	maxDrawnValues = 1_000_000
)

func draw(f *function, trial int, key random.Key, widen func(random.Law) random.Law) (drawn drawing, err error) {
	var stream random.Stream
	f.rewind = func() { stream = key.Stream() }
	f.rewind()
	var structure strings.Builder
	err = f.call(func(returned goja.Value) (err error) {
		drawn.tree, err = drawn.capture(returned, &structure, 0)
		return err
	}, randomObject(f.runtime, &stream, widen), f.runtime.VM.ToValue(trial))
	drawn.structure = structure.String()
	return drawn, err
}

func (d *drawing) capture(value goja.Value, structure *strings.Builder, depth int) (captured datum, err error) {
	held, isObject := value.(*goja.Object)
	_, isFunction := goja.AssertFunction(value)
	switch {
	case depth > maxDrawnDepth || len(d.values) > maxDrawnValues:
		return captured, errors.New("what is drawn is too large or too deeply nested")
	case isFunction:
		return captured, errors.New("what is drawn may hold numbers, text, lists and objects, but no function")
	case value == nil || goja.IsUndefined(value) || goja.IsNull(value):
	case goja.IsString(value):
		captured = datum{kind: words, text: value.String()}
	case !isObject:
		captured = datum{kind: boolean, index: len(d.values)}
		d.values = append(d.values, value.ToFloat())
		if goja.IsNumber(value) {
			captured.kind = number
		}
	default:
		captured = datum{kind: object, keys: held.Keys()}
		if length := held.Get("length"); length != nil && length.ToFloat() == float64(len(captured.keys)) &&
			(len(captured.keys) == 0 || captured.keys[0] == "0") {
			captured.kind = list
		}
		for _, key := range captured.keys {
			item, err := d.capture(held.Get(key), structure, depth+1)
			if err != nil {
				return captured, err
			}
			captured.items = append(captured.items, item)
		}
	}
	fmt.Fprintf(structure, "%d%q%q", captured.kind, captured.text, captured.keys)
	return captured, nil
}

// restore builds the datum in a runtime. It is frozen, as every sample must see the same.
func (d datum) restore(r *script.Runtime, values []float64) goja.Value {
	switch d.kind {
	case number:
		return r.VM.ToValue(values[d.index])
	case boolean:
		return r.VM.ToValue(values[d.index] != 0)
	case words:
		return r.VM.ToValue(d.text)
	case nothing:
		return goja.Undefined()
	}
	built := r.VM.NewObject()
	if d.kind == list {
		built = r.VM.NewArray()
	}
	for i, key := range d.keys {
		script.Set(built, key, d.items[i].restore(r, values))
	}
	return r.Freeze(built)
}

// lowered is the datum with a variable for each of its numbers.
func (d datum) lowered(variable func(index int) graph.Node) lower.Value {
	items := make([]lower.Value, len(d.items))
	for i, item := range d.items {
		items[i] = item.lowered(variable)
	}
	switch d.kind {
	case number:
		return lower.Number(variable(d.index))
	case boolean:
		return lower.Boolean(variable(d.index))
	case words:
		return lower.Text(d.text)
	case list:
		return lower.List(items...)
	case object:
		return lower.Object(d.keys, items)
	}
	return lower.Undefined()
}

// names calls each of the datum's numbers by its path, such as drawn.rates.0.
func (d datum) names(path string) (names []string) {
	if d.kind == number || d.kind == boolean {
		return []string{path}
	}
	for i, key := range d.keys {
		names = append(names, d.items[i].names(path+"."+key)...)
	}
	return names
}

// randomObject is the first argument of sim1.draw. Each method takes a token's arguments,
// and then optionally { min, max }. widen may be nil.
func randomObject(r *script.Runtime, stream *random.Stream, widen func(random.Law) random.Law) *goja.Object {
	methods := r.VM.NewObject()
	for _, name := range random.Names() {
		script.Set(methods, name, r.Native(func(call goja.FunctionCall) goja.Value {
			value, err := drawFor(r, name, call.Arguments, stream, widen)
			if err != nil {
				r.Throw(err)
			}
			return value
		}))
	}
	return (&view{runtime: r, kind: "distribution", keys: random.Names(), get: methods.Get}).object()
}

func drawFor(r *script.Runtime, name string, arguments []goja.Value, stream *random.Stream, widen func(random.Law) random.Law) (goja.Value, error) {
	if name == "discrete" {
		return choose(arguments, stream)
	}
	var numbers []float64
	limits := r.VM.NewObject()
	for _, argument := range arguments {
		if given, ok := argument.(*goja.Object); ok {
			limits = given
		} else {
			numbers = append(numbers, argument.ToFloat())
		}
	}
	law, err := random.NewLaw(name, numbers...)
	if err != nil {
		return nil, err
	}
	for _, key := range limits.Keys() {
		switch key {
		case "min":
			law.Min = limits.Get(key).ToFloat()
		case "max":
			law.Max = limits.Get(key).ToFloat()
		default:
			return nil, fmt.Errorf("random.%s takes numbers, and then optionally { min, max }", name)
		}
	}
	if widen != nil {
		law = widen(law)
	}
	value, err := law.Draw(stream)
	return r.VM.ToValue(value), err
}

// choose takes one of the arguments, or of a single list. They need not be numbers.
func choose(choices []goja.Value, stream *random.Stream) (goja.Value, error) {
	count, at := float64(len(choices)), func(i int) goja.Value { return choices[i] }
	if count == 1 {
		if listed, ok := choices[0].(*goja.Object); ok && listed.Get("length") != nil {
			count, at = listed.Get("length").ToFloat(), func(i int) goja.Value { return listed.Get(strconv.Itoa(i)) }
		}
	}
	if !(count >= 1) {
		return nil, errors.New("random.discrete needs at least one value")
	}
	return at(int(math.Floor(stream.Uniform() * count))), nil
}
