package compare_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/compare"
)

// Rows with a high x would last longest, but most of them left the study early. Taken for events, they would seem to fare worst.
func TestTimesWithNoEventAreNotTakenForEvents(t *testing.T) {
	const rows = 160
	random, x := rand.New(rand.NewPCG(1, 1)), frame.Column{Name: "x"}
	data := &learn.Dataset{IDs: make([]string, rows), Outcomes: learn.Outcomes{Task: learn.Regress, Event: "died"}}
	for range rows {
		value := random.Float64()
		time, limit := math.Exp(3*value+0.2*random.NormFloat64()), learn.Exact
		if value > 0.5 && random.Float64() < 0.85 {
			time, limit = 0.2+random.Float64(), learn.Above
		}
		x.Values, data.Outcomes.Values, data.Outcomes.Limits = append(x.Values, value), append(data.Outcomes.Values, time), append(data.Outcomes.Limits, limit)
	}
	data.Features = []frame.Column{x}
	for algorithm, score := range meanScores(t, data, "linear-svm", "rf") {
		if score < 0.83 {
			t.Errorf("%s has a concordance of %.3f", algorithm, score)
		}
	}
}

func TestValuesBelowALimitAreNotTakenForTheLimit(t *testing.T) {
	const rows = 160
	random, x := rand.New(rand.NewPCG(2, 2)), frame.Column{Name: "x"}
	data := &learn.Dataset{IDs: make([]string, rows), Outcomes: learn.Outcomes{Task: learn.Regress}}
	for range rows {
		value, limit := 5+random.NormFloat64(), learn.Exact
		x.Values = append(x.Values, value)
		if value < 5 {
			value, limit = 5, learn.Below
		}
		data.Outcomes.Values, data.Outcomes.Limits = append(data.Outcomes.Values, value), append(data.Outcomes.Limits, limit)
	}
	data.Features = []frame.Column{x}
	if score := meanScores(t, data, "linear-svm")["linear-svm"]; score < 0.93 {
		t.Errorf("a line scores %.3f", score)
	}
}

func meanScores(t *testing.T, data *learn.Dataset, algorithms ...string) map[string]float64 {
	t.Helper()
	scores, err := compare.Run(t.Context(), data, compare.Options{Algorithms: algorithms, Shares: []float64{1}, Repetitions: 3, Trees: 20})
	if err != nil {
		t.Fatal(err)
	}
	means := map[string]float64{}
	for _, curve := range compare.Curves(scores) {
		means[curve.Algorithm] = curve.Points[0].Mean()
	}
	t.Log(means)
	return means
}
