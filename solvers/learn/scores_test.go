package learn

import (
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/random"
)

func TestTheVerdictAgreesWithTheFiguresBesideIt(t *testing.T) {
	for _, c := range []struct {
		score, without, guessing, area, areaWithout, gain, overGuessing, chance float64
		want                                                                    string
	}{
		{0.92, 0.92, 0.92, 0.88, 0.60, 0.16, -0.07, 0.04, "simulation helps: predictions are better"}, // a rare class, ranked well
		{0.90, 0.91, 0.92, 0.85, 0.86, -0.01, -0.06, 0.85, "the difference that it makes could be chance"},
		{0.67, 0.38, 0.50, 0.60, 0.40, 0.22, -0.04, 0.31, "not clearly better than always guessing"},
		{0.48, 0.45, 0.50, 0.44, 0.44, 0.05, -0.14, 0.01, "no better than always guessing"},
		{0.72, 0.77, 0.70, 0.72, 0.60, 0.09, 0.04, 0.01, "the AUC rises from 0.600 to 0.720"},
		{0.72, 0.77, 0.70, 0.80, 0.85, 0.09, 0.04, 0.01, "unclear"},
		{0.80, 0.79, 0.79, 0.45, 0.40, 0.09, 0.04, 0.01, "unclear"},
		{0.80, 0.85, 0.50, 0.95, 0.90, -0.30, 0.40, 0.50, "unclear"},
		{0.80, 0.85, 0.50, 0.85, 0.90, -0.30, 0.40, 0.50, "hurts"},
	} {
		around := func(gain float64) Interval { return Interval{gain, gain - 0.2, gain + 0.2} }
		s := Summary{
			Score: c.score, WithoutKernel: c.without, Guessing: c.guessing, AUC: &c.area, AUCWithoutKernel: &c.areaWithout, AUCByChance: new(0.75),
			Gain: around(c.gain), OverGuessing: around(c.overGuessing), Chance: c.chance,
		}
		if _, words := s.judge(); !strings.Contains(words, c.want) {
			t.Errorf("%+v: %s", c, words)
		}
	}
	lessError := Summary{Score: 0.5, WithoutKernel: 0.6, Gain: Interval{0.1, 0.05, 0.15}, OverGuessing: Interval{0.4, 0.3, 0.5}, Chance: 0.01}
	if verdict, _ := lessError.judge(); verdict != Unclear {
		t.Errorf("with a lower R², the verdict is %s", verdict)
	}
}

func TestConcordanceCountsEveryPair(t *testing.T) {
	random := newRandom(1, 1)
	o, predicted := Outcomes{Event: "died"}, make([]float64, 60)
	for i := range predicted {
		o.Values, o.Limits, predicted[i] = append(o.Values, float64(1+random.IntN(8))), append(o.Limits, Limit(random.IntN(2))), float64(random.IntN(9))
	}
	var right, pairs float64
	for i, early := range o.Values {
		for k, late := range o.Values {
			if o.Limits[i] == Exact && (late > early || late == early && o.Limits[k] == Above) {
				right, pairs = right+indicator(predicted[k] > predicted[i])+indicator(predicted[k] == predicted[i])/2, pairs+1
			}
		}
	}
	if got := NewTask(o).Score(upTo(60), predicted); got != right/pairs {
		t.Errorf("got %v, want %v", got, right/pairs)
	}
}

func TestManySmallClassesAreEachGivenTheirShare(t *testing.T) {
	s, times := Splitter{}, make([]int, 100)
	for row := range 300 {
		s.strata = append(s.strata, row%100)
	}
	for _, share := range []float64{0.1, 0.5} {
		for key := range random.Key(100) {
			drawn, rest := s.Take(upTo(300), share, key)
			if len(drawn) != int(300*share) || len(drawn)+len(rest) != 300 {
				t.Fatalf("a share of %g draws %d rows and leaves %d", share, len(drawn), len(rest))
			}
			for _, row := range drawn {
				times[row%100]++
			}
		}
	}
	if slices.Min(times) < 150 || slices.Max(times) > 210 {
		t.Errorf("classes were drawn from %d to %d times, and 180 is fair", slices.Min(times), slices.Max(times))
	}
}
