package logic

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/solvers/text"
)

// ChoiceKind is one of the things that a signed graph leaves open.
type ChoiceKind string

// The kinds of choice, which start the names of their inputs.
const (
	// Edge is 1 if an edge is there.
	Edge ChoiceKind = "edge"
	// Gate is 1 if a node's regulators of one sign must all be on to act, and 0 if one is enough.
	Gate ChoiceKind = "gate"
	// Link is 1 if activators and inhibitors are joined by OR NOT, and 0 if by AND NOT.
	Link ChoiceKind = "link"
)

// Choice is an input that picks between rules. In the network it is a gene that keeps its value.
type Choice struct {
	Name    string
	Kind    ChoiceKind
	Nominal bool
}

// Conventions names the usual ways to read a signed graph. The first is the default.
var Conventions = []string{"and_not", "or_not", "cellnopt"}

// WithConvention returns a signed graph's model with the nominal choices of one of the [Conventions].
func (m *Model) WithConvention(convention string) (*Model, error) {
	if !slices.Contains(Conventions, convention) {
		return nil, text.Unknown("convention", convention, Conventions)
	}
	return m.graph.model(convention, true)
}

// Nominal returns the model with every choice made, so that its network has only the nodes' bits.
func (m *Model) Nominal() *Model {
	if m.graph == nil {
		return m
	}
	nominal, _ := m.graph.model(m.convention, false) // it was built before, with more in it
	return nominal
}

// IsGraph reports whether the model was a signed graph, whose file gives no rules.
func (m *Model) IsGraph() bool { return m.graph != nil }

// graphBuilder writes the rules of a signed graph.
type graphBuilder struct {
	*levelBuilder
	*signedGraph
	convention string
	open       bool // whether choices become inputs, or take their nominal value
	choices    []Choice
}

func (g *signedGraph) model(convention string, open bool) (*Model, error) {
	b := &graphBuilder{levelBuilder: newLevelBuilder(), signedGraph: g, convention: convention, open: open}
	for _, name := range g.names {
		if gateName.MatchString(name) {
			continue
		}
		if err := b.declare(name, 1); err != nil {
			return nil, err
		}
	}
	for _, node := range b.nodes {
		if len(g.into[node.Name]) > 0 {
			b.Rule(node.Name, b.rule(node.Name))
		}
	}
	m := &Model{Network: b.Network(), Choices: b.choices, nodes: b.nodes, graph: g, convention: convention, Warnings: g.likelySlips()}
	if len(m.Network.Genes()) != len(b.nodes)+len(b.choices) {
		return nil, fmt.Errorf("the dots in the nodes' names give two inputs, such as %s.SOURCE.TARGET, one name; write _ for them", Edge)
	}
	return m, nil
}

func (b *graphBuilder) choose(kind ChoiceKind, name string, nominal bool) boolnet.Expr {
	switch {
	case b.open:
		name = string(kind) + "." + name
		b.choices = append(b.choices, Choice{name, kind, nominal})
		b.Rule(name, b.Gene(name))
		return b.Gene(name)
	case nominal:
		return boolnet.True
	}
	return boolnet.False
}

func (b *graphBuilder) rule(node string) boolnet.Expr {
	activated, anyActivator := b.side(node, activates)
	inhibited, anyInhibitor := b.side(node, inhibits)
	switch {
	case anyInhibitor == boolnet.False:
		return activated
	case anyActivator == boolnet.False:
		return inhibited.Not()
	}
	orNot := b.choose(Link, node, b.convention != "and_not")
	return b.either(orNot, b.Or(activated, b.And(anyInhibitor, inhibited.Not())), b.And(activated, inhibited.Not()))
}

// side says where a node's regulators of one sign act, and where any of their edges is kept.
func (b *graphBuilder) side(node string, wanted sign) (acting, anyKept boolnet.Expr) {
	suffix := ""
	if wanted == inhibits {
		suffix = ".inhibitors"
	}
	some, all, count := boolnet.False, boolnet.True, 0
	for _, e := range b.into[node] {
		if e.sign != wanted {
			continue
		}
		name := e.from + "." + node
		if wanted == inhibits && b.edges[edge{e.from, node, activates}] {
			name += ".inhibits"
		}
		kept, on := b.choose(Edge, name, true), b.source(e.from)
		some, all = b.Or(some, b.And(kept, on)), b.And(all, b.Or(kept.Not(), on))
		anyKept = b.Or(anyKept, kept)
		count++
	}
	if count < 2 {
		return some, anyKept
	}
	// CellNOptR's !c | !d is an inhibition that needs both.
	needsAll := b.choose(Gate, node+suffix, wanted == inhibits && b.convention == "cellnopt")
	return b.either(needsAll, b.And(anyKept, all), some), anyKept
}

// source is the value of a node, or of a gate that the file states.
func (b *graphBuilder) source(name string) boolnet.Expr {
	if !gateName.MatchString(name) {
		return b.Gene(name)
	}
	all := boolnet.True
	for _, e := range b.into[name] {
		input := b.Gene(e.from)
		if e.sign == inhibits {
			input = input.Not()
		}
		all = b.And(all, input)
	}
	return all
}

func (b *graphBuilder) either(condition, then, otherwise boolnet.Expr) boolnet.Expr {
	return b.Or(b.And(condition, then), b.And(condition.Not(), otherwise))
}
