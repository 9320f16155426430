package kernel

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// The peaks are 4 and 10, so the squared gaps are 1/16 and 1/4, then 1/4 and 0. The third
// entity is noise, far below 1e-8 of its scale.
func TestEquationsOneAndTwoByHand(t *testing.T) {
	trial := Trial{Width: 6, Responses: []float64{1, 4, 5, 10, 0, 1e-20, 2, 2, 0, 10, 1e-20, 0}}
	for want, weights := range map[float64][]float64{1 - 0.5625/6: nil, 1 - 0.40625/6: {0.5, 1, 1}} {
		got := must(build(must(NewTrajectory(3, 2, []float64{1, 1, 1}, weights)), []Trial{trial}))
		check(t, fmt.Sprint("weights ", weights), got, func(i, j int) float64 { return []float64{1, want}[i-j] })
	}
}

func TestMatchFillsATile(t *testing.T) {
	responses := []float64{0, 1, math.Copysign(0, -1), 2, 1}
	tile := Tile{Columns: len(responses), Z: make([]float64, TileRows*TileColumns), end: len(responses)}
	if err := must(Match{}.Prepare(Trial{Width: 1, Responses: responses})).Compare(&tile); err != nil {
		t.Fatal(err)
	}
	for row, want := range [][]float64{{1}, {0, 1}, {1, 0, 1}, {0, 0, 0, 1}, {0, 1, 0, 0, 1}} {
		if got := tile.Z[row*TileColumns:][:row+1]; !slices.Equal(got, want) {
			t.Errorf("row %d is %v, want %v", row, got, want)
		}
	}
}

func TestMessagesCountFromOne(t *testing.T) {
	refusal := func(_ any, err error) string { return fmt.Sprint(err) }
	curves := must(NewTrajectory(2, 1, nil, nil))
	for want, got := range map[string]string{
		"weight 2 is 1.01":                   refusal(NewTrajectory(2, 1, nil, []float64{1, 1.01})),
		"the scale of entity 2 is NaN":       refusal(NewTrajectory(2, 1, []float64{1, math.NaN()}, nil)),
		"entity 2 of sample 1 is not finite": refusal(Prepare(curves, Trial{Width: 2, Responses: []float64{1, math.NaN()}})),
		"samples 1 and 2 is 1e+09":           refusal(build(product{}, []Trial{{Width: 1, Responses: []float64{1, 1e9}}})),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRegionsHoldNoSpareEntry(t *testing.T) {
	for region, want := range map[Region]int{Triangle(4): 10, {2, 4, 4}: 3 + 4, {5, 7, 5}: 5 + 5, {1, 4, 3}: 2 + 3 + 3} {
		if region.Len() != want {
			t.Errorf("%+v has %d entries, want %d", region, region.Len(), want)
		}
	}
}
