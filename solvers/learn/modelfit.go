package learn

import (
	"encoding/gob"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/learn/gp"
)

func init() {
	gob.Register(&fittedCorrection{})
	gob.Register(&scaledProcess{})
}

// line is Offset + Factor × a column.
type line struct {
	Column         int
	Offset, Factor float64
}

// along returns the value of each line for some rows.
func along(lines []line, t *table, rows []int) gp.Matrix {
	values := gp.NewMatrix(len(rows), len(lines))
	for i, row := range rows {
		for k, l := range lines {
			values.Row(i)[k] = l.Offset + float64(l.Factor*float64(t.columns[l.Column][row]))
		}
	}
	return values
}

// corrected starts from the model's own answer, and has another member learn what that misses.
type corrected struct {
	start  []line // one for each output
	misses Member
}

type fittedCorrection struct {
	Start  []line
	Misses Predictor // nil with no outcomes
}

func (c corrected) Fit(t *Training) (Predictor, gp.Matrix) {
	start, rest := along(c.start, t.table, t.Rows), *t
	if len(t.Rows) == 0 {
		return &fittedCorrection{Start: c.start}, start
	}
	rest.Targets.Data = floats.SubTo(make([]float64, len(start.Data)), t.Targets.Data, start.Data)
	misses, leftOut := c.misses.Fit(&rest)
	floats.Add(leftOut.Data, start.Data)
	return &fittedCorrection{c.start, misses}, leftOut
}

func (c *fittedCorrection) Predict(t *table, rows []int) gp.Matrix {
	predicted := along(c.Start, t, rows)
	if c.Misses != nil {
		floats.Add(predicted.Data, c.Misses.Predict(t, rows).Data)
	}
	return predicted
}

// newModelFit returns the member that fits the model itself to a quantity, if its predictions have the outcomes' scale.
func newModelFit(s *Space, scale quantityScale) (Member, bool) {
	g := s.coder.Guesses.Plain
	if scale.Logged {
		g = s.coder.Guesses.Logged
	}
	if g == nil || scale.Standard.Spread == 0 {
		return nil, false
	}
	start := line{g.Mean, scale.Standard.of(g.Standard.Centre), g.Standard.Spread / scale.Standard.Spread}
	// No outcomes could bring back a model in other units, and the least share of it would spoil the blend.
	farthest := 3.0
	if s.coder.Guesses.Stated {
		farthest = 30
	}
	if max(start.Offset, -start.Offset, start.Factor, 1/start.Factor) > farthest {
		return nil, false
	}
	return corrected{[]line{start}, trialsProcess{g, withColumns(s.coder.Blocks.Features), start.Factor}}, true
}

// trialsProcess is a process whose covariance is that of the model's predictions over the trials.
// So outcomes move its answer as other values of the uncertain parameters would, and smaller
// terms take up what no trial gets right (Kennedy and O'Hagan 2001).
type trialsProcess struct {
	guesses *guessColumns
	blocks  []block
	unit    float64 // of the predictions, in targets
}

// These are in the variance of the predictions, of which a rough model misses a good part.
const (
	modelMisfit   = 0.45
	featureMisfit = 0.05 // the slopes of the features
	gainMisfit    = 0.1  // the slope of the mean prediction
	trialsSlope   = 5    // with the prior's median, about the trials' own variance
)

type scaledProcess struct {
	Fitted *fittedProcess
	Unit   float64
}

func (p trialsProcess) Fit(t *Training) (Predictor, gp.Matrix) {
	fitted, problem := process{p.blocks, 2}.pose(t)
	for j := range problem.Columns {
		problem.Columns[j].Slope *= featureMisfit
	}
	for range p.guesses.Axes {
		problem.Columns = append(problem.Columns, gp.Column{Slope: trialsSlope, Block: len(p.blocks)})
	}
	problem.Columns = append(problem.Columns, gp.Column{Slope: gainMisfit, Block: len(p.blocks) + 1})
	fitted.Columns = slices.Concat(fitted.Columns, p.guesses.Axes, []int{p.guesses.Mean})
	problem.X, problem.Misfit = fitted.centred(t.table, t.Rows), modelMisfit
	problem.Targets.Data = floats.ScaleTo(make([]float64, len(t.Targets.Data)), 1/p.unit, t.Targets.Data)
	var leftOut gp.Matrix
	fitted.Process, leftOut = gp.Fit(problem, t.key())
	floats.Scale(p.unit, leftOut.Data)
	return &scaledProcess{fitted, p.unit}, leftOut
}

func (p *scaledProcess) Predict(t *table, rows []int) gp.Matrix {
	predicted := p.Fitted.Predict(t, rows)
	floats.Scale(p.Unit, predicted.Data)
	return predicted
}
