package scripting

import (
	"context"
	"time"

	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/scripting/script"
)

// ExternalSpec is the argument of external({...}).
type ExternalSpec struct {
	Command  []string // empty to choose by the template's name
	Template string   // a name in Files
	Response string   // "int", "float", "list", or "" for whichever is printed
	// Folder, if not empty, is another place to look for the files that the template loads.
	Folder  string
	Timeout time.Duration
	Files   *script.Files
}

// External is another program, which the host runs.
type External interface {
	// Identity changes with anything that could change the program's responses.
	Identity() string
	// Tokens are the template's draws, each with its name. They are the model's inputs.
	Tokens() []formula.Token
	// ReadsFeatures reports whether the program loads a sample's features for itself.
	ReadsFeatures() bool
	// Warnings are about what may be slips in the template.
	Warnings() []string
	// Start prepares to run on one goroutine.
	Start(table *Table, seed uint64) (ExternalRunner, error)
}

// ExternalRunner runs a program for one sample at a time.
type ExternalRunner interface {
	// Run takes a value for each token. Trials count from 1, and SIM0 is trial 0. A run
	// that fails says so in its response; an error means that no run can go on.
	Run(ctx context.Context, trial, row int, tokens []float64) (Response, error)
	Close() error
}
