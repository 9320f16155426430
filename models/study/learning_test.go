package study

import (
	"fmt"
	"testing"

	"github.com/simkern/simkern/models"
)

func TestLearnersSeeFailuresAsNaNAndThePredictionOnce(t *testing.T) {
	responses, store := NewResponses(2), &Memory{}
	if err := responses.Reshape(models.Shape{HasOutcome: true, Predicts: true, Entities: []string{"drug", predicted}, Times: []float64{0, 1}}); err != nil {
		t.Fatal(err)
	}
	responses.record(0, models.Outcome{Number: 7}, []float64{1, 2, 7, 7})
	responses.fail(1, fmt.Errorf("it broke"))
	keys := []uint64{10, 11}
	if err := store.Add(3, keys, responses); err != nil {
		t.Fatal(err)
	}
	seen := NewRuns(store, []string{"a", "b"}, keys).ForLearning([]int{3})
	trial, err := seen.Read(0)
	if got := fmt.Sprint(seen.Entities, trial.Curves, trial.Predicted, trial.Outcomes.Values); err != nil || got != "[drug] [1 2 NaN NaN] [7 NaN] []" {
		t.Errorf("%s, %v", got, err)
	}
}

func TestPredictedClassesStayClasses(t *testing.T) {
	responses := NewResponses(3)
	if err := responses.Reshape(models.Shape{HasOutcome: true, Predicts: true}); err != nil {
		t.Fatal(err)
	}
	for run, class := range []string{"yes", "no", "yes"} {
		responses.record(run, models.Outcome{Text: class}, nil)
	}
	if trial := responses.forLearning(0); trial.Predicted != nil || trial.Outcomes.Text(1) != "no" {
		t.Errorf("a learner sees %+v", trial)
	}
	_, measure, err := Similarity{}.fit(responses.Shape, Observer{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := measure.Prepare(responses); err != nil {
		t.Errorf("the default similarity fails: %v", err)
	}
}
