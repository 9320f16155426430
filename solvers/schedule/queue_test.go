package schedule

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAQueueIsAStableSort(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var queue Queue[[2]int]
	var plain [][2]int
	for turn := range 2000 {
		if len(plain) == 0 && !math.IsInf(queue.Next(), 1) {
			t.Fatalf("an empty queue has the time %g", queue.Next())
		}
		if len(plain) == 0 || dice.IntN(2) == 0 {
			item := [2]int{dice.IntN(5), turn}
			queue.Add(float64(item[0]), item)
			plain = append(plain, item)
			slices.SortStableFunc(plain, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
		} else if time, item := queue.Next(), queue.Take(); time != float64(plain[0][0]) || item != plain[0] {
			t.Fatalf("took %v at %g from %v", item, time, plain)
		} else {
			plain = plain[1:]
		}
		if all := slices.Collect(queue.All()); !slices.Equal(all, plain) {
			t.Fatalf("the queue has %v, not %v", all, plain)
		}
	}
}
