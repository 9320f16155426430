package learn

import (
	"encoding/gob"

	"github.com/simkern/simkern/solvers/learn/gp"
)

func init() { gob.Register(&fittedProcess{}) }

// process is a Gaussian process on some blocks. Its linear term on the means and the trials
// is what the simulation expects, and its smooth term takes up the rest.
type process struct {
	blocks []block
	// effort is 1 for a process with little say, and otherwise 2.
	effort int
}

type fittedProcess struct {
	Columns []int
	Centres []float64
	Process *gp.Process
}

func (p process) Fit(t *Training) (Predictor, gp.Matrix) {
	fitted, problem := p.pose(t)
	var leftOut gp.Matrix
	fitted.Process, leftOut = gp.Fit(problem, t.key())
	return fitted, leftOut
}

func (p process) pose(t *Training) (*fittedProcess, gp.Problem) {
	fitted, problem := &fittedProcess{}, gp.Problem{Targets: t.Targets, Groups: t.groups(), Misfit: 1, Effort: p.effort}
	ties := map[int]int{} // numbers them from 0
	for number, wide := range p.blocks {
		b := wide.narrowed()
		fitted.Columns = append(fitted.Columns, b.Columns...)
		for j, share := range b.Shares {
			column := gp.Column{Slope: share, Weight: share, Block: number}
			for _, tie := range b.Ties[j] {
				if _, known := ties[tie]; !known {
					ties[tie] = len(ties)
				}
				column.Ties = append(column.Ties, ties[tie])
			}
			problem.Columns = append(problem.Columns, column)
		}
	}
	fitted.Centres = make([]float64, len(fitted.Columns))
	for j, column := range fitted.Columns {
		for _, row := range t.Rows {
			fitted.Centres[j] += float64(t.columns[column][row]) / float64(len(t.Rows))
		}
	}
	problem.X = fitted.centred(t.table, t.Rows)
	return fitted, problem
}

func (p *fittedProcess) centred(t *table, rows []int) gp.Matrix {
	x := t.matrix(p.Columns, rows)
	for i := range x.Rows {
		row := x.Row(i)
		for j, centre := range p.Centres {
			row[j] -= centre
		}
	}
	return x
}

func (p *fittedProcess) Predict(t *table, rows []int) gp.Matrix {
	return p.Process.Predict(p.centred(t, rows))
}
