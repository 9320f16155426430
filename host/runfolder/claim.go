package runfolder

import (
	"crypto/rand"
	"strconv"

	"github.com/simkern/simkern/solvers/fingerprint"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
)

// The stages, as keys of a manifest's claims.
const (
	Sim0 = "sim0"
	Sim1 = "sim1"
)

// Claim says what a stage's stored runs are runs of. The user's part and our part are kept
// apart, as a change in the first needs the user's leave, and one in the second does not.
type Claim struct {
	// Identity is a fingerprint of the stage's model, formulas and functions.
	Identity string `json:"identity"`
	// Outcome is a fingerprint of how a run is judged, and Values counts the other numbers kept of it.
	Outcome  string          `json:"outcome"`
	Values   int             `json:"values"`
	Seed     int             `json:"seed"`
	Accuracy models.Accuracy `json:"accuracy,omitzero"` // as the user gave it
	Engine   Engine          `json:"engine"`

	// Script has the study's files. A pending claim has none.
	Script  Object            `json:"script,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Adjust  study.Adjustment  `json:"adjust,omitzero"`
	// Original is set if a template ran as in the original tool.
	Original bool     `json:"original,omitempty"`
	Table    Object   `json:"table"`
	Columns  []string `json:"columns"` // those that the simulation reads
	// Data has the names of the user's files that the table was read from.
	Data []string `json:"data,omitempty"`

	Responses Object `json:"responses"`
	// Repeats is known only of another program, and only once its runs have shown it.
	Repeats *bool `json:"repeats,omitempty"`
	// Witness has a few runs that every shard of another program makes, for a merge to compare.
	Witness Object `json:"witness,omitempty"`
	// A pending claim Replaces the finished ones by the user's leave, or Renews those of another engine.
	Replaces bool `json:"replaces,omitempty"`
	Renews   bool `json:"renews,omitempty"`
}

// Engine is our part of a simulation. A revision rises whenever results change.
type Engine struct {
	// Revision covers draws, formulas, scripts, the reading of model files, and the kernel.
	Revision int `json:"revision"`
	// Model is the revision of a built-in model.
	Model  int `json:"model,omitempty"`
	Solver int `json:"solver,omitempty"`
	// The tolerances have the solver's defaults filled in.
	RelTol float64 `json:"rtol,omitempty"`
	AbsTol float64 `json:"atol,omitempty"`
}

// SameRuns reports whether two claims are for the same runs, so far as fingerprints can tell.
func (c Claim) SameRuns(other Claim) bool { return c.runs() == other.runs() }

func (c Claim) runs() string {
	return digestJSON(Claim{Identity: c.Identity, Outcome: c.Outcome, Values: c.Values, Seed: c.Seed, Accuracy: c.Accuracy, Engine: c.Engine})
}

// UsualResponses is where the claim's runs go, unless they must start afresh.
func (c Claim) UsualResponses(stage string) Object {
	return stage + "-" + c.runs()
}

// FreshResponses is a place that has no runs.
func FreshResponses(stage string) Object { return stage + "-" + fingerprint.Of(rand.Text()) }

// Kernel is the folder for the sums that a similarity makes of the claim's runs.
func (c Claim) Kernel(similarityIdentity string) Object {
	return "kernel-" + fingerprint.Of(c.Responses, similarityIdentity, strconv.Itoa(c.Engine.Revision))
}
