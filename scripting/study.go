// Package scripting reads a study file into a [study.Study].
package scripting

import (
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/frame"
)

// Study is what a study file exports.
type Study struct {
	study.Study
	Files   *script.Files // all that was read
	Summary string
	Options []Option
	// Defaults has each option to which the study's function gives a plain default, as its one value.
	Defaults []Option
	// OptionKeys names every option that the function reads.
	OptionKeys []string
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
	// Group and Event name columns, as the options --group and --event do.
	Group string `json:"group,omitempty"`
	Event string `json:"event,omitempty"`
	// Clamps is the pattern of the columns in which an empty cell is a free gene, and not a gap.
	Clamps string `json:"clamps,omitempty"`
	// Mutated is the pattern of the columns in which an empty cell is 0.
	Mutated string `json:"mutated,omitempty"`
	// PlainTable is set if the table is not event records, whatever its columns.
	PlainTable bool `json:"plainTable,omitempty"`
}

// FeatureShape changes, or with From adds, one feature. Its name may be a pattern, such as "mut_*".
type FeatureShape struct {
	Name        string `json:"name"`
	Categorical bool   `json:"categorical,omitempty"`
	Ignore      bool   `json:"ignore,omitempty"`
	From        string `json:"from,omitempty"`
	// Missing, if not empty, is the value that an empty cell stands for.
	Missing string `json:"missing,omitempty"`
}

// Derive works out the feature of a shape that has From.
func (f FeatureShape) Derive(table *frame.Table) ([]float64, error) {
	parsed, err := formula.Parse(f.From)
	if err != nil {
		return nil, err
	}
	return study.Derive(table, parsed.Lower)
}

// model is a model as a script names it.
type model struct {
	models.Model
	identity string
	revision int
	// warnings say what was assumed where a model file is silent.
	warnings []string
	// tokens are a template's own draws.
	tokens []formula.Token
	// uncertain are the inputs that each trial draws, unless the study or a column sets them.
	uncertain []formula.Token
	// uses counts the calls that gave it, as the study was read.
	uses int
	// scripted is set for a function, whose identity is that of the study's code.
	scripted bool
}
