package learn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/host/dataset"
	"github.com/simkern/simkern/solvers/forest"
	"github.com/simkern/simkern/solvers/gp"
)

// recipe describes a member of the ensemble: a process over mixes, or a forest on a view.
type recipe struct {
	prior     float64
	simulated bool // the member draws on the kernel
	mixes     []shape
	view      view
	tries     float64 // the share of columns tried at each split
}

// recipes lists the members. Those that do not draw on the kernel are, by
// themselves, the learner that the simulation has to beat.
// Features are ranked by the first.
func recipes() []recipe {
	return []recipe{
		{prior: 0.5, view: plainView, tries: 1},
		{prior: 0.2, view: plainView, tries: 0.3},
		{prior: 0.3, mixes: []shape{{Plain: 1}}},
		{prior: 2, simulated: true, mixes: []shape{{Simulated: 0.9, Plain: 0.1}, {Simulated: 0.75, Guided: 0.25}}},
		{prior: 1, simulated: true, mixes: []shape{{Simulated: 0.25, Guided: 0.75}}},
		{prior: 1, simulated: true, view: guidedView, tries: 0.3},
		{prior: 1, simulated: true, view: nearView, tries: 0.15},
	}
}

// ensemble is a fitted learner. Its outputs are a score for each class, or one scaled value.
type ensemble struct {
	Basis   []point
	Members []member
	Weights sides[[]float64] // by member
}

// sides holds something for the learner with the kernel, and for the one without.
type sides[T any] [2]T

const (
	withKernel = iota
	withoutKernel
)

type member struct {
	Process process
	Forest  *forest.Forest
	View    view
}

// training is the labelled rows of one fit, in random order.
type training struct {
	placer  *placer
	points  []point
	apart   [][]distances // from each point to the basis
	classes int           // 0 for a quantity
	values  []float64
	targets [][]float64 // the classes' indicators, or the value
	seed    uint64
}

// basisSize keeps processes exact for small sets, and their cost near linear for large ones.
func basisSize(rows int) int { return min(200+rows/40, 400) }

func trainingOrder(rows []int, seed uint64) []int { return shuffled(rows, newRandom(seed, 0)) }

func (s *Space) fit(ctx context.Context, target target, rows []int, seed uint64) (*ensemble, error) {
	rows = trainingOrder(rows, seed)
	t := &training{placer: s.placer, points: pick(s.points, rows), classes: target.classes, values: pick(target.values, rows), seed: seed}
	e := &ensemble{Basis: head(t.points, basisSize(len(rows)))}
	t.apart = s.placer.apartAll(t.points, e.Basis)
	t.targets = target.outputs(t.values)
	var leftOut [][][]float64
	var priors sides[[]float64]
	for _, r := range recipes() {
		m, predictions, err := r.fit(ctx, t)
		if err != nil {
			return nil, err
		}
		e.Members, leftOut = append(e.Members, m), append(leftOut, predictions)
		with, without := r.prior, r.prior
		if r.simulated {
			with, without = r.prior*s.placer.Trust, 0
		}
		priors[withKernel], priors[withoutKernel] = append(priors[withKernel], with), append(priors[withoutKernel], without)
	}
	for side, prior := range priors {
		e.Weights[side] = stack(leftOut, t.targets, prior)
	}
	return e, nil
}

func (r recipe) fit(ctx context.Context, t *training) (m member, leftOut [][]float64, err error) {
	if m.View = r.view; r.mixes == nil {
		m.Forest, leftOut, err = fitForest(ctx, r.view, r.tries, t)
	} else {
		m.Process, leftOut, err = fitProcess(r.mixes, t)
	}
	return m, leftOut, err
}

// guess is an ensemble's answer for one row.
type guess struct {
	outputs []float64
	discord float64 // the members' variance about the outputs
}

func (e *ensemble) predict(p *placer, points []point) (guesses sides[[]guess]) {
	for block := range slices.Chunk(points, 256) { // bounds the memory of the distances
		apart := p.apartAll(block, e.Basis)
		answers := make([][][]float64, len(e.Members))
		for m, member := range e.Members {
			if member.Forest != nil {
				answers[m] = member.Forest.Predict(p.rowsOf(member.View, block, apart))
			} else {
				answers[m] = member.Process.predict(apart)
			}
		}
		for side, weights := range e.Weights {
			for i := range block {
				guesses[side] = append(guesses[side], blend(answers, weights, i))
			}
		}
	}
	return guesses
}

func blend(answers [][][]float64, weights []float64, row int) guess {
	g := guess{outputs: make([]float64, len(answers[0][row]))}
	for m, weight := range weights {
		floats.AddScaled(g.outputs, weight, answers[m][row])
	}
	for m, weight := range weights {
		g.discord += weight * squaredDistance(g.outputs, answers[m][row])
	}
	return g
}

// value is the class with the highest score, or the scaled value.
func (g guess) value() float64 {
	if len(g.outputs) == 1 {
		return g.outputs[0]
	}
	return float64(floats.MaxIdx(g.outputs))
}

// target is outcomes as the learners see them: classes, or a quantity scaled to [-1, 1].
type target struct {
	classes int
	values  []float64
	units   units
}

// units turn a scaled value back into an outcome.
type units struct{ Centre, Scale float64 }

func (u units) of(scaled float64) float64 { return u.Centre + u.Scale*scaled }

// newTarget takes its scale from the outcomes of rows.
func newTarget(outcomes dataset.Outcomes, rows []int) target {
	t := target{len(outcomes.Classes), slices.Clone(outcomes.Values), units{0, 1}}
	if outcomes.Task == dataset.Regress {
		known := pick(t.values, rows)
		low, high := slices.Min(known)/2, slices.Max(known)/2
		t.units = units{low + high, high - low}
		for i, value := range t.values {
			t.values[i] = ratio(value-t.units.Centre, t.units.Scale)
		}
	}
	return t
}

func (t target) outputs(values []float64) [][]float64 {
	outputs := gp.NewMatrix(len(values), max(t.classes, 1))
	for i, value := range values {
		if t.classes > 0 {
			outputs[i][int(value)] = 1
		} else {
			outputs[i][0] = value
		}
	}
	return outputs
}

// Predict fits the learner to the outcomes of the train rows, on the calling goroutine,
// and returns a class's index or a value for each test row.
func (s *Space) Predict(ctx context.Context, outcomes dataset.Outcomes, train, test []int, seed uint64) ([]float64, error) {
	target := newTarget(outcomes, train)
	e, err := s.fit(ctx, target, train, seed)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(test))
	for i, guess := range e.predict(s.placer, pick(s.points, test))[withKernel] {
		values[i] = target.units.of(guess.value())
	}
	return values, nil
}
