package layers

import (
	"github.com/simkern/simkern/models/network"
	"github.com/simkern/simkern/netflow"
	"github.com/simkern/simkern/solvers/text"
)

// Revision rises with each change to the model's results, so that a run folder never mixes two.
const Revision = 1

// New returns the network of Deist et al. (2019), in which one unit flows from
// node 1 to node 32 and leaves by arc 73, 74 or 75.
//
// The variant "published" has the costs that made the authors' data. "supplement"
// has varied costs, as their supplement describes; the values are not theirs. An
// arc whose cost a study draws has the mean of the draw.
func New(variant string) (*network.Model, error) {
	const nodes = 32
	if variant != "supplement" && variant != "published" {
		return nil, text.Unknown("variant", variant, []string{"supplement", "published"})
	}
	p := &netflow.Problem{Supply: make([]float64, nodes)}
	p.Supply[0], p.Supply[nodes-1] = 1, -1
	for _, arc := range arcs {
		cost := arc.supplement
		if variant == "published" {
			cost = arc.published
		}
		p.Arcs = append(p.Arcs, netflow.Arc{From: arc.from - 1, To: arc.to - 1, Cap: 1, Cost: cost})
	}
	return network.New(p, []int{73, 74, 75})
}

var arcs = [...]struct {
	from, to              int
	published, supplement float64
}{
	{1, 2, 5, 0.975}, {1, 3, 0.5, 0.827}, {1, 4, 0.5, 0.2}, {1, 5, 0.5, 0.946},
	{2, 11, 0.5, 0.413}, {3, 11, 0.5, 0.952}, {3, 12, 0.5, 0.416}, {4, 6, 0.5, 1},
	{4, 7, 0.5, 0.924}, {4, 9, 5, 0.058}, {4, 12, 0.5, 1}, {4, 13, 0.5, 0.272},
	{5, 6, 0.5, 0.126}, {5, 9, 0.5, 0.848}, {5, 10, 0.5, 0.41}, {5, 13, 0.5, 0.85},
	{6, 14, 0.5, 1}, {6, 17, 0.5, 0.134}, {7, 16, 0.5, 0.89}, {8, 16, 5, 0.869},
	{8, 17, 0.5, 0.902}, {8, 18, 0.5, 0.276}, {8, 19, 0.5, 0.608}, {8, 21, 0.5, 0.431},
	{9, 15, 0.5, 0.797}, {9, 17, 0.5, 0.461}, {9, 18, 0.5, 0.424}, {10, 19, 0.5, 0.619},
	{11, 14, 0.5, 0.672}, {11, 18, 5, 0.746}, {11, 19, 0.5, 0.156}, {11, 21, 0.5, 0.845},
	{12, 14, 0.5, 1}, {12, 16, 0.5, 0.098}, {12, 18, 0.5, 0.861}, {12, 19, 0.5, 0.279},
	{13, 14, 0.5, 0.121}, {13, 15, 0.5, 0.377}, {13, 16, 0.5, 0.601}, {14, 22, 5, 1},
	{14, 25, 0.5, 0.434}, {14, 26, 0.5, 0.376}, {15, 27, 0.5, 0.465}, {15, 28, 0.5, 0.285},
	{16, 22, 0.5, 1}, {16, 23, 0.5, 0.942}, {16, 24, 0.5, 0.263}, {16, 26, 0.5, 0.428},
	{16, 28, 0.5, 0.938}, {17, 23, 5, 0.676}, {17, 26, 0.5, 0.072}, {17, 27, 0.5, 0.286},
	{18, 24, 0.5, 0.838}, {18, 27, 0.5, 0.517}, {18, 28, 0.5, 0.767}, {19, 23, 0.5, 0.428},
	{19, 24, 0.5, 0.488}, {19, 26, 0.5, 0.602}, {19, 27, 0.5, 0.429}, {20, 22, 5, 0.222},
	{20, 23, 0.5, 0.439}, {20, 24, 0.5, 0.237}, {20, 26, 0.5, 0.701}, {21, 22, 0.5, 0.251},
	{21, 25, 0.5, 0.144}, {22, 29, 0.5, 1}, {22, 30, 0.5, 1}, {23, 29, 0.5, 0.678},
	{24, 29, 0.5, 0.655}, {25, 29, 5, 0.649}, {26, 29, 0.5, 1}, {27, 29, 0.5, 0.741},
	{29, 32, 0.5, 1}, {30, 32, 0.5, 1}, {31, 32, 0.5, 0.824}, {20, 10, 0.5, 0.354},
	{24, 8, 0.5, 0.669}, {24, 20, 5, 0.98}, {28, 19, 5, 0.108}, {4, 31, 5, 3},
}
