package maboss

import "github.com/simkern/simkern/solvers/graph"

// Formula says how a value follows from the model's Variables. It is nil for one that does not.
type Formula func(g *graph.Graph, valueOf func(variable int) graph.Node) graph.Node

// variables holds the assignments of the .cfg files. In their graph, Var(0, k) is the value
// of assignment k, so that one who reads a variable is not moved by its next assignment.
type variables struct {
	g           *graph.Graph
	assignments []assignment
	values      []float64
	latest      map[string]int
	// exposed lists the assignments that are the model's Variables, and places is its inverse.
	exposed []int
	places  map[int]int
	visited map[int]bool
}

type assignment struct {
	name  string
	value graph.Node
}

func newVariables(g *graph.Graph) *variables {
	return &variables{g: g, latest: map[string]int{}, places: map[int]int{}, visited: map[int]bool{}}
}

func (v *variables) eval(n graph.Node) float64 {
	if value, constant := v.g.Value(n); constant {
		return value
	}
	return v.g.Eval(n, v.values)
}

func (v *variables) assign(name string, value graph.Node) {
	v.latest[name] = len(v.assignments)
	v.assignments, v.values = append(v.assignments, assignment{name, value}), append(v.values, v.eval(value))
}

// expose makes an assignment one of the model's Variables, unless a later one replaces it.
func (v *variables) expose(k int) {
	if _, known := v.places[k]; !known && v.latest[v.assignments[k].name] == k {
		v.places[k], v.exposed = len(v.exposed), append(v.exposed, k)
	}
}

// exposeRead exposes all that a value follows from.
func (v *variables) exposeRead(n graph.Node) {
	for _, variable := range v.g.Variables(n) {
		if _, k, _ := v.g.Variable(variable); !v.visited[k] {
			v.visited[k] = true
			v.expose(k)
			v.exposeRead(v.assignments[k].value)
		}
	}
}

func (v *variables) formula(n graph.Node) Formula {
	if _, constant := v.g.Value(n); constant {
		return nil
	}
	v.exposeRead(n)
	return func(g *graph.Graph, valueOf func(int) graph.Node) graph.Node {
		replaced := map[int]graph.Node{}
		var lower func(graph.Node) graph.Node
		lower = func(n graph.Node) graph.Node {
			return g.Copy(v.g, []graph.Node{n}, func(_, k int) graph.Node {
				if place, isVariable := v.places[k]; isVariable {
					return valueOf(place)
				}
				if _, known := replaced[k]; !known {
					replaced[k] = lower(v.assignments[k].value)
				}
				return replaced[k]
			})[0]
		}
		return lower(n)
	}
}
