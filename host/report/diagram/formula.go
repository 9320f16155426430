package diagram

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
)

// mostSymbols cuts an equation short. A term that is shared stands once in a graph, but each time on paper.
const mostSymbols = 120

// binding says how tightly an expression holds together.
type binding int

const (
	choice binding = iota
	either
	both
	comparison
	sum
	product
	atom
)

var (
	comparisons = map[graph.Op]string{graph.OpLt: " < ", graph.OpLe: " ≤ ", graph.OpEq: " = ", graph.OpNe: " ≠ "}
	// mirrored serve where a number would come first.
	mirrored      = map[graph.Op]string{graph.OpLt: " > ", graph.OpLe: " ≥ ", graph.OpEq: " = ", graph.OpNe: " ≠ "}
	functionNames = map[graph.Op]string{graph.OpLesser: "min", graph.OpGreater: "max"}
)

// setter typesets the expressions of one equation.
type setter struct {
	models.Outline
	symbols int
	defined graph.Node // whose name is not used, as it is being written out
}

// rightSide sets all of an equation but the rate that it begins with.
func rightSide(o models.Outline, equation models.Equation) box {
	s := setter{Outline: o}
	var pieces []box
	for i, part := range equation.Parts {
		pieces = append(pieces, letters(strings.Repeat(" ", min(i, 1))+part.Words+" "))
		if part.Defines {
			s.defined = part.Value
		}
		if !part.Absent {
			pieces = append(pieces, s.set(part.Value, choice))
		}
	}
	return row(pieces...)
}

// set brackets an expression that holds together less tightly than its place needs.
func (s *setter) set(n graph.Node, least binding) box {
	if s.symbols++; s.symbols > mostSymbols {
		return letters("…")
	}
	if s.isNamed(n) {
		return letters(s.Names[n])
	}
	written, binds := s.expand(n)
	if binds < least {
		return bracketed(written)
	}
	return written
}

func (s *setter) isNamed(n graph.Node) bool { return s.Names[n] != "" && n != s.defined }

func (s *setter) is(n graph.Node, op graph.Op) bool { return !s.isNamed(n) && s.Graph.Op(n) == op }

func (s *setter) expand(n graph.Node) (box, binding) {
	op, args := s.Graph.Op(n), s.Graph.Args(n)
	switch op {
	case graph.OpConst:
		value, _ := s.Graph.Value(n)
		return numeral(value)
	case graph.OpVar:
		return letters(s.Names[n]), atom
	case graph.OpAdd, graph.OpSub, graph.OpNeg, graph.OpMul, graph.OpDiv, graph.OpFMA:
		return s.sum(n)
	case graph.OpPow:
		return row(s.set(args[0], atom), raised(s.set(args[1], choice))), product
	case graph.OpTruth:
		return s.set(args[0], atom), atom
	case graph.OpNot, graph.OpAnd, graph.OpOr:
		return s.condition(s.bare(literal{node: n}))
	case graph.OpSelect:
		return row(s.set(args[1], either), letters(" if "), s.set(args[0], either), letters(", else "), s.set(args[2], choice)), choice
	}
	if sign, ok := comparisons[op]; ok {
		if s.Graph.Op(args[0]) == graph.OpConst {
			sign, args = mirrored[op], []graph.Node{args[1], args[0]}
		}
		return row(s.set(args[0], sum), letters(sign), s.set(args[1], sum)), comparison
	}
	pieces := []box{s.set(args[0], choice)}
	for _, arg := range args[1:] {
		pieces = append(pieces, letters(", "), s.set(arg, choice))
	}
	return row(letters(cmp.Or(functionNames[op], op.String())), bracketed(row(pieces...))), atom
}

func numeral(value float64) (box, binding) {
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(value, 'g', 6, 64), "e")
	written, binds := letters(strings.Replace(digits, "-", "−", 1)), atom
	if scientific {
		power, _ := strconv.Atoi(exponent)
		raise, _ := numeral(float64(power))
		written, binds = row(written, letters("×10"), raised(raise)), product
	}
	if value < 0 {
		binds = sum
	}
	return written, binds
}
