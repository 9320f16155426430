package forest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// problem has two columns that matter, a categorical one of seven levels that does too, and noise.
func problem(n, classes int, seed uint64) (rows [][]float64, outcomes []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range n {
		row := []float64{random.Float64(), random.Float64(), float64(random.IntN(7)), random.Float64(), float64(random.IntN(2))}
		y := (row[0] + row[1] + float64(int(row[2])%2)) / 3
		if classes > 0 {
			y = math.Floor(y * float64(classes))
		}
		rows, outcomes = append(rows, row), append(outcomes, y)
	}
	return rows, outcomes
}

var categorical = []bool{false, false, true, false, false}

func fit(t testing.TB, rows [][]float64, marks []bool, outcomes []float64, options Options) *Forest {
	t.Helper()
	table, err := NewTable(rows, marks)
	if err != nil {
		t.Fatal(err)
	}
	forest, err := Fit(t.Context(), table, outcomes, options)
	if err != nil {
		t.Fatal(err)
	}
	return forest
}

// indicators gives an outcome in the form of a prediction.
func indicators(y float64, classes int) []float64 {
	if classes == 0 {
		return []float64{y}
	}
	want := make([]float64, classes)
	want[int(y)] = 1
	return want
}

func meanSquaredError(predicted [][]float64, outcomes []float64, classes int) (sum float64) {
	for i, y := range outcomes {
		for k, want := range indicators(y, classes) {
			sum += (predicted[i][k] - want) * (predicted[i][k] - want)
		}
	}
	return sum / float64(len(outcomes))
}

// errorOfSplit is the squared error left by parting a bootstrap sample.
func errorOfSplit(rows [][]float64, outcomes []float64, copies []uint64, classes int, goesLeft func([]float64) bool) (left float64) {
	for _, side := range []bool{true, false} {
		sums, count := make([]float64, max(classes, 1)), 0.0
		for i, row := range rows {
			weight := float64(copies[i])
			if goesLeft(row) == side {
				count += weight
				for k, y := range indicators(outcomes[i], classes) {
					sums[k] += weight * y
					left += weight * y * y
				}
			}
		}
		for _, sum := range sums {
			left -= sum * sum / max(count, 1)
		}
	}
	return left
}

func TestFirstSplitIsTheBestOfAll(t *testing.T) {
	for _, classes := range []int{0, 2, 3, 4, 7} {
		for seed := range uint64(8) {
			rows, outcomes := problem(20+15*int(seed), classes, seed)
			marks := []bool{false, false, classes <= 2, false, false} // only then is the subset search exact
			tree := fit(t, rows, marks, outcomes, Options{Classes: classes, Trees: 1, MaxSplits: 1, Seed: seed}).Trees[0]
			copies, random := make([]uint64, len(rows)), newStream(seed, 0)
			random.bootstrap(copies, len(rows))
			left := func(goesLeft func([]float64) bool) float64 {
				return errorOfSplit(rows, outcomes, copies, classes, goesLeft)
			}
			want := math.Inf(1)
			for _, pivot := range rows {
				for j := range pivot {
					want = min(want, left(func(row []float64) bool { return row[j] <= pivot[j] }))
				}
			}
			for subset := 0; subset < 128 && marks[2]; subset++ {
				want = min(want, left(func(row []float64) bool { return subset>>int(row[2])&1 == 1 }))
			}
			if got := left(func(row []float64) bool { return tree.descend(0, row, 1) == 1 }); math.Abs(got-want) > 1e-7 {
				t.Errorf("%d classes, seed %d: the split leaves %v, and the best leaves %v", classes, seed, got, want)
			}
		}
	}
}

func TestOutOfBagErrorIsTheErrorOnNewRows(t *testing.T) {
	for classes, ceiling := range map[int]float64{0: 0.001, 3: 0.1, 6: 0.2} {
		rows, outcomes := problem(1000, classes, 1)
		fresh, truth := problem(1000, classes, 2)
		forest := fit(t, rows, categorical, outcomes, Options{Classes: classes, Tries: 3, Draws: 800})
		outOfBag, held := meanSquaredError(forest.OutOfBag(rows), outcomes, classes), meanSquaredError(forest.Predict(fresh), truth, classes)
		if held > ceiling || math.Abs(outOfBag/held-1) > 0.3 {
			t.Errorf("%d classes: error %v out of bag and %v on new rows", classes, outOfBag, held)
		}
	}
}

func TestCappedWalkEqualsCappedGrowth(t *testing.T) {
	rows, outcomes := problem(120, 3, 1)
	caps := []int{1, 2, 5, 12, 100}
	walked := fit(t, rows, categorical, outcomes, Options{Classes: 3, Tries: 2, Trees: 10}).PredictCapped(rows, caps)
	for c, splits := range caps {
		grown := fit(t, rows, categorical, outcomes, Options{Classes: 3, Tries: 2, Trees: 10, MaxSplits: splits})
		for i, want := range grown.Predict(rows) {
			if math.Abs(walked[c][i][0]-want[0]) > 1e-12 || len(grown.Trees[0].Nodes) > 2*splits+1 {
				t.Fatalf("cap %d, row %d: %v, want %v", splits, i, walked[c][i], want)
			}
		}
	}
}

func TestLeavesHoldMinLeaf(t *testing.T) {
	rows, outcomes := problem(200, 0, 1)
	tree := fit(t, rows, categorical, outcomes, Options{Trees: 1, MinLeaf: 5}).Trees[0]
	copies, random := make([]uint64, len(rows)), newStream(0, 0)
	random.bootstrap(copies, len(rows))
	sizes := map[int]uint64{}
	for i, row := range rows {
		sizes[tree.descend(0, row, math.MaxInt32)] += copies[i]
	}
	for leaf, size := range sizes {
		if size < 5 && tree.Nodes[leaf].Left == 0 || len(sizes) < 20 {
			t.Errorf("leaf %d of %d holds %d rows", leaf, len(sizes), size)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	rows, outcomes := problem(6000, 0, 1) // more distinct values than bins
	one := fit(t, rows, categorical, outcomes, Options{Trees: 5, Tries: 2, Workers: 1})
	if !reflect.DeepEqual(one, fit(t, rows, categorical, outcomes, Options{Trees: 5, Tries: 2, Workers: 3})) {
		t.Error("three workers grew another forest")
	}
}

func TestKeepingTheOrderChangesNothing(t *testing.T) {
	for _, classes := range []int{0, 3} {
		rows, outcomes := problem(6000, classes, 1)
		table, err := NewTable(rows, categorical)
		if err != nil {
			t.Fatal(err)
		}
		options := Options{Classes: classes, Tries: 2, MinLeaf: 2}
		options.setDefaults(len(categorical))
		g := newGrower(table, newTarget(outcomes, classes), options)
		if g.ordered == nil {
			t.Fatal("the order is not kept")
		}
		inOrder := g.grow(0)
		g.ordered = nil
		if !reflect.DeepEqual(inOrder, g.grow(0)) {
			t.Errorf("%d classes: ranking each node's rows grew another tree", classes)
		}
	}
}

func TestScreeningChangesNothing(t *testing.T) {
	const columns = 40
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 12 {
		classes, levels := 2*(round%2), []int{2, 10, 1000}[round%3]
		rows, outcomes := make([][]float64, 300), make([]float64, 300)
		for i := range rows {
			for range columns {
				rows[i] = append(rows[i], float64(random.IntN(levels)))
			}
			outcomes[i] = random.ExpFloat64()
			if classes > 0 {
				outcomes[i] = float64(random.IntN(classes))
			}
		}
		table, err := NewTable(rows, nil)
		if err != nil {
			t.Fatal(err)
		}
		options := Options{Classes: classes, MinLeaf: 1 + round/6*4}
		options.setDefaults(columns)
		g := newGrower(table, newTarget(outcomes, classes), options)
		if g.screen == nil {
			t.Fatal("the columns are not screened")
		}
		screened := g.grow(round)
		g.screen = nil
		if !reflect.DeepEqual(screened, g.grow(round)) {
			t.Errorf("%d classes and %d levels: trying every column grew another tree", classes, levels)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for want, c := range map[string]struct {
		rows     [][]float64
		outcomes []float64
	}{
		"no rows":                {},
		"row 2 has 2 columns":    {[][]float64{{1}, {1, 2}}, []float64{0, 1}},
		"row 2, column 1 is NaN": {[][]float64{{1}, {math.NaN()}}, []float64{0, 1}},
		"1 outcomes for 2 rows":  {[][]float64{{1}, {2}}, []float64{0}},
		"not one of 2 classes":   {[][]float64{{1}, {2}}, []float64{0, 2}},
	} {
		table, err := NewTable(c.rows, nil)
		if err == nil {
			_, err = Fit(t.Context(), table, c.outcomes, Options{Classes: 2})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	doses := [][]float64{{1}, {2}, {3}, {4}, {11}, {12}, {13}, {14}}
	responds := []float64{0, 0, 0, 0, 1, 1, 1, 1}
	table, _ := NewTable(doses, nil)
	forest, _ := Fit(context.Background(), table, responds, Options{Classes: 2})
	fmt.Printf("%.1f\n", forest.Predict([][]float64{{2.5}, {20}}))
	// Output: [[1.0 0.0] [0.0 1.0]]
}
