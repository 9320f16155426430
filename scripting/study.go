// Package scripting reads study files. A [Study] only describes the work: package
// stage compiles it against a table of samples, and the host runs it.
package scripting

import (
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/scripting/script"
)

// Study is what a study file exports.
type Study struct {
	Files           *script.Files // all that was read; nil for a study with no file
	Summary         string
	Options         []Option
	Samples, Trials int
	// Exhaustive is set if the Trials go through every setting once, so that their mean is exact.
	Exhaustive bool
	// Sim0 is nil if the samples must come from a table.
	Sim0, Sim1 *Stage
	Similarity Similarity
	Learning   Learning
}

// Option is a choice that the study offers on the command line. The default comes first.
type Option struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Learning shapes what the learners see. The run folder keeps it.
type Learning struct {
	Task     string         `json:"task,omitempty"`
	Classes  []string       `json:"classes,omitempty"`
	Shares   []float64      `json:"shares,omitempty"`
	Features []FeatureShape `json:"features,omitempty"`
}

// FeatureShape changes, or with From adds, one feature.
type FeatureShape struct {
	Name        string `json:"name"`
	Categorical bool   `json:"categorical,omitempty"`
	Ignore      bool   `json:"ignore,omitempty"`
	From        string `json:"from,omitempty"`
}

// Stage is SIM0 or SIM1.
type Stage struct {
	Name  string // "sim0" or "sim1"
	Where Place
	Model *Model
	// OwnModel is set if SIM1 does not share SIM0's model, and so does not start from its inputs.
	OwnModel bool
	Set      []Assignment

	Observe   []models.Quantity
	Times     []float64
	TimeCount int
	Crossings []models.Crossing

	// These are nil where the study has none.
	Draw, Perturb, Outcome *script.Function

	// Identity changes when the stage would simulate anything else, and OutcomeIdentity
	// when it would judge the runs otherwise. Neither changes with comments or counts.
	Identity, OutcomeIdentity string
}

// Assignment gives one input a formula.
type Assignment struct {
	Input   string
	Formula *formula.Formula
	// Draws names each of the formula's tokens.
	Draws []Draw
	// FromTemplate marks a token of an external model's template.
	FromTemplate bool
	Where        Place
}

// Draw is a token in its place in a stage.
type Draw struct {
	formula.Token
	// Key names the token's stream. Adding other tokens does not change it.
	Key string
}

// Model is a study's model. Exactly one of Native, Function and External is set.
type Model struct {
	Native   models.Model
	Function *script.Function
	External External
	// Warnings say what was assumed where a model file is silent.
	Warnings []string
	Identity string
}

// Similarity says how responses are compared: by Function if there is one, else by Name.
// With neither, the kind of response decides.
type Similarity struct {
	Name     string // "match", "trajectory" or a built-in plugin
	Weights  Weights
	Function *script.Function
	// ReadsCurves is set if Function may look at curves.
	ReadsCurves bool
	Identity    string
}

// Weights weigh entities, in their order or by name.
type Weights struct {
	Values []float64
	Names  []string // nil if Values is in order
	Where  Place
}
