package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/gp"
)

// A model that only copies its columns still tells the learner which columns matter, and which of
// their steps and logarithms. So the simulation is tested against a control that does just that.

const (
	// mostTested rows keep the test under a second.
	mostTested = 400
	// mostCopied is the most columns that the control copies: those that matter most to the simulation.
	mostCopied    = 100
	controlTrials = 20
)

// chance is the p-value of the claim that the simulation adds nothing to the features and the control.
//
// A process on those two gives the outcomes' covariance, and so what is left of them once that is
// taken out. If the claim holds, each group's remainder is as likely with its sign reversed.
// The p-value is the share of such fakes that follow the simulation as well as the real one does.
func (s *Space) chance(ctx context.Context, task Task, splitter Splitter, labelled []int, seed uint64) (float64, error) {
	b := s.coder.Blocks
	if len(b.Kernel.Columns)+len(b.Means.Columns) == 0 {
		return 1, nil
	}
	random := newRandom(seed, 3)
	t, _ := task.teach(sight{}, arrays.Head(shuffled(labelled, random), mostTested), func(rows []int) *Training {
		return &Training{table: &s.table, Rows: rows, Splitter: splitter.pick(rows), Random: random}
	})
	whiten, err := s.whitener(ctx, t)
	if err != nil {
		return 0, err
	}
	test := newFakeTest(whiten.Times(t.Targets), t.groups(), random)
	for _, whole := range withColumns(b.Kernel, b.Means.narrowed(), b.Trials.narrowed()) {
		if err := test.addBlock(whiten.Times(matrixOf(s.points(t.Rows, whole)))); err != nil {
			return 0, err
		}
	}
	// Single trials are no alternatives, as some would fit a step in a column better than the control's do.
	singles := withColumns(b.Kernel, b.Means)
	if j := s.coder.Responses.prediction(); j >= 0 {
		singles = append(singles, block{Columns: b.Means.Columns[j : j+1], Shares: []float64{1}})
	}
	for _, each := range singles {
		unweighted := block{Columns: each.Columns, Shares: slices.Repeat([]float64{1}, len(each.Columns))}
		test.addColumns(whiten.Times(matrixOf(s.points(t.Rows, unweighted))), each.Shares)
	}
	return test.chance(), nil
}

// whitener returns the matrix that takes out of the targets all that the features and the control expect.
func (s *Space) whitener(ctx context.Context, t *Training) (gp.Matrix, error) {
	data := &Dataset{IDs: make([]string, len(t.Rows)), Features: pickRows(s.data.Features, t.Rows), Responses: s.noWiring(t.Rows)}
	control, err := newWideSpace(ctx, data, 1)
	if err == nil {
		control.coder.Blocks.Unguided = block{} // only the features alone would need it
		err = control.narrow(ctx, 2*mostCopied)
	}
	if err != nil {
		return gp.Matrix{}, err
	}
	own := *t
	own.table, own.Rows = &control.table, upTo(len(t.Rows))
	_, problem := process{control.sight(Everything).blocks, 2}.pose(&own)
	return gp.Covariance(problem, t.key()).InverseRoot()
}

// noWiring is the control. In each trial it copies every column that the model reads, and says whether it is above a threshold.
func (s *Space) noWiring(rows []int) *Responses {
	var copied [][]float64
	for _, column := range s.mostRead(rows) {
		if !column.Categorical() {
			copied = append(copied, column.Values)
			continue
		}
		coder := newFeatureCoder(column)
		levels := table{columns: coder.code(column)}
		byLevel := levels.matrix(upTo(len(levels.columns)), upTo(len(rows))).Transposed()
		for level := range byLevel.Rows {
			copied = append(copied, byLevel.Row(level))
		}
	}
	r := &Responses{Trials: controlTrials, Entities: make([]string, 2*len(copied)), Times: []float64{0}}
	r.Read = func(trial int) (Trial, error) {
		// Steps of the golden ratio spread any first few thresholds evenly.
		_, height := math.Modf(float64(float64(trial+1) * math.Phi))
		curves := make([]float64, len(rows)*len(r.Entities))
		for j, values := range copied {
			known := append(sortedKnown(values), 0)
			low, high, middle := known[0], known[max(len(known)-2, 0)], newStandard(values).Centre
			for i, value := range values {
				if math.IsNaN(value) {
					value = middle
				}
				curves[i*len(r.Entities)+2*j] = value
				curves[i*len(r.Entities)+2*j+1] = indicator(value > float64((1-height)*low)+float64(height*high))
			}
		}
		return Trial{Curves: curves}, nil
	}
	return r
}

func (s *Space) mostRead(rows []int) []frame.Column {
	read := s.data.read()
	if len(read) <= mostCopied {
		return pickRows(read, rows)
	}
	simulated, shares, order := newCloud(rows, s.simulatedPoints(rows)), make([]float64, len(read)), upTo(len(read))
	for j, column := range read {
		shares[j] = simulated.explainedBy(column).share
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return pickRows(arrays.Pick(read, order[:mostCopied]), rows)
}
