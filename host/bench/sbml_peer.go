package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// peerSpellings are the operations that the CVODE peer's model format can differentiate.
var peerSpellings = map[graph.Op]string{
	graph.OpAdd: "%s + %s", graph.OpSub: "%s - %s", graph.OpMul: "%s * %s", graph.OpDiv: "%s / %s", graph.OpNeg: "-%s",
	graph.OpPow: "pow(%s, %s)", graph.OpExp: "exp(%s)", graph.OpLog: "log(%s)", graph.OpSqrt: "sqrt(%s)",
}

// peerModel writes a system in the peer's format, or reports false if that cannot
// say it: it has no events, time or conditions. Each state is divided by its
// scale, so that the peer's one absolute tolerance suits all states, as ours do.
func peerModel(system equations.System, varied []int, scales []float64) (string, bool) {
	g := graph.New()
	var resolve func(roots ...graph.Node) []graph.Node
	resolve = func(roots ...graph.Node) []graph.Node {
		return g.Copy(system.Graph, roots, func(bank, i int) graph.Node {
			if bank == ode.States {
				return g.Scale(scales[i], g.Var(bank, i))
			} else if bank == ode.Parameters && !slices.Contains(varied, i) {
				return resolve(system.Inputs[i].Value)[0]
			}
			return g.Var(bank, i)
		})
	}
	var roots []graph.Node
	for _, state := range system.States {
		roots = append(roots, state.Initial, state.Rate)
	}
	roots = resolve(roots...)
	var starts, rates []graph.Node
	for i, scale := range scales {
		starts, rates = append(starts, g.Scale(1/scale, roots[2*i])), append(rates, g.Scale(1/scale, roots[2*i+1]))
	}
	w := peerWriter{g: g, written: map[graph.Node]bool{}}
	for _, i := range varied {
		fmt.Fprintf(&w, "param %s ~ near(1)\n", w.name(g.Var(ode.Parameters, i)))
	}
	w.define("state", starts)
	w.define("rate", rates)
	fmt.Fprintf(&w, "end %g\n", system.End)
	isAlgebraic := func(state ode.State) bool { return state.Algebraic }
	return w.String(), !w.failed && len(system.Events) == 0 && !slices.ContainsFunc(system.States, isAlgebraic)
}

type peerWriter struct {
	strings.Builder
	g       *graph.Graph
	written map[graph.Node]bool
	failed  bool
}

// define writes a line for each state, after the terms that those lines need.
func (w *peerWriter) define(kind string, nodes []graph.Node) {
	for _, n := range w.g.Reachable(nodes...) {
		if w.written[n] || len(w.g.Args(n)) == 0 {
			continue
		}
		term, known := peerSpellings[w.g.Op(n)]
		for _, arg := range w.g.Args(n) {
			term = strings.Replace(term, "%s", w.name(arg), 1)
		}
		fmt.Fprintf(w, "let %s = %s\n", w.name(n), term)
		w.written[n], w.failed = true, w.failed || !known
	}
	for i, n := range nodes {
		fmt.Fprintf(w, "%s y%d = %s\n", kind, i, w.name(n))
	}
}

func (w *peerWriter) name(n graph.Node) string {
	if value, known := w.g.Value(n); known {
		return "(" + strconv.FormatFloat(value, 'g', -1, 64) + ")"
	}
	switch bank, i, isVariable := w.g.Variable(n); {
	case !isVariable:
		return fmt.Sprint("n", n)
	case bank == ode.Parameters:
		return fmt.Sprint("k", i)
	default:
		w.failed = w.failed || bank != ode.States
		return fmt.Sprint("y", i)
	}
}

// tryCVODE reports false, and says so on standard error, if the peer fails on a model.
func (b *bench) tryCVODE(name, text string, rows [][]float64) (run ensembleRun, reference [][]float64, ok bool) {
	peer := b.buildCVODE(name, b.write(name+".model", text), 1)
	var lines strings.Builder
	for _, row := range rows {
		fmt.Fprintln(&lines, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","))
	}
	b.must(os.WriteFile(filepath.Join(peer.folder, "rows.csv"), []byte(lines.String()), 0o600))
	peer.rows = rows
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stopped:
			fmt.Fprintf(os.Stderr, "%s is passed over, as CVODE fails on it\n", name)
		default:
			panic(cause)
		}
	}()
	run, reference = b.runCVODE(peer, 3)
	return run, reference, true
}
