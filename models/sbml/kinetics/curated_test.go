package kinetics_test

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
	"github.com/simkern/simkern/solvers/reftest"
)

const curatedTimes = 14 // so that few output times fall on round times, where events jump

// illConditioned are the models whose curves no tolerance can pin down.
var illConditioned = map[string]string{
	"BIOMD0000000393": "PiPic is the difference of two nearly equal states",
	"BIOMD0000000435": "it starts on the ridge between two stable states, and rounding picks the side",
}

// TestCuratedModels takes 600 models of BioModels to time 100. With no outside
// answers, it compares three tolerances, a study's default among them, and the lane solver with the pivoting one.
func TestCuratedModels(t *testing.T) {
	files := reftest.Archive(t, "semantic/biomodels.tar.gz")
	var started, finished atomic.Int64
	t.Run("each", func(t *testing.T) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			id := strings.TrimSuffix(path.Base(name), ".xml")
			t.Run(id, func(t *testing.T) {
				t.Parallel()
				started.Add(1)
				doc, err := sbml.Parse(name, files[name])
				if err != nil {
					t.Fatal(err)
				}
				checkCurated(t, doc, illConditioned[id] == "")
				finished.Add(1)
			})
		}
	})
	t.Logf("%d of %d reach time 100", finished.Load(), started.Load())
	if finished.Load()*100 < 97*started.Load() {
		t.Error("that is under 97%")
	}
}

func checkCurated(t *testing.T, doc *sbml.Model, mustAgree bool) {
	model, err := kinetics.New(doc, 100)
	if err != nil {
		if !slices.ContainsFunc([]string{"the delay function", "fast reactions", "SBML-qual"}, func(feature string) bool { return strings.Contains(err.Error(), feature) }) {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	request := models.Request{Curves: true, TimeCount: curatedTimes, Accuracy: precise}
	want, err := simulate(t, model, request)
	if err != nil {
		t.Skip(err)
	}
	precise, err := model.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	for accuracy, share := range map[models.Accuracy]float64{{}: 1e-2, {RelTol: 1e-7}: 1e-3, {RelTol: 1e-7, Method: "pivoting"}: 1e-3} {
		request.Accuracy = accuracy
		got, err := simulate(t, model, request)
		if err == nil && mustAgree {
			err = agree(got, want, precise.Layout().Scales, share)
		}
		if err != nil {
			t.Errorf("%+v: %v", request.Accuracy, err)
		}
	}
}

// agree allows a share of each curve's peak, floored as in the kernel, and rounding noise from the largest curve.
func agree(got, want, scales []float64, share float64) error {
	peak := func(values []float64) (largest float64) {
		for _, value := range values {
			if math.Abs(value) > largest {
				largest = math.Abs(value)
			}
		}
		return largest
	}
	noise := 1e-12 * peak(want)
	for i := range want {
		curve := want[i-i%curatedTimes:][:curatedTimes]
		if math.Abs(got[i]-want[i]) > share*max(peak(curve), 1e-8*scales[i/curatedTimes])+noise || math.IsNaN(got[i]) != math.IsNaN(want[i]) {
			return fmt.Errorf("curve %d at point %d is %g, and %g when precise (peak %g)", i/curatedTimes, i%curatedTimes, got[i], want[i], peak(curve))
		}
	}
	return nil
}
