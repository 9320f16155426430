// Package async makes a logical model in continuous time a [models.Model]: one node changes
// at a time, after a random wait.
//
// Its inputs are each node's start level, by the node's name; "clamp.NODE", which holds the
// node at a level, or is -1; and the variables of its rates. A start or a clamp between two
// levels is a probability, as [models.Level] says. A curve is a node's level at each instant,
// and the field end.NODE is its last.
package async

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/simkern/simkern/boolnet/jump"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/models/maboss"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// DefaultEnd is the last time of a network whose file gives none.
const DefaultEnd = 100

// free is the clamp of a node that follows its rates.
const free = -1

// Model is a logical model in continuous time.
type Model struct {
	process *jump.Process
	nodes   logic.Nodes
	rules   func() (*logic.Model, error)
	// fixed nodes start at their nominal level, whatever a run says.
	fixed []int
	// inputs has the starts, the clamps, and then the switches or else the variables.
	inputs []models.Input
	// switches counts the process's last genes, which choose among rules and belong to no node.
	switches int
	joint    []maboss.Joint
	end      float64
	// tick is the width of a window, or 0 if the file gives none. If discrete, each flip takes that long.
	tick     float64
	discrete bool
}

// FromMaBoSS takes the rates, start states and times of MaBoSS's files.
func FromMaBoSS(files *maboss.Model) *Model {
	m := &Model{process: files.Process, joint: files.Joint, end: files.End, tick: files.Tick, discrete: files.Discrete}
	m.rules = func() (*logic.Model, error) { return logic.FromMaBoSS(files) }
	names := files.Process.Genes()
	genes := text.Places(names)
	for gene, name := range names {
		m.nodes, m.inputs = append(m.nodes, logic.Node{Name: name, First: gene, Max: 1}), append(m.inputs, models.Input{Name: name, Nominal: files.Start[gene], Formula: m.overInputs(files.StartFormulas[gene])})
	}
	for _, name := range names {
		m.inputs = append(m.inputs, models.Input{Name: "clamp." + name, Nominal: free})
	}
	for i, name := range files.Variables {
		input := models.Input{Name: name, Nominal: files.Values[i], Formula: m.overInputs(files.Formulas[i])}
		input.RateConstant = strings.HasPrefix(name, "u_") || strings.HasPrefix(name, "d_")
		if _, isGene := genes[name]; isGene {
			input.Name = "variable." + name
		}
		m.inputs = append(m.inputs, input)
	}
	return m
}

// FromRules lets each node move towards the value of its rule, at the rate 1.
func FromRules(rules *logic.Model) (*Model, error) {
	g := graph.New()
	up := rules.Network.Express(g, jump.GeneBank)
	down := make([]graph.Node, len(up))
	for gene, rule := range up {
		down[gene] = g.Not(rule)
	}
	process, err := jump.Compile(rules.Network.Genes(), g, up, down)
	if err != nil {
		return nil, err
	}
	m := &Model{process: process, nodes: rules.Nodes(), inputs: rules.Inputs(), switches: len(rules.Choices), end: DefaultEnd}
	m.rules = func() (*logic.Model, error) { return rules, nil }
	for i, n := range m.nodes {
		if _, fixed := rules.Network.Fixed(n.First); fixed {
			m.fixed = append(m.fixed, i)
		}
	}
	return m, nil
}

// Until returns the model with another last time.
func (m *Model) Until(end float64) (*Model, error) {
	if !(end > 0) || math.IsInf(end, 1) {
		return nil, fmt.Errorf("the last time is %g, but it must be finite and above 0", end)
	}
	changed := *m
	changed.end = end
	return &changed, nil
}

// Inputs implements [models.Model].
func (m *Model) Inputs() []models.Input { return m.inputs }

// Traits serves [models.TraitsOf].
func (m *Model) Traits() models.Traits { return models.Traits{Random: true} }

// Span implements [models.Timed].
func (m *Model) Span() (start, end float64) { return 0, m.end }

// States names the nodes.
func (m *Model) States() []string { return m.nodes.Names() }

// Names lists what a formula can read: the nodes' present levels, the other inputs, and the time.
func (m *Model) Names() []string { return append(models.InputNames(m), "time") }

type simulator struct {
	*Model
	request models.Request
	layout  models.Layout
	// These read the values of Names.
	curves, readings, gaps *graph.Evaluator
}

// Prepare implements [models.Model].
func (m *Model) Prepare(request models.Request) (_ models.Simulator, err error) {
	s := &simulator{Model: m, request: request}
	if e := request.Experiment; e != nil {
		if e.Changing != nil || e.Dosed != nil {
			return nil, errors.New("a logical model takes no doses or series; to read records as a plain table, add records: false")
		}
		if s.readings, err = m.evaluator(e.Readings); err != nil {
			return nil, err
		}
	}
	if request.Curves {
		if err := s.prepareCurves(); err != nil {
			return nil, err
		}
	}
	if request.Fields {
		for _, n := range m.nodes {
			s.layout.Fields = append(s.layout.Fields, models.Field{Group: "end", Name: n.Name})
		}
		var gaps []models.Quantity
		for _, crossing := range request.Crossings {
			gaps = append(gaps, models.Quantity{Name: crossing.Name, Lower: crossing.Gap})
			s.layout.Fields = append(s.layout.Fields, models.Field{Name: crossing.Name})
		}
		if gaps != nil {
			s.gaps, err = m.evaluator(gaps)
		}
	}
	return s, err
}

func (s *simulator) prepareCurves() (err error) {
	layout := &s.layout
	layout.Times = s.request.Times
	for k, count := 0, s.request.TimeCount; s.request.Times == nil && k < count; k++ {
		layout.Times = append(layout.Times, s.end*(float64(k)/float64(max(count-1, 1))))
	}
	if len(layout.Times) > 0 && (layout.Times[0] < 0 || layout.Times[len(layout.Times)-1] > s.end) {
		return fmt.Errorf("the times must lie within the model's span, from 0 to %g", s.end)
	}
	if s.request.Observe == nil {
		for _, n := range s.nodes {
			layout.Entities, layout.Scales = append(layout.Entities, n.Name), append(layout.Scales, float64(n.Max))
		}
		return nil
	}
	for _, quantity := range s.request.Observe {
		layout.Entities, layout.Scales = append(layout.Entities, quantity.Name), append(layout.Scales, 0)
	}
	s.curves, err = s.evaluator(s.request.Observe)
	return err
}

func (m *Model) evaluator(quantities []models.Quantity) (*graph.Evaluator, error) {
	names := m.Names()
	s := scope{graph.New(), names, text.Places(names)}
	roots := make([]graph.Node, len(quantities))
	for i, quantity := range quantities {
		var err error
		if roots[i], err = quantity.Lower(s); err != nil {
			return nil, err
		}
	}
	return s.graph.Evaluator(roots...), nil
}

func (s *simulator) Layout() models.Layout { return s.layout }

type scope struct {
	graph  *graph.Graph
	names  []string
	places map[string]int
}

func (s scope) Graph() *graph.Graph { return s.graph }
func (s scope) Names() []string     { return s.names }

func (s scope) Lookup(name string) (graph.Node, bool) {
	place, ok := s.places[name]
	return s.graph.Var(0, place), ok
}
