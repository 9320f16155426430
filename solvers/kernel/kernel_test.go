package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simkern/simkern/solvers/reftest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func prepareAll(s Similarity, trials []Trial) (group []*Prepared) {
	for _, trial := range trials {
		group = append(group, must(Prepare(s, trial)))
	}
	return group
}

// build returns the rows of the lower triangle.
func build(s Similarity, trials []Trial) (rows [][]float64, err error) {
	n := trials[0].Samples()
	sums, counts := NewSums(Triangle(n), len(trials)), NewCounts(n, len(trials))
	for r, trial := range trials {
		for sample := range n {
			if !trial.Usable(sample) {
				counts.Fail(sample, r)
			}
		}
	}
	err = sums.Add(context.Background(), 2, prepareAll(s, trials))
	for i := 0; i < n && err == nil; i++ {
		rows = append(rows, make([]float64, i+1))
		counts.Means(rows[i], i, sums.Row(i))
	}
	return rows, err
}

func check(t *testing.T, what string, got [][]float64, want func(i, j int) float64) {
	t.Helper()
	for i, row := range got {
		for j, value := range row {
			if expected := want(i, j); !(math.Abs(value-expected) <= 1e-12*max(1, math.Abs(expected))) {
				t.Fatalf("%s: K(%d, %d) = %v, want %v", what, i, j, value, expected)
			}
		}
	}
}

func TestWorkedExample(t *testing.T) {
	var example struct {
		Labels   [][]float64     `json:"labels[trial][sample]"`
		Match    [][]float64     `json:"match_keep_all_trials"`
		Curves   [][][][]float64 `json:"curves[trial][sample][time][entity]"`
		Weights  []float64       `json:"weights[entity]"`
		Eq1, Eq2 [][]float64
	}
	if err := json.Unmarshal(reftest.Read(t, "simkern/kernel/example.json"), &example); err != nil {
		t.Fatal(err)
	}
	var labelled, curved []Trial
	for _, labels := range example.Labels {
		trial := Trial{Width: 1, Responses: labels}
		for _, label := range labels {
			trial.Failed = append(trial.Failed, label == -1)
		}
		labelled = append(labelled, trial)
	}
	for _, samples := range example.Curves {
		trial := Trial{Width: 6}
		for _, times := range samples {
			for e := range 3 {
				trial.Responses = append(trial.Responses, times[0][e], times[1][e])
			}
		}
		curved = append(curved, trial)
	}
	check(t, "match", must(build(Match{}, labelled)), func(i, j int) float64 { return example.Match[i][j] })
	check(t, "eq. 1", must(build(must(NewTrajectory(3, 2, nil, nil)), curved)), func(i, j int) float64 { return example.Eq1[i][j] })
	check(t, "eq. 2", must(build(must(NewTrajectory(3, 2, nil, example.Weights)), curved)), func(i, j int) float64 { return example.Eq2[i][j] })
}

// randomTrials have flat curves, negative levels and, after the first, failures.
func randomTrials(count, samples, entities, times int, unit float64) (trials []Trial) {
	random := rand.New(rand.NewPCG(uint64(samples), uint64(times)))
	for r := range count {
		trial := Trial{Width: entities * times, Failed: make([]bool, samples)}
		for sample := range samples {
			trial.Failed[sample] = r > 0 && random.IntN(10) == 0
			for range entities {
				size := []float64{0, 1, 1e-3, 1e-10, 0.5}[random.IntN(5)]
				if trial.Failed[sample] {
					size = math.NaN()
				}
				for range times {
					trial.Responses = append(trial.Responses, size*(random.Float64()-0.2)*unit)
				}
			}
		}
		trials = append(trials, trial)
	}
	return trials
}

func mean(trials []Trial, z func(a, b []float64) float64) func(i, j int) float64 {
	return func(i, j int) float64 {
		sum, count := 0.0, 0.0
		for _, trial := range trials {
			if trial.Usable(i) && trial.Usable(j) {
				sum, count = sum+z(trial.Response(i), trial.Response(j)), count+1
			}
		}
		return sum / count
	}
}

func TestTrajectoryFollowsItsFormulaInAnyUnits(t *testing.T) {
	weights := []float64{1, 0.3, 0}
	for _, times := range []int{1, 10, 16, 37} {
		for _, unit := range []float64{1, 1e-12, 1e-300, 1e308} {
			scales := []float64{unit, 0, unit}
			trials := randomTrials(3, 101, 3, times, unit)
			got := must(build(must(NewTrajectory(3, times, scales, weights)), trials))
			check(t, fmt.Sprint(times, " times in units of ", unit), got, mean(trials, func(a, b []float64) float64 {
				z := 1.0
				for e, weight := range weights {
					peak := 1e-8 * scales[e]
					for k := e * times; k < (e+1)*times; k++ {
						peak = max(peak, math.Abs(a[k]), math.Abs(b[k]))
					}
					for k := e * times; k < (e+1)*times && peak > 0; k++ {
						gap := a[k]/peak - b[k]/peak
						z -= weight * gap * gap / float64(len(a))
					}
				}
				return z
			}))
		}
	}
}

func TestMatchCountsEqualResponses(t *testing.T) {
	trials := randomTrials(150, 70, 1, 2, 1)
	for r, trial := range trials {
		for i, value := range trial.Responses {
			trial.Responses[i] = math.Trunc(value * float64(r%20))
		}
		if r%3 == 0 {
			trials[r] = Trial{Width: 2, Responses: make([]float64, 140)}
		}
	}
	equal := func(a, b []float64) float64 {
		if slices.Equal(a, b) {
			return 1
		}
		return 0
	}
	check(t, "match", must(build(Match{}, trials)), mean(trials, equal))
	for j, z := range must(must(Prepare(Match{}, trials[0])).Among(t.Context(), []int{0, 1, 5}))[2][:2] {
		if z != equal(trials[0].Response(5), trials[0].Response(j)) {
			t.Errorf("z(5, %d) = %v", j, z)
		}
	}
}

func TestSumsDoNotDependOnHowTheWorkIsDivided(t *testing.T) {
	const n = stripRows + 75
	trials := randomTrials(3, n, 2, 3, 1)
	for _, s := range []Similarity{must(NewTrajectory(2, 3, nil, nil)), Match{}} {
		group := prepareAll(s, trials)
		whole, advanced := NewSums(Triangle(n), 3), 0
		whole.Advance = func(pairs int) { advanced += pairs }
		if err := whole.Add(t.Context(), 1, group); err != nil || advanced != 3*whole.Len() {
			t.Fatal(err, advanced)
		}
		for _, region := range []Region{{0, 7, n}, {7, n, n}, {n - 40, n, n - 40}, {5, 200, 90}} {
			part := NewSums(region, 3)
			if err := errors.Join(part.Add(t.Context(), 3, group[1:]), part.Add(t.Context(), 2, group[:1])); err != nil {
				t.Fatal(err)
			}
			for i := region.First; i < region.End; i++ {
				if !slices.Equal(part.Row(i), whole.Row(i)[:min(i+1, region.Columns)]) {
					t.Fatalf("%T: row %d of %v differs", s, i, region)
				}
			}
		}
	}
}

func TestAPairDependsOnItsResponsesAlone(t *testing.T) {
	const n = 80
	s := must(NewTrajectory(3, 20, nil, []float64{1, 0.7, 0.1}))
	trial := randomTrials(1, n, 3, 20, 1)[0]
	forward := must(build(s, []Trial{trial}))
	// The same samples backward, and then one so tiny that all are rescaled.
	other := Trial{Width: trial.Width}
	for i := range n {
		other.Responses = append(other.Responses, trial.Response(n-1-i)...)
	}
	backward := must(build(s, []Trial{other}))
	other.Responses = append(other.Responses, slices.Repeat([]float64{1e-290}, trial.Width)...)
	rescaled := must(build(s, []Trial{other}))
	prepared := must(Prepare(s, trial))
	for i, row := range forward {
		for j, z := range row {
			alone := must(prepared.Among(t.Context(), []int{i, j}))[1][0]
			if z != backward[n-1-j][n-1-i] || z != rescaled[n-1-j][n-1-i] || z != alone {
				t.Fatalf("z(%d, %d) = %v, %v, %v and %v", i, j, z, backward[n-1-j][n-1-i], rescaled[n-1-j][n-1-i], alone)
			}
		}
	}
}

// product is a similarity of any size, which leaves rubbish wherever it may.
type product Trial

func (product) Prepare(trial Trial) (Comparison, error) { return product(trial), nil }

func (p product) Among([]int) Comparison { return nil }

func (p product) Compare(tile *Tile) error {
	for tile.Next() {
		for at := range tile.Z {
			r, c := at/TileColumns, at%TileColumns
			tile.Z[at] = math.NaN()
			if r < tile.Rows && c < tile.Columns && tile.Column+c <= tile.Row+r {
				tile.Z[at] = p.Responses[tile.Row+r] * p.Responses[tile.Column+c]
			}
		}
	}
	return nil
}

func TestOtherSimilaritiesMayBeLargeButMustFit(t *testing.T) {
	trials := randomTrials(4, 90, 1, 1, 1000)
	check(t, "product", must(build(product{}, trials)), mean(trials, func(a, b []float64) float64 { return a[0] * b[0] }))
	for _, bad := range []float64{2000, math.Inf(1), math.NaN()} {
		_, err := build(product{}, slices.Repeat([]Trial{{Width: 1, Responses: []float64{1, bad}}}, 4))
		if refusal, ok := errors.AsType[*RangeError](err); !ok || refusal.I != 1 {
			t.Errorf("a response of %v gave %v", bad, err)
		}
	}
}

func TestAPairWithNoTrialHasNoSimilarity(t *testing.T) {
	rows, err := build(Match{}, []Trial{
		{1, []float64{0, 0, 0}, []bool{true, false, false}},
		{1, []float64{0, 0, 0}, []bool{false, false, true}},
	})
	if err != nil || fmt.Sprint(rows[2]) != "[NaN 1 1]" {
		t.Error(rows, err)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, weights := range [][]float64{{1}, {1, 2}, {1, math.NaN()}} {
		if _, err := NewTrajectory(2, 1, nil, weights); err == nil {
			t.Errorf("weights %v were taken", weights)
		}
	}
	for _, trial := range []Trial{{}, {Width: 1, Responses: []float64{1}}, {Width: 2, Responses: []float64{1, math.NaN()}}} {
		if _, err := Prepare(must(NewTrajectory(2, 1, nil, nil)), trial); err == nil {
			t.Errorf("%v was taken", trial)
		}
	}
}

func BenchmarkTrajectory(b *testing.B) {
	for _, shape := range [][3]int{{1000, 29, 10}, {1000, 3, 10}, {2000, 100, 1}, {500, 5, 500}} {
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			n, s := shape[0], must(NewTrajectory(shape[1], shape[2], nil, nil))
			trials := slices.Repeat(randomTrials(1, n, shape[1], shape[2], 1), 20)
			sums := NewSums(Triangle(n), len(trials))
			for b.Loop() {
				if err := sums.Add(b.Context(), 1, prepareAll(s, trials)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*len(trials)*sums.Len()*trials[0].Width)/b.Elapsed().Seconds()/1e9, "Gvalues/s")
		})
	}
}
