package progress

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatch(t *testing.T) {
	for name, c := range map[string]struct {
		units int
		// pace is the units done in each second.
		pace []int
		want []string
	}{
		"a short step is not shown": {10, nil, nil},
		"an even pace": {100, []int{25, 25}, []string{
			"sim1 25%, about 3 s left", "sim1 50%, about 2 s left", "sim1 took 2 s"}},
		"stored work does not count as speed": {1000, []int{900, 1}, []string{
			"sim1 90%, about 1 s left", "sim1 90%, about 1 min 40 s left", "sim1 took 2 s"}},
		"hours":    {10001, []int{1}, []string{"sim1 0%, about 2 h 47 min left", "sim1 took 1 s"}},
		"no total": {0, []int{0, 7}, []string{"sim1: still working after 1 s", "sim1: 7 so far, after 2 s", "sim1 took 2 s"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var lines []string
			advance, finish := Watch(time.Second, func(s Status) { lines = append(lines, s.String()) })("sim1", c.units)
			time.Sleep(time.Millisecond)
			for _, units := range c.pace {
				advance(units)
				time.Sleep(time.Second)
			}
			finish()
			finish()
			time.Sleep(time.Minute)
			if !slices.Equal(lines, c.want) {
				t.Errorf("%s: got %q, want %q", name, lines, c.want)
			}
		})
	}
}
