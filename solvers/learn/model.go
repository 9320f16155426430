package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/parallel"
)

// Neighbours is how many of the most similar labelled rows a prediction lists.
const Neighbours = 3

// Model predicts new rows. It is safe for concurrent use.
type Model struct{ saved fitted }

// fitted is a model as stored.
type fitted struct {
	Coder    *coder
	Outcomes []fittedOutcome
}

type fittedOutcome struct {
	Name     string
	Task     TaskName
	Classes  []Class
	Labelled []int // the rows that had an outcome

	// View is the one that predicts, but a row that could not be simulated has only its features.
	View         View
	Ensembles    [FeaturesAlone + 1]*ensemble
	Calibrations [FeaturesAlone + 1]calibration
}

// Predictions are the answers for one outcome.
type Predictions struct {
	Outcome string
	Task    TaskName
	Classes []Class
	Rows    []Prediction
}

// Prediction is the answer for one row.
type Prediction struct {
	Value         float64   // a class's index, or a quantity
	Probabilities []float64 // by class; the predicted class has the highest
	Interval      []float64 // for a quantity, two ends that hold it with the chance [Coverage]
	// Similar lists the labelled rows with the highest kernel values.
	Similar []Neighbour
	// Unsimulated means that all of the row's runs failed, so that it is predicted from its features alone.
	// A model from [FromModel] cannot do that, and its value is then NaN.
	Unsimulated bool
}

// Neighbour is a row of the dataset and its kernel value with the row predicted.
type Neighbour struct {
	Row        int
	Similarity float64
}

// Predict answers each row on its own: what other rows come with it makes no difference.
// The dataset's first outcome comes first, and then any further ones.
func (m *Model) Predict(ctx context.Context, rows NewRows, workers int) ([]Predictions, error) {
	if err := portable.Ready(); err != nil {
		return nil, err
	}
	t, _, err := m.saved.Coder.code(ctx, rows, workers)
	if err != nil {
		return nil, err
	}
	const atOnce = 64
	var all []Predictions
	parts := slices.Collect(slices.Chunk(upTo(len(rows.IDs)), atOnce))
	for _, f := range m.saved.Outcomes {
		p := Predictions{f.Name, f.Task, f.Classes, make([]Prediction, len(rows.IDs))}
		err := parallel.For(ctx, workers, len(parts), func(_, part int) error {
			f.predict(p.Rows, &t, parts[part], rows.Similarity)
			return nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

func (f *fittedOutcome) predict(into []Prediction, t *table, rows []int, similarity func(row, known int) float64) {
	var byView [FeaturesAlone + 1][]int
	for _, row := range rows {
		view := f.View
		if !t.simulated[row] {
			view = FeaturesAlone
		}
		if f.Ensembles[view] == nil {
			into[row] = Prediction{Value: math.NaN(), Unsimulated: true}
			continue
		}
		byView[view] = append(byView[view], row)
	}
	for view, some := range byView {
		if some == nil {
			continue
		}
		for i, e := range f.Ensembles[view].predict(t, some) {
			p := f.Calibrations[view].state(e)
			p.Unsimulated = !t.simulated[some[i]]
			if similarity != nil {
				p.Similar = f.similar(func(known int) float64 { return similarity(some[i], known) })
			}
			into[some[i]] = p
		}
	}
}

func (f *fittedOutcome) similar(similarity func(known int) float64) []Neighbour {
	var nearest []Neighbour
	for _, row := range f.Labelled {
		if value := similarity(row); !math.IsNaN(value) && (len(nearest) < Neighbours || value > nearest[Neighbours-1].Similarity) {
			nearest = append(nearest, Neighbour{row, value})
			slices.SortStableFunc(nearest, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
			nearest = arrays.Head(nearest, Neighbours)
		}
	}
	return nearest
}
