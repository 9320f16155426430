package learn_test

import (
	"crypto/sha256"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/reftest"
)

// exactToy is made of whole numbers, and so is itself the same on every processor.
func exactToy(rows int) toy {
	y, random := newToy(1, rows), rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		a, b := random.IntN(64), random.IntN(64)
		y.features[0].Values[row], y.features[1].Values[row] = float64(a), float64(b)
		y.responses[row], y.outcomes[row] = float64(a*b)/4096, float64(512*8+a*b+random.IntN(512))/512
	}
	y.predicts = true
	return y
}

// CI also runs this on ARM, where a product that is added without a conversion changes the digests.
func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	digests := map[string][]float64{}
	keep := func(name string, err error, results ...any) {
		written, encoding := json.Marshal(results)
		if err != nil || encoding != nil {
			t.Fatal(err, encoding)
		}
		sum := sha256.Sum256(written)
		digests[name] = []float64{float64(sum[0]), float64(sum[1]), float64(sum[2]), float64(sum[3])}
	}
	dataset := func(rows int, task learn.TaskName) *learn.Dataset {
		y := exactToy(rows)
		data := y.dataset(rows, task)
		data.Responses.Read = func(trial int) (t learn.Trial, _ error) {
			for _, response := range y.responses {
				t.Curves = append(t.Curves, 0, 1, 0, float64(trial+8)*response)
				t.Predicted = append(t.Predicted, 8+float64(trial)*response) // which is exact, fused or not
			}
			return t, nil
		}
		return data
	}

	few := dataset(12, learn.Regress)
	few.Outcomes.Event, few.Outcomes.Limits = "died", slices.Repeat([]learn.Limit{learn.Exact, learn.Exact, learn.Above}, 4)
	few.Further = []learn.Outcomes{dataset(12, learn.Classify).Outcomes}
	model, assessment := mustLearn(t, few, 0)
	predictions, err := model.Predict(t.Context(), few.Select([]int{0, 1, 2}), 0)
	keep("few rows", err, assessment, predictions)

	many := dataset(340, learn.Regress)
	space, err := learn.NewSpace(t.Context(), many, 0)
	if err != nil {
		t.Fatal(err)
	}
	task, rows := learn.NewTask(many.Outcomes), many.Outcomes.Labelled()
	predicted, err := space.Predict(t.Context(), task, learn.NewSplitter(task, nil), learn.KernelAlone, learn.Fold{Train: rows[:330], Test: rows[330:]}, 1)
	keep("many rows", err, predicted)
	reftest.Pin(t, "bits", 0, digests)
}
