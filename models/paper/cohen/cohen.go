package cohen

import (
	_ "embed" // for the rules
	"slices"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/solvers/text"
)

// Revision rises with each change to the model's results, so that a run folder never mixes two.
const Revision = 1

// The outcomes, numbered as in the published data.
const (
	Other      = 0
	Apoptosis  = 1 // that gene is on throughout the attractor
	Metastasis = 2 // likewise, unless Apoptosis is too
)

var (
	//go:embed full.bnet
	full string
	//go:embed reduced.bnet
	reduced string
)

// New returns the "full" network of 32 genes, or the "reduced" one of 20.
func New(variant string) (*logic.Model, error) {
	rules, known := map[string]string{"full": full, "reduced": reduced}[variant]
	if !known {
		return nil, text.Unknown("variant", variant, []string{"full", "reduced"})
	}
	network, err := boolnet.Parse(variant, []byte(rules))
	if err != nil {
		return nil, err
	}
	dies, spreads := slices.Index(network.Genes(), "Apoptosis"), slices.Index(network.Genes(), "Metastasis")
	return &logic.Model{Network: network, Outcome: func(means []float64) float64 {
		switch {
		case means[dies] == 1:
			return Apoptosis
		case means[spreads] == 1:
			return Metastasis
		}
		return Other
	}}, nil
}
