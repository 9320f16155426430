package ode

import (
	"fmt"
	"math"
	"testing"
)

// State i of a chain is Poisson's e^−t·tⁱ/i!.
func TestTheFarEndOfAChainIsRightOrNothing(t *testing.T) {
	const length = 120
	statements, names := []string{"x0 = 1 : -x0"}, []string{"x0"}
	for i := 1; i < length; i++ {
		statements, names = append(statements, fmt.Sprintf("x%d = 0 : x%d - x%[1]d", i, i-1)), append(names, fmt.Sprint("x", i))
	}
	s, times := newSketch(t, 10, statements...), []float64{0.1, 10}
	exact := func(i int, time float64) float64 {
		return math.Exp(-time) * math.Pow(time, float64(i)) / math.Gamma(float64(i+1))
	}
	all := s.run(Outputs{Curves: s.nodes(names...), Times: times}, Options{})
	for at, got := range all.Curves {
		i, time := at/len(times), times[at%len(times)]
		want := exact(i, time)
		if i >= remoteDepth && want < 0.05*traceShare || got == 0 && i >= remoteDepth && want < traceShare {
			want = 0
		}
		if !(math.Abs(got-want) <= 5e-3*want) {
			t.Errorf("x%d(%g) is %g, not %g", i, time, got, want)
		}
	}
	alone := s.run(Outputs{Curves: s.nodes("x80"), Times: times[1:]}, Options{})
	expectClose(t, "a remote state alone", []float64{alone.Curves[0] / exact(80, 10)}, []float64{1}, 5e-3)
}
