package learn_test

import (
	"context"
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

// toy is a study whose outcome follows a response that is hard to learn from the features.
type toy struct {
	features            []frame.Column
	responses, outcomes []float64
	predicts            bool // whether the model does
}

func newToy(seed uint64, rows int) toy {
	random := rand.New(rand.NewPCG(seed, 0))
	y := toy{features: []frame.Column{{Name: "a"}, {Name: "b"}, {Name: "idle"}, {Name: "tissue", Levels: []string{"gut", "lung", "skin"}}}}
	for range rows {
		row := []float64{random.Float64(), random.Float64(), random.Float64(), float64(random.IntN(3))}
		for j, value := range row {
			y.features[j].Values = append(y.features[j].Values, value)
		}
		response := math.Sin(9*row[0]*row[1]+2*row[3]) + row[0]
		y.responses, y.outcomes = append(y.responses, response), append(y.outcomes, 10+3*response+0.3*random.NormFloat64())
	}
	return y
}

func (y toy) similarity(i, j int) float64 {
	gap := y.responses[i] - y.responses[j]
	return 1 / (1 + gap*gap)
}

func (y toy) columns(from, to int) []frame.Column {
	columns := slices.Clone(y.features)
	for j := range columns {
		columns[j].Values = slices.Clone(columns[j].Values[from:to])
	}
	return columns
}

func (y toy) class(row int) float64 { return min(max(math.Floor((y.outcomes[row]-8)/2.5), 0), 2) }

// dataset holds the first rows.
func (y toy) dataset(rows int, task learn.TaskName) *learn.Dataset {
	data := &learn.Dataset{IDs: make([]string, rows), Features: y.columns(0, rows), Responses: y.trials(0, rows)}
	data.Outcomes = learn.Outcomes{Task: task, Values: slices.Clone(y.outcomes[:rows])}
	kernel := make(learn.Dense, rows)
	for i := range rows {
		for j := range rows {
			kernel[i] = append(kernel[i], y.similarity(i, j))
		}
		if task == learn.Classify {
			data.Outcomes.Values[i], data.Outcomes.Classes = y.class(i), []learn.Class{{Label: "low"}, {Label: "middle"}, {Label: "high"}}
		}
	}
	data.Kernel = kernel
	return data
}

// trials gives the response of some rows as a curve that grows to it, under an uncertain gain.
func (y toy) trials(from, to int) *learn.Responses {
	return &learn.Responses{Trials: 20, Entities: []string{"clock", "level"}, Times: []float64{0, 1}, Read: func(trial int) (t learn.Trial, _ error) {
		for _, response := range y.responses[from:to] {
			t.Curves = append(t.Curves, 0, 1, 0, gainOf(trial)*response)
			if y.predicts {
				t.Predicted = append(t.Predicted, 10+gainOf(trial)*response)
			}
		}
		return t, nil
	}}
}

// gainOf runs from 2 to 5.8, and the truth is 3.
func gainOf(trial int) float64 { return 2 + float64(trial)/5 }

func (y toy) rows(from, to int) learn.NewRows {
	return learn.NewRows{
		IDs: make([]string, to-from), Features: y.columns(from, to), Responses: y.trials(from, to),
		Similarity: func(row, known int) float64 { return y.similarity(from+row, known) },
	}
}

func (y toy) predict(t *testing.T, model *learn.Model, from, to int) []learn.Prediction {
	t.Helper()
	return mustPredict(t, model, y.rows(from, to))
}

func mustPredict(t *testing.T, model *learn.Model, rows learn.NewRows) []learn.Prediction {
	t.Helper()
	predictions, err := model.Predict(t.Context(), rows, 0)
	if err != nil {
		t.Fatal(err)
	}
	return predictions[0].Rows
}

// misses returns the root mean square miss of predictions, and the share of truths within their intervals.
func misses(predictions []learn.Prediction, truths []float64) (miss, covered float64) {
	for i, p := range predictions {
		miss += (p.Value - truths[i]) * (p.Value - truths[i])
		if p.Interval[0] <= truths[i] && truths[i] <= p.Interval[1] {
			covered++
		}
	}
	return math.Sqrt(miss / float64(len(truths))), covered / float64(len(truths))
}

func mustLearn(t *testing.T, data *learn.Dataset, workers int) (*learn.Model, *learn.Assessment) {
	t.Helper()
	model, assessment, err := learn.Learn(t.Context(), data, learn.Options{Seed: 1, Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return model, assessment
}

func TestQuantitiesOfNewRowsAreCloseAndCovered(t *testing.T) {
	for _, rows := range []int{40, 220} {
		y := newToy(1, rows+400)
		model, a := mustLearn(t, y.dataset(rows, learn.Regress), 0)
		if a.Verdict != learn.Helps || a.Score < 0.9 || a.Guessing > 0 {
			t.Errorf("%d rows: %+v", rows, a.Summary)
		}
		if miss, covered := misses(y.predict(t, model, rows, rows+400), y.outcomes[rows:]); miss > 0.4 || math.Abs(covered-learn.Coverage) > 0.08 {
			t.Errorf("%d rows: error %.2f for noise 0.3, coverage %.2f", rows, miss, covered)
		}
		if *a.KernelAlone < 0.8 || a.WithoutKernel > a.Score-0.01 || a.Notes != nil || a.ModelAlone != nil || len(a.Signals) != 1 || a.Signals[0].Share < 0.9 {
			t.Errorf("%d rows: %+v, signals %+v", rows, a.Summary, a.Signals)
		}
		if idle := a.Features[2]; rows > 100 && (idle.ToOutcome > a.Features[0].ToOutcome/5 || idle.ToKernel > 0.02) {
			t.Errorf("an idle feature matters: %+v", a.Features)
		}
	}
}

func TestProbabilitiesAgreeWithLabelsAndAccuracy(t *testing.T) {
	y := newToy(2, 560)
	model, a := mustLearn(t, y.dataset(60, learn.Classify), 0)
	right, confidence := 0.0, 0.0
	for i, p := range y.predict(t, model, 60, 560) {
		if floats.MaxIdx(p.Probabilities) != int(p.Value) || math.Abs(floats.Sum(p.Probabilities)-1) > 1e-12 {
			t.Fatalf("%+v", p)
		}
		confidence += p.Probabilities[int(p.Value)] / 500
		if p.Value == y.class(60+i) {
			right += 1.0 / 500
		}
	}
	if a.Verdict != learn.Helps || *a.AUC < 0.9 || right < 0.85 || math.Abs(confidence-right) > 0.08 {
		t.Errorf("%s, accuracy %.2f, confidence %.2f", a.Verdict, right, confidence)
	}
}

func TestAnswersIgnoreCompanyWorkersAndLevelOrder(t *testing.T) {
	y := newToy(3, 30)
	model, first := mustLearn(t, y.dataset(20, learn.Regress), 1)
	again, second := mustLearn(t, y.dataset(20, learn.Regress), 3)
	want := y.predict(t, model, 20, 30)[5]
	tissue := &y.features[3]
	tissue.Levels, tissue.Values[25] = []string{"bone", tissue.Levels[int(tissue.Values[25])]}, 1
	if got := y.predict(t, again, 25, 26)[0]; !reflect.DeepEqual(got, want) || !reflect.DeepEqual(first, second) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for known := range 20 {
		if y.similarity(25, known) > want.Similar[0].Similarity {
			t.Errorf("row %d is more similar than %+v", known, want.Similar)
		}
	}
}

// A learner that saw the scored rows, or tuned on them, would score well on noise.
func TestNoiseIsNotLearnedAndUnrelatedKernelsDoNotHelp(t *testing.T) {
	helped, noise := 0, 0.0
	for seed := range uint64(10) {
		y := newToy(seed, 20)
		y.responses = newToy(seed+100, 20).responses
		if _, a := mustLearn(t, y.dataset(20, learn.Classify), 0); a.Verdict == learn.Helps {
			helped++
		}
		y.outcomes = newToy(seed+200, 20).outcomes
		_, a := mustLearn(t, y.dataset(20, learn.Regress), 0)
		noise += a.Score / 10
	}
	if helped > 1 || noise > 0 {
		t.Errorf("helped %d times in 10; R² on noise %.2f", helped, noise)
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	y := newToy(4, 20)
	_, want := mustLearn(t, y.dataset(20, learn.Regress), 0)
	data := y.dataset(20, learn.Regress)
	floats.Scale(0x1p900, data.Outcomes.Values)
	floats.Scale(0x1p-900, data.Features[0].Values)
	for _, row := range data.Kernel.(learn.Dense) {
		floats.Scale(0x1p-40, row)
	}
	if _, got := mustLearn(t, data, 0); math.Abs(got.Score-want.Score) > 1e-6 {
		t.Errorf("score %v, want %v", got.Score, want.Score)
	}
}

func TestAwkwardDataGiveFiniteAnswers(t *testing.T) {
	kernel := func(entry func(i, j int) float64) func(*learn.Dataset) {
		return func(d *learn.Dataset) {
			for i, row := range d.Kernel.(learn.Dense) {
				for j := range row {
					row[j] = entry(i, j)
				}
			}
		}
	}
	responses := func(value func(trial, row int) float64) func(*learn.Dataset) {
		return func(d *learn.Dataset) {
			d.Responses = &learn.Responses{Trials: 20, Read: func(trial int) (t learn.Trial, _ error) {
				for row := range 8 {
					t.Predicted = append(t.Predicted, value(trial, row))
				}
				return t, nil
			}}
		}
	}
	for name, spoil := range map[string]func(*learn.Dataset){
		"constant kernel":   kernel(func(int, int) float64 { return 1 }),
		"identity kernel":   kernel(func(i, j int) float64 { return 1 - min(math.Abs(float64(i-j)), 1) }),
		"indefinite kernel": kernel(func(i, j int) float64 { return math.Sin(float64(i * j)) }),
		"no comparisons":    kernel(func(int, int) float64 { return math.NaN() }),
		"no responses":      func(d *learn.Dataset) { d.Responses = nil },
		"only features":     func(d *learn.Dataset) { d.Responses, d.Kernel = nil, nil },
		"only a kernel":     func(d *learn.Dataset) { d.Responses, d.Features = nil, nil },
		"reads nothing":     func(d *learn.Dataset) { d.Read, d.Features = []frame.Column{}, nil },
		"two groups":        func(d *learn.Dataset) { d.Groups.Of = append(make([]int, 7), 1) },
		"one group":         func(d *learn.Dataset) { d.Groups.Of = make([]int, 8) },
		"all at a limit":    func(d *learn.Dataset) { d.Outcomes.Limits = slices.Repeat([]learn.Limit{learn.Below}, 8) },
		"no event seen": func(d *learn.Dataset) {
			d.Outcomes.Limits, d.Outcomes.Event = slices.Repeat([]learn.Limit{learn.Above}, 8), "died"
		},
		"alike responses":  responses(func(int, int) float64 { return 1 }),
		"failed runs":      responses(func(trial, row int) float64 { return math.Sqrt(float64(row*trial - 5)) }),
		"huge responses":   responses(func(trial, row int) float64 { return math.Pow(-10, float64(row*(trial+20))) }),
		"no features":      func(d *learn.Dataset) { d.Features = nil },
		"constant feature": func(d *learn.Dataset) { d.Features = d.Features[:1]; clear(d.Features[0].Values) },
		"empty feature":    func(d *learn.Dataset) { floats.AddConst(math.NaN(), d.Features[0].Values) },
		"gaps":             func(d *learn.Dataset) { d.Features[0].Values[1], d.Features[3].Values[2] = math.NaN(), math.NaN() },
		"fewest outcomes":  func(d *learn.Dataset) { floats.AddConst(math.NaN(), d.Outcomes.Values[learn.LeastRows:]) },
		"one odd outcome":  func(d *learn.Dataset) { clear(d.Outcomes.Values); d.Outcomes.Values[0] = 1 },
	} {
		for _, task := range []learn.TaskName{learn.Classify, learn.Regress} {
			t.Run(name+" "+string(task), func(t *testing.T) {
				data := newToy(5, 8).dataset(8, task)
				spoil(data)
				model, a := mustLearn(t, data, 0)
				_, err := learn.Encode(model, a) // which takes no NaN
				if all := fmt.Sprint(mustPredict(t, model, data.Select([]int{0, 1, 2, 7}))); err != nil || strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
					t.Error(err, all)
				}
			})
		}
	}
}

func TestChosenRowsCoverTheGroupsThatLackLabels(t *testing.T) {
	y := newToy(6, 60)
	for i, tissue := range y.features[3].Values {
		y.responses[i] = 3 * tissue
	}
	space, err := learn.NewSpace(t.Context(), y.dataset(60, learn.Regress), 0)
	if err != nil {
		t.Fatal(err)
	}
	pool := slices.DeleteFunc(rand.Perm(60), func(row int) bool { return row == 0 })
	slices.Sort(pool)
	seen := map[float64]bool{y.responses[0]: true}
	for _, row := range space.Choose(pool, []int{0}, 2, 0) {
		seen[y.responses[row]] = true
	}
	if all := slices.Sorted(slices.Values(space.Choose(pool, nil, 100, 0))); len(seen) != 3 || !slices.Equal(all, pool) {
		t.Errorf("groups covered: %v; asked for all, got %v", seen, all)
	}
}

func TestProgressAddsUpAndCancellingStopsTheFits(t *testing.T) {
	data := newToy(5, 30).dataset(30, learn.Regress)
	for _, cancels := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		left, fits := 0, 0
		_, _, err := learn.Learn(ctx, data, learn.Options{Workers: 1, Progress: func(_ string, units int) (func(int), func()) {
			left += units
			return func(done int) {
				left, fits = left-done, fits+1
				if cancels {
					cancel()
				}
			}, func() {}
		}})
		cancel()
		if errors.Is(err, context.Canceled) != cancels || cancels != (fits == 1) || cancels == (left == 0) {
			t.Errorf("cancelled: %v; %d fits, %d units left, and the error %v", cancels, fits, left, err)
		}
	}
}
