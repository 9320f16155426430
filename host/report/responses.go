package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/arrays"
)

const (
	mostExamples = 8
	mostTimes    = 400
)

// responses are those of some rows in some trials. Their methods count both from 0.
type responses struct {
	models.Shape
	rows, trials []int
	byTrial      []*study.Responses
}

func (v *View) read(rows, trials []int) (*responses, error) {
	r := &responses{Shape: v.survey.Shape, rows: rows, trials: trials}
	runs := study.NewRuns(v.runs.Store, nil, arrays.Pick(v.runs.Keys, rows))
	for _, trial := range trials {
		some, err := runs.Read(trial)
		if err != nil {
			return nil, err
		}
		r.byTrial = append(r.byTrial, some)
	}
	return r, nil
}

// firstTrials returns at most count of those that tell any samples apart.
func (v *View) firstTrials(count int) []int {
	trials := slices.DeleteFunc(slices.Clone(v.survey.Trials), func(trial int) bool {
		_, uninformative := slices.BinarySearch(v.survey.Uninformative, trial)
		return uninformative
	})
	if len(trials) == 0 {
		trials = v.survey.Trials
	}
	return arrays.Head(trials, count)
}

// exampleRows spreads a few samples over the classes, or over the outcome's range.
func (v *View) exampleRows() []int {
	rows := v.byOutcome()
	if labelled := len(v.Outcomes.Labelled()); labelled > 0 {
		rows = rows[:labelled]
	}
	if len(v.Outcomes.Classes) == 0 {
		return spread(rows, mostExamples)
	}
	var picked []int
	each := max(mostExamples/len(v.Outcomes.Classes), 1)
	for class := range min(len(v.Outcomes.Classes), mostExamples) {
		members := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return v.Outcomes.Values[row] != float64(class) })
		for i := range each { // typical members, not the extremes
			picked = append(picked, members[(2*i+1)*len(members)/(2*each)])
		}
	}
	return slices.Compact(picked)
}

// curve returns one run's values of an entity, which are NaN if the run failed.
func (r *responses) curve(row, trial, entity int) []float64 {
	times := len(r.Times)
	if r.byTrial[trial].Failed(row) {
		return slices.Repeat([]float64{math.NaN()}, times)
	}
	return r.byTrial[trial].CurvesOf(row)[entity*times:][:times]
}

// ranked orders the entities by how much the rows differ in them for their size, in the first
// trial. It also counts those in which they differ at all.
func (r *responses) ranked() (entities []int, differing int) {
	differences := make([]float64, len(r.Entities))
	for entity := range differences {
		peak, sum, moves := 0.0, 0.0, len(r.Times) == 1
		for row := range r.rows {
			curve, earlier := r.curve(row, 0, entity), r.curve(max(row-1, 0), 0, entity)
			moves = moves || slices.Min(curve) < slices.Max(curve)
			for k, value := range curve {
				if difference := math.Abs(value - earlier[k]); !math.IsNaN(difference) {
					peak, sum = max(peak, math.Abs(value)), sum+difference
				}
			}
		}
		if sum > 0 {
			differences[entity] = sum / peak
			differing++
		}
		if !moves { // a flat line, such as a prediction, shows little
			differences[entity] *= 1e-9
		}
	}
	entities = upTo(len(differences))
	slices.SortStableFunc(entities, func(a, b int) int { return cmp.Compare(differences[b], differences[a]) })
	return entities, differing
}

// telling returns at most count of the entities in which the rows differ most, in the model's order.
func (r *responses) telling(count int) []int {
	entities, differing := r.ranked()
	if differing > 0 {
		entities = entities[:differing]
	}
	return slices.Sorted(slices.Values(arrays.Head(entities, count)))
}
