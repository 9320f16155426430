// Package lower turns a JavaScript function into the solvers' graph, so that it can
// run in lanes.
//
// It works by partial evaluation of goja's syntax tree. Whatever is known beforehand
// (shapes, names, captured constants, calls) is worked out, and arithmetic on the
// arguments becomes nodes. Where a condition depends on the arguments, both ways are
// followed and their states merged. A long loop becomes a loop of the lane program,
// and a short one is unrolled.
//
// If that fails, a [Routine] is lowered as irregular: the values may then decide indexes and
// lengths (irregular.go, ragged.go) and the ends of loops (early.go), and memory holds records (record.go).
//
// JavaScript's meaning is kept. A construct whose meaning cannot be kept gives a
// [Refusal], and the caller runs the function in goja. Inputs for which the function
// would throw are marked by [Result.Doubt], and the caller runs only those in goja.
package lower

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/simkern/simkern/solvers/graph"
)

// Refusal names the construct that kept a function from being lowered.
type Refusal struct {
	Where     string // the user's file and line
	Construct string

	lone ast.Node // a function that could be delegated, and within which it arose
}

func (r *Refusal) Error() string { return r.Where + ": " + r.Construct }

// Kind is the type of a [Value].
type Kind int

// The kinds of value. A result is one of the first four.
const (
	NumberKind Kind = iota
	BooleanKind
	ChoiceKind
	ObjectKind
	ListKind
	InputKind
	UndefinedKind
	CapturedKind
	PreparedKind
	CategoryKind
)

// Value describes an argument or a result.
type Value struct {
	Kind Kind
	// Node is the number, 1 or 0 for a boolean, or the index into Texts for a choice.
	Node  graph.Node
	Texts []string
	Keys  []string // of an object, one for each item
	Items []Value
	// Hidden counts the last Keys of an argument that can be read, but that loops do not see.
	Hidden int
	// Present says whether an item of a result has been set. It is One unless that depends on the arguments.
	Present graph.Node

	// Typed makes the innermost arrays of an input Float64Arrays, and Booleans makes its items booleans.
	Typed, Booleans bool
	// Side and Name are for a [Delegate]. Items take theirs from the whole.
	Side Side
	Name string

	input    int
	sizes    []int
	captured goja.Value
}

// Number is a number.
func Number(n graph.Node) Value { return Value{Kind: NumberKind, Node: n} }

// Boolean is true if the node is 1, and false if it is 0.
func Boolean(n graph.Node) Value { return Value{Kind: BooleanKind, Node: n} }

// Text is a constant string.
func Text(text string) Value { return Choice(graph.Zero, []string{text}) }

// Choice is texts[index]. The index must be in range.
func Choice(index graph.Node, texts []string) Value {
	return Value{Kind: ChoiceKind, Node: index, Texts: texts}
}

// Category is texts[index], for texts that come from data. Whether a function is lowered, and
// which fields it returns, does not depend on them. None may be empty.
func Category(index graph.Node, texts []string) Value {
	return Value{Kind: CategoryKind, Node: index, Texts: texts}
}

// List is an array.
func List(items ...Value) Value { return Value{Kind: ListKind, Items: items} }

// Object is an object. A function that reads a key which it lacks is refused.
func Object(keys []string, items []Value) Value {
	return Value{Kind: ObjectKind, Keys: keys, Items: items}
}

// Undefined is undefined.
func Undefined() Value { return Value{Kind: UndefinedKind} }

// Input is, for [Function.Routine], a number in memory, or with sizes an array or an
// array of arrays of them. The caller gives each input a number of its own.
func Input(input int, sizes ...int) Value { return Value{Kind: InputKind, input: input, sizes: sizes} }

// InputChoice is a [Choice] whose index is an [Input].
func InputChoice(input int, texts []string) Value {
	return Value{Kind: ChoiceKind, Items: []Value{Input(input)}, Texts: texts}
}

// Captured is a value of the function's own runtime.
func Captured(v goja.Value) Value { return Value{Kind: CapturedKind, captured: v} }

// Prepared is what a function returns for an object and other arguments. If that is an array or an
// object, the first argument's fields can be read from it too.
func Prepared(function Value, args ...Value) Value {
	return Value{Kind: PreparedKind, Items: append([]Value{function}, args...)}
}

// Result is what a function returns: a number, a boolean, a choice among strings, or
// an object of numbers with its keys sorted.
type Result struct {
	Value
	// Doubt is 1 where the function would throw, or return a value of another kind.
	Doubt graph.Node
}

// Nodes lists all of the result's nodes. Their variables are the arguments that were read.
func (r Result) Nodes() []graph.Node {
	nodes := []graph.Node{r.Doubt, r.Node}
	for _, item := range r.Items {
		nodes = append(nodes, item.Node, item.Present)
	}
	return nodes
}

// Call lowers one call into g, with every loop unrolled. The error is a [*Refusal].
func (f *Function) Call(g *graph.Graph, args ...Value) (result Result, err error) {
	err = f.run(g, settings{}, func(m *machine) { result = m.result(m.invoke(args)) })
	return result, err
}

// result describes what was returned. Ways that return nothing count as doubt.
func (m *machine) result(returned value) Result {
	result := Result{Value: Value{Kind: UndefinedKind}}
	fields := m.newObject()
	expect := func(kind Kind) {
		if result.Kind != UndefinedKind && result.Kind != kind {
			m.throw("results of different types")
		}
		result.Kind = kind
	}
	node := m.split(returned, func(v value) value {
		switch v := v.(type) {
		case number:
			expect(NumberKind)
			return v
		case boolean:
			expect(BooleanKind)
			return m.toNumber(v)
		case text:
			expect(ChoiceKind)
			if !slices.Contains(result.Texts, string(v)) {
				result.Texts = append(result.Texts, string(v))
			}
			return m.whole(slices.Index(result.Texts, string(v)))
		case *object:
			expect(ObjectKind)
			m.copyFields(fields, v)
			return m.whole(0)
		}
		m.throw(fmt.Sprintf("a result of type %s", v.typeOf()))
		return nil
	})
	result.Node = m.toNumber(node).node
	for _, key := range slices.Sorted(maps.Keys(fields.fields)) {
		result.Keys, result.Items = append(result.Keys, key), append(result.Items, m.resultField(fields, key))
	}
	result.Doubt = m.truth(m.get(m.doubt))
	return result
}

func (m *machine) resultField(o *object, key string) Value {
	field := m.get(o.fields[key])
	present := m.isPresent(field)
	amount := m.split(field, func(v value) value {
		if _, ok := v.(number); ok {
			return v
		} else if v == undefined && field != undefined { // as for a category that a lookup lacks
			return m.toNumber(v)
		} else if v != absent {
			m.throw(fmt.Sprintf("a result whose %q is of type %s", key, v.typeOf()))
		}
		return m.whole(0)
	})
	return Value{Kind: NumberKind, Node: m.toNumber(amount).node, Present: m.truth(present)}
}
