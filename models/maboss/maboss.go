// Package maboss reads MaBoSS's files (Stoll et al. 2012): a network in a .bnd file, and
// its variables, start states and times in .cfg files.
package maboss

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/boolnet/jump"
)

// Limits on the files.
const (
	maxBytes       = 16 << 20
	maxNodes       = 10_000
	maxDepth       = 1000
	maxAssignments = 50_000
	maxStartValues = 1_000_000
)

// Model is a network with its settings.
type Model struct {
	Process *jump.Process
	// Variables names those that the rates read, without their $, which are the process's
	// parameters. Then come those that only starts and other variables follow from.
	Variables []string
	Values    []float64
	Formulas  []Formula
	// Start holds the probability that each node starts on. Joint ties some of them together.
	Start         []float64
	StartFormulas []Formula
	Joint         []Joint
	// End is max_time, Tick is time_tick, and Runs is sample_count.
	End, Tick float64
	Runs      int
	// Discrete makes one flip in each tick.
	Discrete bool
	// Warnings point out what MaBoSS accepts, but is likely to be a slip.
	Warnings []string
}

// Joint is the distribution of several nodes' start values.
type Joint struct {
	Nodes []int
	// States[i] has a value for each of the nodes, and a probability in proportion to Weights[i].
	States   [][]uint8
	Weights  []float64
	Formulas []Formula
}

// File is a file's content, and its name for messages.
type File struct {
	Name string
	Data []byte
}

// IsNetwork reports whether a path is that of a .bnd file.
func IsNetwork(path string) bool { return strings.EqualFold(filepath.Ext(path), ".bnd") }

// Open reads a network and its settings with read. If no settings are named, it looks for
// MODEL.cfg, or else MODEL_runcfg.cfg, beside the network.
func Open(read func(path string) (File, error), path string, configs []string) (*Model, error) {
	network, err := read(path)
	if err != nil {
		return nil, err
	}
	var settings []File
	for _, config := range configs {
		file, err := read(config)
		if err != nil {
			return nil, err
		}
		settings = append(settings, file)
	}
	for _, ending := range []string{".cfg", "_runcfg.cfg"} {
		if settings != nil {
			break
		}
		file, err := read(strings.TrimSuffix(path, filepath.Ext(path)) + ending)
		if err == nil {
			settings = []File{file}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return Parse(network, settings...)
}

// Parse reads a network, and then its settings in order.
func Parse(network File, settings ...File) (model *Model, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			model, err = nil, cause.error
		default:
			panic(cause)
		}
	}()
	n := readNetwork(network)
	c := newConfig(n)
	for _, file := range settings {
		c.read(file)
	}
	c.Warnings = n.warnings
	for i, name := range n.variables {
		latest, defined := c.variables.latest[name]
		if !defined && settings == nil {
			n.failAt(n.firstUse[i], "$%s has no value, as no .cfg file of the same name is beside this one; name one with --config, or in a study with { config: ... }", name)
		} else if !defined {
			n.failAt(n.firstUse[i], "$%s has no value in %s", name, settings[len(settings)-1].Name)
		}
		c.variables.expose(latest)
	}
	c.finish()
	if settings == nil {
		c.Warnings = append(c.Warnings, network.Name+" has no .cfg file of the same name, so MaBoSS's defaults hold: random start states, and a time of 1000")
	}
	if c.Process, err = jump.Compile(n.names, n.g, n.up, n.down); err != nil {
		return nil, errors.New(network.Name + ": " + err.Error())
	}
	return c.Model, nil
}

// Network returns the model's logic: a node changes wherever its rate is above zero.
func (m *Model) Network() (*boolnet.Network, error) { return m.Process.Network(m.Values) }
