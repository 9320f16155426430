package network_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations/equationstest"
	"github.com/simkern/simkern/models/network"
)

const twoRoutes = "p min 2 3\nn 1 1\nn 2 -1\na 1 2 0 -1 1\na 1 2 0 -1 1\na 2 1 0 -1 0\n"

func load(t *testing.T, exits ...int) models.Model {
	t.Helper()
	model, err := network.Load("two", []byte(twoRoutes), exits)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestTiedExits(t *testing.T) {
	model := load(t, 2, 1)
	for _, c := range []struct {
		costs []float64
		want  string
	}{
		{[]float64{1, 2}, "exit 2, flows [0 1 0 0], tied false"},
		{[]float64{0.3, 0.3}, "exit 1, flows [0 0 1 0], tied true"},
		{[]float64{1, 1 + 5e-10}, "exit 1, flows [0 0 1 0], tied true"},
		{[]float64{1 + 5e-10, 1}, "exit 1, flows [0 0 1 0], tied true"},
		{[]float64{1, 1 + 2e-9}, "exit 2, flows [0 1 0 0], tied false"},
		{[]float64{1e-12, 2e-12}, "exit 2, flows [0 1 0 0], tied false"},
	} {
		r := equationstest.Run(t, model, models.Request{Fields: true}, []string{"cost.1", "cost.2"}, [][]float64{c.costs}).Results[0]
		if got := fmt.Sprintf("exit %g, flows %v, tied %t", r.Outcome, r.Fields[0], r.Remarks == models.Tied); got != c.want {
			t.Errorf("costs %v: %s, want %s", c.costs, got, c.want)
		}
	}
}

func TestAFailedRunSpoilsNoOther(t *testing.T) {
	results := equationstest.Run(t, load(t), models.Request{Curves: true}, []string{"cost.1"}, [][]float64{{-1}, {math.NaN()}, {2}}).Results
	for i, want := range []string{"unbounded", "the cost of arc 1 is NaN"} {
		if got := fmt.Sprint(results[i].Failure); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if last := results[2]; last.Failure != nil || !slices.Equal(last.Curves, []float64{0, 1, 0}) {
		t.Errorf("got %+v", last)
	}
}
