package reactions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTheLimitsOfANetwork(t *testing.T) {
	stray := Reaction{Text: Text{Source: "-> Z", Products: []Term{{1, "Z"}}}} // which ends the work on a network within the limits
	for size, want := range map[[2]int]string{
		{20_000, 100_000}: `the reaction "-> Z"`,
		{20_001, 1}:       "has 20001 species and 1 reactions, and the limits are 20000 and 100000",
		{1, 100_001}:      "has 1 species and 100001 reactions, and the limits are 20000 and 100000",
	} {
		network := Network{Reactions: slices.Repeat([]Reaction{stray}, size[1])}
		network.States = slices.Grow(network.States, size[0])[:size[0]]
		for i := range network.States {
			network.States[i].Name = fmt.Sprint("X", i)
		}
		if _, err := New(network); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %.200v, want %q", size, err, want)
		}
	}
}
