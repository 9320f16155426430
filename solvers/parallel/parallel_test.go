package parallel

import (
	"fmt"
	"slices"
	"testing"
)

func TestForRunsEachJobOnce(t *testing.T) {
	counts := make([]int, 1000)
	err := For(t.Context(), 4, len(counts), func(_, job int) error { counts[job]++; return nil })
	if err != nil || slices.Min(counts) != 1 || slices.Max(counts) != 1 {
		t.Fatalf("counts range from %d to %d, error %v", slices.Min(counts), slices.Max(counts), err)
	}
}

func TestForReturnsTheLowestJobsError(t *testing.T) {
	for range 100 {
		err := For(t.Context(), 4, 50, func(_, job int) error {
			if job >= 7 {
				return fmt.Errorf("job %d", job)
			}
			return nil
		})
		if err == nil || err.Error() != "job 7" {
			t.Fatalf("got %v", err)
		}
	}
}
