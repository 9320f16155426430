package simkern_test

import (
	"os"
	"reflect"
	"testing"

	"github.com/simkern/simkern/host/simkern"
)

func TestExploringGivesTheScoresOfARunAndWritesNothing(t *testing.T) {
	inEmptyFolder(t)
	request := simkern.SimulateRequest{Study: "s.js", Seed: 3}
	explored, err := simkern.Explore(t.Context(), request, simkern.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	assessment, err := explored.Learn(t.Context(), simkern.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir("."); len(files) != 1 {
		t.Errorf("the folder now holds %v", files)
	}
	ran, err := simkern.Run(t.Context(), simkern.RunRequest{SimulateRequest: request}, simkern.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(ran.Scores, &assessment.Summary) {
		t.Errorf("a run scores %+v, and an exploration %+v", *ran.Scores, assessment.Summary)
	}
}
