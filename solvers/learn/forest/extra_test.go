package forest

import (
	"math"
	"math/rand/v2"
	"testing"
)

// dealt returns a grower with the columns in turn as its deck, and all rows to train on.
func dealt(columns [][]float32, byOutput [][]float64) *ExtraGrower {
	deck, rows := make([]int, DeckSize), make([]int, len(columns[0]))
	for j := range deck {
		deck[j] = j % len(columns)
	}
	for i := range rows {
		rows[i] = i
	}
	g := NewExtraGrower(NewTargets(byOutput), len(rows), 2, 1)
	g.Deal(columns, deck, rows, rows)
	return g
}

func TestExtraTreesFitTheirRowsAndShrinkToTheMean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	columns, targets := make([][]float32, 3), make([][]float64, 2)
	for row := range 10 {
		columns[0], columns[1], columns[2] = append(columns[0], 7), append(columns[1], random.Float32()), append(columns[2], float32(row%2))
		targets[0], targets[1] = append(targets[0], float64(10*(row%2))), append(targets[1], float64(columns[1][row]))
	}
	g := dealt(columns, targets)
	tree := g.Grow()
	if tree.Nodes[0].Column != 2 {
		t.Errorf("the root cuts column %d", tree.Nodes[0].Column)
	}
	answer := func(row int, shrunk float32) []float64 {
		outputs := append([]float64(nil), g.targets.Usual...)
		tree.AddTo(outputs, []Walk{{Row: int32(row)}}, shrunk, columns)
		return outputs
	}
	for row := range columns[0] {
		if got := answer(row, 0); got[0] != targets[0][row] || math.Abs(got[1]-targets[1][row]) > 1e-6 {
			t.Errorf("row %d: %v, want %v and %v", row, got, targets[0][row], targets[1][row])
		}
	}
	if got := answer(1, 1)[0]; math.Abs(got-7.5) > 1e-5 {
		t.Errorf("half of the step from 5 to 10 gives %v", got)
	}
}

func TestContestsFindTheBestCutWithTheSameBitsInVectorCode(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		rows := 2 + random.IntN(30)
		columns, targets := make([][]float32, 1+random.IntN(40)), make([][]float64, 1+random.IntN(5))
		for j := range columns {
			levels := []int{1, 2, 1000}[random.IntN(3)]
			for range rows {
				columns[j] = append(columns[j], float32(random.IntN(levels))*float32(math.Copysign(0.1, random.NormFloat64())))
			}
		}
		for k := range targets {
			for row := range rows {
				targets[k] = append(targets[k], float64(oneIf(row < 2 || random.IntN(3) == 0))*random.NormFloat64())
			}
		}
		g := dealt(columns, targets)
		g.leastSplit = rows // the contest is left as the root had it, but for its counts
		g.Grow()
		c := g.contest
		c.rows, c.departures, g.departures, g.tree.Means = g.trainRows, g.trainDepartures, g.trainDepartures, nil
		g.addMeans(g.parts[0])
		c.counts, c.means = g.contest.counts, g.tree.Means
		plain := c
		best, want := c.run(), plain.runPlain()
		if best != want || c.cuts != plain.cuts {
			t.Fatalf("vector code takes %d of %v, and plain code %d of %v", best, c.cuts, want, plain.cuts)
		}
		squaredError := func(try int) (squares float64) {
			for _, values := range targets {
				var sums, counts [2]float64
				for row, value := range values {
					side := oneIf(g.table[row][c.first+try] <= c.cuts[try])
					sums[side], counts[side], squares = sums[side]+value, counts[side]+1, squares+value*value
				}
				squares -= sums[0]*sums[0]/max(counts[0], 1) + sums[1]*sums[1]/max(counts[1], 1)
			}
			return squares
		}
		for try := range tries {
			if squaredError(try) < squaredError(max(best, 0))-1e-4 {
				t.Fatalf("try %d leaves %v, and the best, %d, leaves %v", try, squaredError(try), best, squaredError(max(best, 0)))
			}
		}
	}
}
