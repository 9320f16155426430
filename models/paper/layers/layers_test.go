package layers_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations/equationstest"
	"github.com/simkern/simkern/models/network"
	"github.com/simkern/simkern/models/paper/layers"
	"github.com/simkern/simkern/solvers/reftest"
)

func TestPaperHasTheReferenceArcs(t *testing.T) {
	for _, variant := range []string{"published", "supplement"} {
		want, err := network.Load(variant, reftest.Read(t, "simkern/network/"+variant+".min"), []int{73, 74, 75})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := layers.New(variant); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs from its file", variant)
		}
	}
}

func TestPublishedRows(t *testing.T) {
	_, rows := reftest.Numbers(t, "simkern/network/Sim0GenomesMatrix.csv")
	_, published := reftest.Numbers(t, "simkern/network/Sim0Output.csv")
	_, exitCosts := reftest.Numbers(t, "simkern/network/oracle_exit_costs.csv")
	model, err := layers.New("published")
	if err != nil {
		t.Fatal(err)
	}
	request := models.Request{Fields: true}
	costs := strings.Fields("cost.1 cost.10 cost.20 cost.30 cost.40 cost.50 cost.60 cost.70 cost.78 cost.79 cost.80")
	results, tied, same := equationstest.Run(t, model, request, costs, rows).Results, 0, 0
	for i, result := range results {
		cost, class := result.Fields[1][0], published[0][i]
		optimal := func(exitCost float64) bool { return math.Abs(exitCost-cost) < 1e-9 }
		if !optimal(exitCosts[i][int(class)]) {
			t.Errorf("row %d: the published exit %g is not optimal at cost %g", i+1, class, cost)
		}
		if want := 1 + slices.IndexFunc(exitCosts[i][1:], optimal); result.Outcome != float64(want) || result.Fields[0][72+want] != 1 {
			t.Errorf("row %d: exit %g, want %d", i+1, result.Outcome, want)
		}
		if result.Remarks&models.Tied != 0 {
			tied++
		}
		if result.Outcome == class {
			same++
		}
	}
	if tied != 341 || same != 409 {
		t.Errorf("%d rows tied and %d as published, want 341 and 409", tied, same)
	}
	slices.Reverse(rows)
	backwards := equationstest.Run(t, model, request, costs, rows).Results
	slices.Reverse(backwards)
	if !reflect.DeepEqual(results, backwards) {
		t.Error("the results depend on the order of runs")
	}
}
