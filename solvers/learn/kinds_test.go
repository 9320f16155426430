package learn_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

func TestAModelThatPredictsNeedsNoOutcomesAndGainsFromAFew(t *testing.T) {
	y := newToy(11, 240)
	y.predicts = true
	var got []float64
	for _, labels := range []int{0, 5} {
		data := y.dataset(40, learn.Regress)
		floats.AddConst(math.NaN(), data.Outcomes.Values[labels:])
		model, err := learn.FromModel(t.Context(), data, 1)
		if err != nil {
			t.Fatal(err)
		}
		miss, covered := misses(y.predict(t, model, 40, 240), y.outcomes[40:])
		if covered < 0.85 {
			t.Errorf("%d labels: the intervals hold %.2f", labels, covered)
		}
		got = append(got, miss)
	}
	// The trials' mean gain is 3.9, and so the bare model misses by 0.9 times a response of about 1.
	if got[0] < 0.7 || got[0] > 1.1 || got[1] > 0.7*got[0] {
		t.Errorf("with no labels and with five, the misses are %.2f", got)
	}
	y.predicts = false
	if _, err := learn.FromModel(t.Context(), y.dataset(3, learn.Regress), 1); !errors.Is(err, learn.ErrNoPrediction) {
		t.Errorf("a model that does not predict gives %v", err)
	}
}

func TestWithFewOutcomesARowWhoseRunsFailHasNoAnswer(t *testing.T) {
	y := newToy(11, 12)
	y.predicts, y.responses[11] = true, math.NaN()
	data := y.dataset(10, learn.Regress)
	floats.AddConst(math.NaN(), data.Outcomes.Values[2:])
	model, err := learn.FromModel(t.Context(), data, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got := y.predict(t, model, 10, 12); math.IsNaN(got[0].Value) || !math.IsNaN(got[1].Value) || got[1].Interval != nil || !got[1].Unsimulated {
		t.Errorf("%+v", got)
	}
}

func TestAFewClassesArePredictedByTheModelsVotes(t *testing.T) {
	// Of ten trials, row i says yes in i, so rows 0 and 10 are unanimous.
	const rows = 11
	votes := func(words bool) *learn.Responses {
		return &learn.Responses{Trials: 10, Read: func(trial int) (learn.Trial, error) {
			said := make([]float64, rows)
			floats.AddConst(1, said[trial+1:])
			if words {
				return learn.Trial{Outcomes: frame.Column{Values: said, Levels: []string{"no", "yes"}}}, nil
			}
			return learn.Trial{Predicted: said}, nil
		}}
	}
	for _, c := range []struct {
		words bool
		last  string  // the outcome of row 10, and the only one
		want  float64 // the chance of yes in row 8
		fails error
	}{
		{words: true, want: 0.7*0.8 + 0.3/2},
		{words: true, last: "Yes", want: 0.775*0.8 + 0.225/2},
		{words: true, last: "no", want: 0.525*0.8 + 0.475/2},
		{last: "1", want: 0.775*0.8 + 0.225/2},
		{words: true, last: "relapse", fails: learn.ErrNoPrediction},
		{last: "yes", fails: learn.ErrUnlearnable},
	} {
		data := &learn.Dataset{IDs: make([]string, rows), Responses: votes(c.words)}
		data.Outcomes.Values = slices.Repeat([]float64{math.NaN()}, rows)
		if c.last != "" {
			data.Outcomes.Task, data.Outcomes.Classes, data.Outcomes.Values[10] = learn.Classify, []learn.Class{{Label: c.last}}, 0
		}
		model, err := learn.FromModel(t.Context(), data, 1)
		if !errors.Is(err, c.fails) {
			t.Fatalf("%+v: %v", c, err)
		}
		if err != nil {
			continue
		}
		p := mustPredict(t, model, learn.NewRows{IDs: data.IDs, Responses: data.Responses})
		if p[2].Value != 0 || p[8].Value != 1 || math.Abs(p[8].Probabilities[1]-c.want) > 1e-6 {
			t.Errorf("%+v: rows 2 and 8 get %+v and %+v", c, p[2], p[8])
		}
	}
}

func TestOutcomesPinDownTheParameterThatMatters(t *testing.T) {
	y := newToy(12, 30)
	y.predicts = true
	data := y.dataset(30, learn.Regress)
	data.Draws = []frame.Column{{Name: "gain"}, {Name: "idle"}}
	for trial := range 20 {
		data.Draws[0].Values, data.Draws[1].Values = append(data.Draws[0].Values, gainOf(trial)), append(data.Draws[1].Values, float64(trial*7%5))
	}
	_, a := mustLearn(t, data, 0)
	gain, idle := a.Trials.Parameters[0], a.Trials.Parameters[1]
	if gain.Influence < 0.9 || idle.Influence > 0.1 || math.Abs(gain.Fitted[1]-3) > 0.3 || gain.Drawn[1] < 3.7 || *a.ModelAlone > a.Score || *a.ModelAlone < 0.5 {
		t.Errorf("%+v, %+v, model alone %.2f", gain, idle, *a.ModelAlone)
	}
}

func TestPositiveOutcomesGetPositiveIntervals(t *testing.T) {
	y := newToy(13, 340)
	for i, outcome := range y.outcomes {
		y.outcomes[i] = math.Exp(outcome - 10)
	}
	model, _ := mustLearn(t, y.dataset(40, learn.Regress), 0)
	predictions := y.predict(t, model, 40, 340)
	_, covered := misses(predictions, y.outcomes[40:])
	if math.Abs(covered-learn.Coverage) > 0.08 || slices.ContainsFunc(predictions, func(p learn.Prediction) bool { return p.Interval[0] <= 0 }) {
		t.Errorf("the intervals hold %.2f, or one reaches 0", covered)
	}
}

func TestAnOutlierIsNamedAndStillScored(t *testing.T) {
	y := newToy(14, 230)
	data := y.dataset(30, learn.Regress)
	data.IDs[7], data.Outcomes.Values[7] = "typo", 10*data.Outcomes.Values[7]
	model, a := mustLearn(t, data, 0)
	if miss, _ := misses(y.predict(t, model, 30, 230), y.outcomes[30:]); miss > 0.45 || !slices.Equal(a.SetAside, []string{"typo"}) || a.Score > 0.2 {
		t.Errorf("new rows miss by %.2f; %+v", miss, a.Summary)
	}
}

func TestOddOutcomesThatBearEachOtherOutAreKept(t *testing.T) {
	y := newToy(19, 48)
	y.features[3].Levels = append(y.features[3].Levels, "bone")
	for _, row := range []int{3, 20, 41} {
		y.features[3].Values[row] = 3
		y.outcomes[row] -= 40
	}
	if _, a := mustLearn(t, y.dataset(48, learn.Regress), 0); a.SetAside != nil {
		t.Errorf("%d rows are set aside", len(a.SetAside))
	}
}

func TestValuesBelowALimitArePredictedBelowIt(t *testing.T) {
	const limit = 11
	y := newToy(15, 260)
	data := y.dataset(60, learn.Regress)
	data.Outcomes.Limits = make([]learn.Limit, 60)
	for row, value := range data.Outcomes.Values {
		if value < limit {
			data.Outcomes.Values[row], data.Outcomes.Limits[row] = limit, learn.Below
		}
	}
	model, a := mustLearn(t, data, 0)
	atLimit, _ := misses(slices.Repeat([]learn.Prediction{{Value: limit, Interval: []float64{0, 0}}}, 200), y.outcomes[60:])
	if miss, _ := misses(y.predict(t, model, 60, 260), y.outcomes[60:]); miss > 0.4*atLimit || a.Score < 0.85 {
		t.Errorf("new rows miss by %.2f, and the limit by %.2f; R² %.2f", miss, atLimit, a.Score)
	}
}

func TestTimesToAnEventUseTheRowsThatEndedEarly(t *testing.T) {
	y, random := newToy(16, 280), rand.New(rand.NewPCG(1, 2))
	for i, outcome := range y.outcomes {
		y.outcomes[i] = math.Exp(outcome / 3)
	}
	data := y.dataset(80, learn.Regress)
	data.Outcomes.Event, data.Outcomes.Limits = "died", make([]learn.Limit, 80)
	for row, time := range data.Outcomes.Values {
		if followed := 120 * random.Float64(); followed < time {
			data.Outcomes.Values[row], data.Outcomes.Limits[row] = followed, learn.Above
		}
	}
	model, a := mustLearn(t, data, 0)
	bias := 0.0
	for i, p := range y.predict(t, model, 80, 280) {
		bias += math.Log(p.Value/y.outcomes[80+i]) / 200
	}
	if a.Measure != "concordance" || a.Score < 0.88 || a.Guessing != 0.5 || math.Abs(bias) > 0.1 {
		t.Errorf("the logarithms are off by %.2f; %+v", bias, a.Summary)
	}
}

func TestConcordanceCountsPairsWhoseOrderIsKnown(t *testing.T) {
	outcomes := learn.Outcomes{Task: learn.Regress, Event: "e", Values: []float64{1, 2, 3, 3}, Limits: []learn.Limit{learn.Exact, learn.Above, learn.Exact, learn.Above}}
	// The pairs are the first row with each other, one right, one wrong and one tied, and the last two, right.
	if got := learn.NewTask(outcomes).Score([]int{0, 1, 2, 3}, []float64{5, 6, 4, 5}); got != 2.5/4 {
		t.Errorf("concordance %v", got)
	}
}

func TestARareClassGetsAWordAndEqualClassesAnEvenGuess(t *testing.T) {
	y := newToy(17, 60)
	data := y.dataset(60, learn.Classify)
	cut := slices.Sorted(slices.Values(y.outcomes))[56]
	data.Outcomes.Classes = []learn.Class{{Name: "no"}, {Name: "yes"}}
	for row, outcome := range y.outcomes {
		data.Outcomes.Values[row] = max(math.Copysign(1, outcome-cut), 0)
	}
	if _, a := mustLearn(t, data, 0); *a.AUC < 0.85 || !strings.Contains(fmt.Sprint(a.Notes), `"yes" is rare, with 4 rows of 60`) {
		t.Errorf("AUC %.2f, notes %q", *a.AUC, a.Notes)
	}
	few := y.dataset(8, learn.Classify)
	few.Outcomes.Classes, few.Outcomes.Values = data.Outcomes.Classes, []float64{0, 1, 0, 1, 0, 1, 0, 1}
	if _, a := mustLearn(t, few, 0); a.Guessing != 0.5 {
		t.Errorf("guessing scores %v", a.Guessing)
	}
}

func TestFurtherOutcomesAreLearnedAsIfAlone(t *testing.T) {
	y := newToy(18, 24)
	both, alone := y.dataset(20, learn.Regress), y.dataset(20, learn.Classify)
	both.Further = []learn.Outcomes{{Name: "flat", Task: learn.Regress, Values: make([]float64, 20)}, alone.Outcomes}
	model, a := mustLearn(t, both, 0)
	own, b := mustLearn(t, alone, 0)
	predictions, err := model.Predict(t.Context(), y.rows(20, 24), 0)
	if err != nil || !strings.Contains(a.Notes[0], `"flat" is left out`) || !reflect.DeepEqual(a.Further, []learn.Summary{b.Summary}) || !reflect.DeepEqual(predictions[1].Rows, y.predict(t, own, 20, 24)) {
		t.Errorf("%v; %+v, want %+v", err, a.Further, b.Summary)
	}
}

func TestAWildModelCostsLittleBesideTheFeaturesAlone(t *testing.T) {
	// The outcome is smooth in one feature. The model's trials swing with another, and span eight orders of magnitude.
	y := newToy(21, 230)
	a := y.features[0].Values
	for i := range a {
		y.outcomes[i] = math.Sin(4*a[i]) + 0.5*(y.outcomes[i]-10-3*y.responses[i])
		y.responses[i] = y.features[1].Values[i]
	}
	data := y.dataset(230, learn.Regress)
	data.Responses = &learn.Responses{Trials: 20, Read: func(trial int) (t learn.Trial, _ error) {
		for _, b := range y.responses {
			t.Predicted = append(t.Predicted, math.Exp(float64(trial))*(b+math.Sin(float64(3+trial)*b)))
		}
		return t, nil
	}}
	with, without := heldOutError(t, data, nil, learn.Everything), heldOutError(t, data, nil, learn.FeaturesAlone)
	if with > 1.3*without {
		t.Errorf("the error is %.3f with the model and %.3f without", with, without)
	}
}

// heldOutError is the mean of 1 − R² over five fits to each 20 of the first 80 rows, on the rows after those.
func heldOutError(t *testing.T, data *learn.Dataset, groups []int, view learn.View) (mean float64) {
	t.Helper()
	space, err := learn.NewSpace(t.Context(), data, 0)
	if err != nil {
		t.Fatal(err)
	}
	task, rows := learn.NewTask(data.Outcomes), data.Outcomes.Labelled()
	for seed := range uint64(20) {
		train := rows[seed%4*20:][:20]
		predicted, err := space.Predict(t.Context(), task, learn.NewSplitter(task, groups), view, learn.Fold{Train: train, Test: rows[80:]}, seed)
		if err != nil {
			t.Fatal(err)
		}
		mean += (1 - task.Score(rows[80:], predicted)) / 20
	}
	return mean
}

func TestAFewGroupsAreNotLearnedByHeart(t *testing.T) {
	// Each five rows are a group with an offset of its own, and with responses that tell only which group it is.
	y, random := newToy(22, 230), rand.New(rand.NewPCG(22, 1))
	groups := make([]int, 230)
	var offset, mark float64
	for i := range groups {
		if i%5 == 0 {
			offset, mark = 0.5*random.NormFloat64(), random.NormFloat64()
		}
		groups[i], y.responses[i], y.outcomes[i] = i/5, mark, 2*y.features[0].Values[i]+offset
	}
	data := y.dataset(230, learn.Regress)
	grouped, apart := heldOutError(t, data, groups, learn.Everything), heldOutError(t, data, nil, learn.Everything)
	if grouped > 0.9*apart {
		t.Errorf("the error is %.3f if the four groups are known, and %.3f if not", grouped, apart)
	}
}
