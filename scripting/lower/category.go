package lower

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// category is one of some texts. It can only be compared with constants, or pick a field, so
// that neither the outcome of a lowering nor the fields of its result depend on which texts there are.
type category struct {
	index graph.Node
	texts []string
}

func (*category) typeOf() string { return "string" }

// isCategory is c == other, or c === other if strict.
func (m *machine) isCategory(c *category, other value, strict bool) graph.Node {
	if name, isText := other.(text); isText {
		return m.g.Eq(c.index, m.whole(slices.Index(c.texts, string(name))).node)
	}
	if !strict || other.typeOf() == "string" {
		m.refuse(variesAsText)
	}
	return graph.Zero
}
