package lower

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// typedClass names the class of a typed array. It is empty for a plain one.
type typedClass string

const floats typedClass = "Float64Array"

// typedClasses gives the least item of each class of whole numbers, and how many items it can tell apart.
var typedClasses = map[typedClass]struct{ least, count float64 }{
	floats:       {},
	"Int8Array":  {math.MinInt8, 1 << 8},
	"Int16Array": {math.MinInt16, 1 << 16},
	"Int32Array": {math.MinInt32, 1 << 32},
	"Uint8Array": {0, 1 << 8}, "Uint16Array": {0, 1 << 16}, "Uint32Array": {0, 1 << 32},
}

func isTypedClass(name string) bool {
	_, is := typedClasses[typedClass(name)]
	return is
}

// converted is what a typed array makes of a value: a whole number wraps round, and is 0 if it is not finite.
func (m *machine) converted(v value, class typedClass) number {
	n, g := m.toNumber(v), m.g
	if class == floats {
		return n
	}
	least, count := typedClasses[class].least, typedClasses[class].count
	whole := g.Trunc(n.node)
	low := g.Sub(whole, g.Scale(count, g.Floor(g.Scale(1/count, whole))))
	if least < 0 {
		low = g.Select(g.Lt(low, g.Const(least+count)), low, g.Sub(low, g.Const(count)))
	}
	return number{node: g.Select(low, low, graph.Zero)}
}
