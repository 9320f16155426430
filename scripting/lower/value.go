package lower

import (
	"math"
	"reflect"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/solvers/graph"
)

// value is what is known of a JavaScript value while lowering.
type value interface{ typeOf() string }

type (
	// number has a line if it is a whole number that follows from the loops' counters.
	number struct {
		node   graph.Node
		line   *affine
		most   int // if not 0, a length that depends on the values is at most this
		origin *Origin
	}
	boolean graph.Node // 1 or 0
	text    string
	// nothing is undefined or null.
	nothing string
	// marker is a state that scripts never see as a value.
	marker string
	// opaque is a constant whose methods goja runs, such as a regular expression.
	opaque struct {
		*goja.Object
		class string
	}
	// either depends on a condition. Two numbers, or two booleans, also have a blend.
	either struct {
		condition      graph.Node
		yes, no, blend value
	}
)

const (
	yes, no         = boolean(graph.One), boolean(graph.Zero)
	undefined, null = nothing("undefined"), nothing("null")

	unset      = marker("unset")      // a variable before its declaration
	absent     = marker("absent")     // a hole, or a key that an object lacks
	skipped    = marker("skipped")    // the rest of a ?. chain
	unreadable = marker("unreadable") // changed by a rolled loop in a way that it cannot carry
)

func (number) typeOf() string  { return "number" }
func (boolean) typeOf() string { return "boolean" }
func (text) typeOf() string    { return "string" }
func (marker) typeOf() string  { return "undefined" }
func (*either) typeOf() string { return "mixed" }

func (n nothing) typeOf() string {
	if n == null {
		return "object"
	}
	return "undefined"
}

func (o opaque) typeOf() string {
	if _, ok := goja.AssertFunction(o.Object); ok {
		return "function"
	}
	return "object"
}

func truthOf(b bool) boolean {
	if b {
		return yes
	}
	return no
}

func isNothing(v value) bool { return v == undefined || v == null }

func (m *machine) constant(x float64) number { return number{node: m.g.Const(x)} }
func (m *machine) whole(n int) number        { return m.constant(float64(n)) }

// same reports whether two values are surely the same.
func (m *machine) same(a, b value) bool {
	x, isNumber := a.(number)
	y, bothNumbers := b.(number)
	if isNumber && bothNumbers {
		return x.node == y.node || x.line != nil && y.line != nil && *x.line == *y.line
	}
	return a == b
}

// merge returns a where the condition holds, and b elsewhere.
func (m *machine) merge(condition graph.Node, a, b value) value {
	switch {
	case b == unset || a == unreadable || m.same(a, b):
		return a
	case a == unset || b == unreadable:
		return b
	}
	merged := &either{condition: condition, yes: a, no: b}
	if a, b := blended(a), blended(b); reflect.TypeOf(a) == reflect.TypeOf(b) {
		switch a := a.(type) {
		case number:
			merged.blend = number{node: m.g.Select(condition, a.node, b.(number).node)}
		case boolean:
			return boolean(m.selectTruth(condition, graph.Node(a), graph.Node(b.(boolean))))
		}
	}
	return merged
}

// selectTruth prefers And and Or, which assumptions can take apart.
func (m *machine) selectTruth(condition, a, b graph.Node) graph.Node {
	g := m.g
	switch {
	case a == graph.One:
		return g.Or(condition, b)
	case a == graph.Zero:
		return g.And(g.Not(condition), b)
	case b == graph.One:
		return g.Or(g.Not(condition), a)
	case b == graph.Zero:
		return g.And(condition, a)
	}
	return g.Or(g.And(condition, a), g.And(g.Not(condition), b))
}

func blended(v value) value {
	if e, ok := v.(*either); ok && e.blend != nil {
		return e.blend
	}
	return v
}

// narrow simplifies a value by the conditions that hold at this point.
func (m *machine) narrow(v value) value {
	for {
		switch present := v.(type) {
		case boolean:
			return boolean(m.known(graph.Node(present)))
		case *either:
			switch m.known(present.condition) {
			case graph.One:
				v = present.yes
			case graph.Zero:
				v = present.no
			default:
				return v
			}
		default:
			return v
		}
	}
}

// split calls do for each value that v may be, and merges the results.
func (m *machine) split(v value, do func(value) value) value {
	v = blended(m.narrow(v))
	e, ok := v.(*either)
	if !ok {
		return do(v)
	}
	m.spend()
	return m.choose(e.condition, func() value { return m.split(e.yes, do) }, func() value { return m.split(e.no, do) })
}

func (m *machine) splitBoth(a, b value, do func(a, b value) value) value {
	return m.split(a, func(a value) value { return m.split(b, func(b value) value { return do(a, b) }) })
}

// truth is JavaScript's ToBoolean.
func (m *machine) truth(v value) graph.Node {
	return m.known(graph.Node(m.split(v, func(v value) value {
		switch v := v.(type) {
		case boolean:
			return v
		case number:
			if v.line != nil {
				return boolean(m.g.Not(m.equalNumbers(v, m.whole(0))))
			}
			return boolean(m.g.Truth(v.node))
		case text:
			return truthOf(v != "")
		}
		return truthOf(!isNothing(v))
	}).(boolean)))
}

// toNumber is JavaScript's ToNumber, for primitives.
func (m *machine) toNumber(v value) number {
	if n, ok := v.(number); ok {
		return n
	}
	return m.split(v, func(v value) value {
		switch v := v.(type) {
		case number:
			return v
		case boolean:
			return number{node: graph.Node(v)}
		case text:
			return m.constant(m.export(v).ToFloat())
		case nothing:
			if v == null {
				return m.whole(0)
			}
			return number{node: m.g.Const(math.NaN()), origin: m.originOfUndefined()}
		case varyingText, *category:
			m.refuse(variesAsText)
		}
		m.refuse("arithmetic on an array, object or function")
		return nil
	}).(number)
}

// toText is JavaScript's ToString, for constants.
func (m *machine) toText(v value) string {
	if t, ok := v.(text); ok {
		return string(t)
	}
	return string(m.adopt(m.function.runtime.VM.ToValue(m.export(v).String())).(text))
}
