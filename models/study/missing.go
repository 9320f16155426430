package study

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
)

// Incomplete is the error for rows that lack a value which the model needs. The other rows
// can be simulated without them.
type Incomplete struct {
	// Causes has an error for each such row, which names its file, line and column.
	Causes map[int]error
}

// Error describes the first row.
func (e *Incomplete) Error() string { return e.Causes[e.Rows()[0]].Error() }

// Rows lists the rows in order.
func (e *Incomplete) Rows() []int { return slices.Sorted(maps.Keys(e.Causes)) }

// Missing is the error for one cell.
func Missing(table *frame.Table, row int, column *frame.Column) error {
	return &Incomplete{map[int]error{row: table.Missing(row, column)}}
}

// require notes the rows that lack a value which the roots need.
func (f *features) require(roots ...graph.Node) {
	for _, position := range f.used(roots...) {
		read := f.reads[position]
		if read.byScript || !read.hasGaps() {
			continue
		}
		isNeeded := f.byRow(f.whereNeeded(f.g.Var(sampleBank, position), roots))
		for row, value := range read.values {
			if math.IsNaN(value) && f.lacking[row] == nil && isNeeded(row) != 0 {
				f.lacking[row] = f.table.Missing(row, read.column)
			}
		}
	}
}

// whereNeeded is 0 in the rows whose own features keep the roots from reading a variable,
// as `treated ? dose : 0` does not read the dose of a control.
func (f *features) whereNeeded(variable graph.Node, roots []graph.Node) graph.Node {
	g := f.g
	needs, varies := map[graph.Node]graph.Node{variable: graph.One}, map[graph.Node]bool{}
	needOf := func(node graph.Node) graph.Node {
		if need, ok := needs[node]; ok {
			return need
		}
		return graph.Zero
	}
	anyOf := func(nodes []graph.Node) graph.Node {
		need := graph.Zero
		for _, node := range nodes {
			need = g.Or(need, needOf(node))
		}
		return need
	}
	for _, node := range g.Reachable(roots...) {
		args := slices.Clone(g.Args(node))
		bank, _, isVariable := g.Variable(node)
		varies[node] = isVariable && bank != sampleBank || slices.ContainsFunc(args, func(arg graph.Node) bool { return varies[arg] })
		switch {
		case isVariable:
		case g.Op(node) == graph.OpSelect && !varies[args[0]]:
			needs[node] = g.Or(needOf(args[0]), g.Select(args[0], needOf(args[1]), needOf(args[2])))
		default:
			needs[node] = anyOf(args)
		}
	}
	return anyOf(roots)
}

// checkGaps has the interpreter say whether a lowered perturbation reads a value that a row lacks.
// The inputs still come from the lowered one.
func (t *trial) checkGaps(row int) error {
	if !slices.ContainsFunc(t.plan.mayLack, func(values []float64) bool { return math.IsNaN(values[row]) }) {
		return nil
	}
	return t.perturber.Apply(row, func(string, float64) error { return nil })
}

// checkComplete reports all the rows that have been found lacking.
func (s *Simulation) checkComplete() error {
	lacking := s.features.lacking
	if e := s.experiment; e != nil && e.history != nil {
		for row, subject := range s.table.History.Subject {
			if cause := e.history.Subjects[subject].Missing; cause != nil {
				lacking[row] = cause
			}
		}
	}
	if len(lacking) > 0 {
		return &Incomplete{maps.Clone(lacking)}
	}
	return nil
}

// CompileComplete is [Study.Compile] for the rows that have all that the model needs. It also
// returns why each of the others was left out. It fails if no row is left.
func (study *Study) CompileComplete(ctx context.Context, stage *Stage, table *frame.Table, settings Settings) (*Simulation, map[int]error, error) {
	left, kept := map[int]error{}, make([]int, table.Len())
	for row := range kept {
		kept[row] = row
	}
	for part := table; ; part = table.Pick(kept) {
		simulation, err := study.Compile(stage, part, settings)
		if err == nil {
			err = simulation.tryGaps(ctx)
		}
		incomplete, ok := errors.AsType[*Incomplete](err)
		if !ok || len(incomplete.Causes) == len(kept) {
			return simulation, left, err
		}
		for row, cause := range incomplete.Causes {
			left[kept[row]] = cause
		}
		kept = slices.DeleteFunc(slices.Clone(kept), func(row int) bool { return left[row] != nil })
	}
}

// tryGaps makes the first trial of each row that has an empty cell, where only that can show
// whether a function reads it. Any other error is left for the real run to report.
func (s *Simulation) tryGaps(ctx context.Context) error {
	if !s.first.interpreted && len(s.first.mayLack) == 0 && !s.traits.OpenInputs {
		return nil
	}
	worker, found := s.NewWorker(), &Incomplete{map[int]error{}}
	for row := range s.table.Len() {
		if !slices.ContainsFunc(s.table.Columns, func(column frame.Column) bool { return math.IsNaN(column.Values[row]) }) {
			continue
		}
		_, err := worker.Inputs(s.firstTrial(), row)
		if err == nil && s.traits.OpenInputs {
			_, err = worker.Run(ctx, []Span{{s.firstTrial(), []int{row}}})
		}
		if incomplete, ok := errors.AsType[*Incomplete](err); ok {
			maps.Copy(found.Causes, incomplete.Causes)
		}
	}
	if err := worker.Close(); err != nil || len(found.Causes) == 0 {
		return err
	}
	return found
}
