package lower

import (
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja/file"

	"github.com/simkern/simkern/solvers/graph"
)

// Origin is the step at which a number first ceased to be finite.
type Origin struct {
	// Where is the user's file and line, and What says what is done there.
	Where, What string
	// OfZero is set if it was a 0 that could not be taken.
	OfZero bool
}

// Explain follows a call whose arguments are all constants, and whose result is not finite,
// back to its origin. It returns nil if it cannot.
func (f *Function) Explain(g *graph.Graph, args ...Value) (origin *Origin) {
	_ = f.remedied(g, settings{remedies: newRemedies()}, func(m *machine) { // a refusal leaves no origin
		m.traces = true
		if result, ok := m.invoke(args).(number); ok {
			origin = result.origin
		}
	})
	return origin
}

// traced gives a result that is not finite the origin of an operand, or else a new one.
func (m *machine) traced(result number, operation string, operands ...number) number {
	if !m.traces || m.isFinite(result) {
		return result
	}
	if i := slices.IndexFunc(operands, func(n number) bool { return n.origin != nil }); i >= 0 {
		result.origin = operands[i].origin
		return result
	}
	values := make([]float64, len(operands))
	for i, operand := range operands {
		values[i], _ = m.g.Value(operand.node)
	}
	switch {
	case len(values) == 0 || operation == "max" || operation == "min":
	case operation == "/" && values[1] == 0:
		result.origin = &Origin{m.where(m.at), fmt.Sprintf("divides %.3g by 0", values[0]), true}
	case len(operation) > 2:
		result.origin = &Origin{m.where(m.at), fmt.Sprintf("takes Math.%s of %.3g", operation, values[0]), values[0] == 0}
	case len(values) == 2:
		result.origin = &Origin{m.where(m.at), fmt.Sprintf("works out %.3g %s %.3g", values[0], operation, values[1]), false}
	}
	return result
}

func (m *machine) isFinite(n number) bool {
	x, _ := m.g.Value(n.node)
	return math.Abs(x) <= math.MaxFloat64
}

// missItem notes a read beyond an array, for when its undefined is taken as a number.
func (m *machine) missItem(index number, length int) {
	if !m.traces {
		return
	}
	i, _ := m.g.Value(index.node)
	m.missed = &Origin{Where: m.where(m.at), What: fmt.Sprintf("reads item %g of an array whose items are 0 to %d", i, length-1)}
	if int(i) >= length && m.frame.loop != file.Idx(0) && !m.frame.inLibrary {
		m.missed.What = fmt.Sprintf("loops too far, so that %s reads past the end of an array (item %g, where the last is %d)", m.missed.Where, i, length-1)
		m.missed.Where = m.where(m.frame.loop)
	}
}

// missField is [machine.missItem] for a field.
func (m *machine) missField(name string) {
	if m.traces {
		m.missed = &Origin{Where: m.where(m.at), What: fmt.Sprintf("reads `%s`, which is not there", name)}
	}
}

func (m *machine) originOfUndefined() *Origin {
	if !m.traces || m.missed != nil {
		return m.missed
	}
	return &Origin{Where: m.where(m.at), What: "takes undefined for a number"}
}
