package models

import "github.com/simkern/simkern/solvers/graph"

// Outline is what a picture of a model shows.
type Outline struct {
	// Nodes are the states or, if Genes is set, the genes.
	Nodes []string
	Links []Link
	Genes bool
	// Titles are as in [Titled].
	Titles map[string]string

	// Equations are written in Graph, with the Names of its variables and of some terms.
	Equations []Equation
	Graph     *graph.Graph
	Names     map[graph.Node]string
}

// Outlined is a model that can be drawn.
type Outlined interface{ Outline() Outline }

// Titled is a model whose file has names for people, beside those that formulas use.
type Titled interface {
	// Titles has those that differ, by the name of the input or the entity.
	Titles() map[string]string
}

// Link says that one of an outline's nodes acts on another.
type Link struct {
	From, To int
	Sign     Sign
}

// Sign is the effect of a link. One that depends on the state has both bits.
type Sign uint8

// The effects.
const (
	Raises Sign = 1 << iota
	Lowers
)

// SignOf is 0 for no change.
func SignOf(change float64) Sign {
	switch {
	case change > 0:
		return Raises
	case change < 0:
		return Lowers
	}
	return 0
}

// Equation is one line of a model. Its Parts are words and expressions, in the order in which they are read.
type Equation struct {
	// Rate, if not empty, names the state whose rate of change the line begins with.
	Rate  string
	Parts []Part
}

// Part is some Words, followed by an expression unless that is absent.
type Part struct {
	Words   string
	Value   graph.Node
	Absent  bool
	Defines bool // the expression is written out, even though it has a name
}
