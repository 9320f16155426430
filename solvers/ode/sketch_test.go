package ode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/graph"
)

// sketch is a system written as text, in Go's syntax with when(c, a, b) for a choice.
type sketch struct {
	t testing.TB
	System
	names map[string]graph.Node
}

// newSketch takes statements of the forms "p = nominal", "y = initial : rate" and, for
// an algebraic state, "z = guess ! residual".
func newSketch(t testing.TB, end float64, statements ...string) *sketch {
	g := graph.New()
	s := &sketch{t, System{Graph: g, End: end}, map[string]graph.Node{"t": g.Var(Clock, 0)}}
	var definitions [][]string
	for _, statement := range statements {
		name, rest, _ := strings.Cut(statement, " = ")
		if parts := strings.Split(strings.Replace(rest, " ! ", " : ", 1), " : "); len(parts) == 2 {
			s.names[name] = g.Var(States, len(s.States))
			s.States = append(s.States, State{Name: name, Algebraic: strings.Contains(rest, " ! ")})
			definitions = append(definitions, parts)
		} else {
			s.names[name] = g.Var(Parameters, len(s.Nominal))
			s.Nominal = append(s.Nominal, g.Eval(s.node(rest)))
		}
	}
	for i, parts := range definitions {
		s.States[i].Initial, s.States[i].Rate = s.node(parts[0]), s.node(parts[1])
	}
	return s
}

func (s *sketch) node(source string) graph.Node {
	tree, err := parser.ParseExpr(source)
	if err != nil {
		s.t.Fatal(source, err)
	}
	return s.lower(tree)
}

func (s *sketch) nodes(sources ...string) (nodes []graph.Node) {
	for _, source := range sources {
		nodes = append(nodes, s.node(source))
	}
	return nodes
}

func (s *sketch) lower(tree ast.Expr) graph.Node {
	g := s.Graph
	switch e := tree.(type) {
	case *ast.BasicLit:
		value, _ := strconv.ParseFloat(e.Value, 64)
		return g.Const(value)
	case *ast.ParenExpr:
		return s.lower(e.X)
	case *ast.UnaryExpr:
		return g.Neg(s.lower(e.X))
	case *ast.BinaryExpr:
		return map[token.Token]func(a, b graph.Node) graph.Node{
			token.ADD: g.Add, token.SUB: g.Sub, token.MUL: g.Mul, token.QUO: g.Div, token.REM: g.Rem, token.LSS: g.Lt,
			token.GTR: g.Gt, token.LEQ: g.Le, token.GEQ: g.Ge, token.EQL: g.Eq, token.LAND: g.And, token.LOR: g.Or,
		}[e.Op](s.lower(e.X), s.lower(e.Y))
	case *ast.CallExpr:
		var args []graph.Node
		for _, arg := range e.Args {
			args = append(args, s.lower(arg))
		}
		name := e.Fun.(*ast.Ident).Name
		if name == "when" {
			return g.Select(args[0], args[1], args[2])
		}
		n, err := g.Call(name, args...)
		if err != nil {
			s.t.Fatal(err)
		}
		return n
	}
	n, known := s.names[tree.(*ast.Ident).Name]
	if !known {
		s.t.Fatalf("unknown name %v", tree)
	}
	return n
}

// on adds a persistent event that takes its values at the trigger. Its changes are "y = value".
func (s *sketch) on(trigger string, changes ...string) *Event {
	event := Event{Name: trigger, Trigger: s.node(trigger), Persistent: true, AtTrigger: true}
	for k, change := range changes {
		name, value, _ := strings.Cut(change, " = ")
		_, state, _ := s.Graph.Variable(s.names[name])
		event.Values = append(event.Values, s.node(value))
		event.Assignments = append(event.Assignments, Assignment{state, s.Graph.Var(Captured, k)})
	}
	s.Events = append(s.Events, event)
	return &s.Events[len(s.Events)-1]
}

func (s *sketch) allStates() (states []graph.Node) {
	for i := range s.States {
		states = append(states, s.Graph.Var(States, i))
	}
	return states
}

func (s *sketch) compile(outputs Outputs, options Options) *Solver {
	s.t.Helper()
	solver, err := Compile(s.System, outputs, options)
	if err != nil {
		s.t.Fatal(err)
	}
	return solver
}

// runRows runs the nominal parameters if there are no rows.
func (s *sketch) runRows(outputs Outputs, options Options, rows ...[]float64) []Result {
	s.t.Helper()
	if len(rows) == 0 {
		rows = [][]float64{s.Nominal}
	}
	results := make([]Result, len(rows))
	if err := s.compile(outputs, options).NewRunner().Run(s.t.Context(), slices.Concat(rows...), results); err != nil {
		s.t.Fatal(err)
	}
	return results
}

// run makes one run, which must succeed.
func (s *sketch) run(outputs Outputs, options Options, row ...[]float64) Result {
	s.t.Helper()
	result := s.runRows(outputs, options, row...)[0]
	if result.Failure != nil {
		s.t.Fatalf("%+v: %v", options, result.Failure)
	}
	return result
}

var everyMethod = []Method{Auto, Rodas5P, Explicit, Pivoting}

// expectFinals checks the end values of the first states.
func (s *sketch) expectFinals(methods []Method, tolerance float64, want ...float64) {
	s.t.Helper()
	for _, method := range methods {
		expectClose(s.t, method, s.run(Outputs{Finals: s.allStates()}, Options{Method: method}).Finals[:len(want)], want, tolerance)
	}
}

// expectClose compares relatively, or absolutely with a 0.
func expectClose(t testing.TB, label any, got, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if scale := math.Abs(want[i]); got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= tolerance*scale || scale == 0 && math.Abs(got[i]) <= tolerance) {
			t.Errorf("%+v: value %d is %.12g, want %.12g", label, i, got[i], want[i])
		}
	}
}

func evenTimes(end float64, count int) (times []float64) {
	for k := range count + 1 {
		times = append(times, end*float64(k)/float64(count))
	}
	return times
}
