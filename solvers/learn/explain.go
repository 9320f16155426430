package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/portable"
)

const (
	mostPermuted = 100 // features
	// mostExplained rows settle the shares below to within about 0.02.
	mostExplained = 1000
)

// Feature says how much one feature matters.
type Feature struct {
	Name string `json:"name"`
	// ToKernel is the share of the kernel's variance that the feature explains by itself.
	ToKernel float64 `json:"toKernel"`
	// ToOutcome is the rise in a forest's squared error on left-out rows when the feature
	// is shuffled, over the outcome's variance.
	ToOutcome float64 `json:"toOutcome"`
}

// Signal says how much of the outcome one part of the response carries.
type Signal struct {
	Entity string `json:"entity"`
	// Time is nil unless the entity has a curve.
	Time *float64 `json:"time,omitempty"`
	// Share is that of the outcome's variance which a line on the mean response explains, beyond chance.
	Share float64 `json:"share"`
}

// Map places every row of the dataset on the kernel's first two principal axes.
type Map struct {
	Points [][2]float64 `json:"points"`
	Shares [2]float64   `json:"shares"` // of the kernel's variance
}

// Map draws the rows in two dimensions.
func (s *Space) Map() Map {
	m, kernel := Map{Points: make([][2]float64, len(s.simulated))}, s.coder.Kernel
	for axis := range copy(m.Shares[:], kernel.Shares) {
		for row, value := range s.columns[s.coder.Blocks.Kernel.Columns[axis]] {
			m.Points[row][axis] = float64(value) * kernel.Spreads[axis]
		}
	}
	return m
}

// explain fills in which features, responses and parameters matter.
func (l *lesson) explain(ctx context.Context) (err error) {
	a, s, random := &l.assessment, l.space, newRandom(l.assessment.Seed, 2)
	t, scale := l.task.teach(sight{}, arrays.Head(shuffled(l.rows, random), mostExplained), func(rows []int) *Training {
		return s.newTraining(l.splitter, rows, random)
	})
	a.Features = s.rankFeatures(t)
	l.noteTellingFeature(t)
	l.noteCoverage()
	if s.coder.Responses != nil && len(s.coder.Responses.Signals) > 0 {
		a.Signals = s.rankSignals(t)
		a.Trials, err = s.fitTrials(ctx, t, scale, a.Signals)
	}
	return err
}

// noteTellingFeature asks about a column that all but gives the outcome. Only the user knows when it was measured.
func (l *lesson) noteTellingFeature(t *Training) {
	const leastFit, leastRows = 0.75, 20
	s, outputs := l.space, t.Targets.Transposed()
	if len(t.Rows) < leastRows || len(s.data.Features) == 0 {
		return
	}
	best := slices.MaxFunc(upTo(len(s.data.Features)), func(a, b int) int {
		return cmp.Compare(l.assessment.Features[a].ToOutcome, l.assessment.Features[b].ToOutcome)
	})
	name := s.data.Features[best].Name
	if slices.ContainsFunc(s.data.read(), func(read frame.Column) bool { return read.Name == name }) {
		return
	}
	for _, values := range rowsOf(s.matrix(s.coder.Blocks.OfFeature[best], t.Rows).Transposed()) {
		if fit := lineFit(values, outputs); fit > leastFit {
			l.note("The feature %q alone explains %.0f%% of the outcome. If it is a result too, and not known for a new subject, leave it out with features: { %[1]q: { ignore: true } } in the study.", name, 100*fit)
			return
		}
	}
}

// rankFeatures measures permutation importance (Breiman 2001) in a forest, for the features that it splits most often.
func (s *Space) rankFeatures(t *Training) []Feature {
	b, features := s.coder.Blocks, make([]Feature, len(s.coder.Features))
	for j, c := range s.coder.Features {
		features[j] = Feature{Name: c.Name, ToKernel: s.coder.Relevance[j]}
	}
	total := portable.Dot(t.Targets.Data, t.Targets.Data)
	if len(b.Unguided.Columns) == 0 || total == 0 {
		return features
	}
	predictor, leftOut := trees{blocks: []block{b.Unguided}, picky: true}.Fit(t)
	grown, unshuffled := predictor.(*fittedTrees), squaredDistance(leftOut.Data, t.Targets.Data)
	splits, order := make([]int, len(s.columns)), upTo(len(features))
	for _, tree := range grown.Trees {
		for _, node := range tree.Nodes {
			splits[node.Column] += int(min(node.Left, 1) * node.Rows)
		}
	}
	use := make([]int, len(features))
	for j, columns := range b.OfFeature {
		use[j] = slices.Max(append(arrays.Pick(splits, columns), 0))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(use[b], use[a]) })
	mixed, others := *t, shuffled(t.Rows, t.Random)
	mixed.table = &table{columns: slices.Clone(s.columns)}
	for _, j := range arrays.Head(order, mostPermuted) {
		for _, column := range b.OfFeature[j] {
			mixed.columns[column] = make([]float32, len(s.simulated))
			for i, row := range t.Rows {
				mixed.columns[column][row] = s.columns[column][others[i]]
			}
		}
		features[j].ToOutcome = max(squaredDistance(grown.leftOut(&mixed, grown.Shrunk).Data, t.Targets.Data)-unshuffled, 0) / total
		for _, column := range b.OfFeature[j] {
			mixed.columns[column] = s.columns[column]
		}
	}
	return features
}

func (s *Space) rankSignals(t *Training) (signals []Signal) {
	means, outputs := s.matrix(s.coder.Blocks.Means.Columns, t.Rows).Transposed(), t.Targets.Transposed()
	for j, own := range s.coder.Responses.Signals {
		signal := Signal{Entity: own.Entity, Share: beyondLuck(lineFit(means.Row(j), outputs), len(t.Rows))}
		if own.Source == fromCurve && len(s.data.Responses.Times) > 1 {
			signal.Time = &own.Time
		}
		signals = append(signals, signal)
	}
	return signals
}

// beyondLuck is the adjusted R² of a line through so many points, and at least 0.
func beyondLuck(fit float64, points int) float64 {
	return max(1-(1-fit)*float64(points-1)/float64(max(points-2, 1)), 0)
}
