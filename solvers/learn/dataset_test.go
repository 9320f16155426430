package learn

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/frame"
)

func TestNewOutcomes(t *testing.T) {
	for _, c := range []struct {
		cells, names string
		task         TaskName
		want         string
	}{
		{"bb,Bb,,Bb,BB", "", "", "classify [{BB BB} {Bb Bb} {bb bb}] [2 1 NaN 1 0]"},
		{"10,2,2.0,-0,0", "", "", "classify [{0 0} {2 2} {10 10}] [2 1 1 0 0]"},
		{"1,2,3,4,5,6,7,8,9,10,11", "", "", "regress [] [1 2 3 4 5 6 7 8 9 10 11]"},
		{"1.5,,2", "", "", "regress [] [1.5 NaN 2]"},
		{"84,58,70,58,,", "", "", "regress [] [84 58 70 58 NaN NaN]"},
		{"100,200,200,100", "", "", "classify [{100 100} {200 200}]"},
		{"1,2", "", Regress, "regress [] [1 2]"},
		{"1.5,2", "", Classify, "classify [{1.5 1.5} {2 2}] [0 1]"},
		{"high,low,other", "Low,High", "", "classify [{low low} {high high} {other other}] [1 0 2]"},
		{"2,1", "x,y", "", "classify [{1 x} {2 y}] [1 0]"},
		{"3,1", "x,y,z", "", "classify [{1 x} {3 z}] [1 0]"},
		{"0,1", "x,y,z", "", "classify [{0 x} {1 y}] [0 1]"},
		{"1,2", "x,y,z", "", "classify [{1 1} {2 2}] [0 1]"},
		{"1.5,2.5,n.d.", "", Regress, `row 3 has "n.d."`},
		{"1,2", "", "cluster", "the task must be"},
	} {
		names := strings.FieldsFunc(c.names, func(r rune) bool { return r == ',' })
		outcomes, err := NewOutcomes(frame.FromCells("y", strings.Split(c.cells, ",")), c.task, names)
		if got := fmt.Sprintf("%s %v %v %v", outcomes.Task, outcomes.Classes, outcomes.Values, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.cells, got, c.want)
		}
	}
}

func TestBadKernels(t *testing.T) {
	for want, rows := range map[string][][]float64{
		"not square":    {{1, 0, 0}, {0, 1, 0}},
		"not symmetric": {{1, 0.5}, {0.4, 1}},
		"empty":         nil,
	} {
		if _, err := NewDense(rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		cells, want string
		unlearnable bool
	}{
		{"a,b,a", "<nil>", false},
		{"a,b", "row counts differ", false},
		{"a,a,a", "only one class", true},
		{"1.5,1.5,1.5", "does not vary", true},
		{"a,b,c", "class of its own", true},
		{"a,,b", "too few rows", true},
	} {
		outcomes, _ := NewOutcomes(frame.FromCells("y", strings.Split(c.cells, ",")), "", nil)
		data := Dataset{IDs: make([]string, 3), Outcomes: outcomes, Kernel: make(Dense, 3)}
		if err := data.Check(3); !strings.Contains(fmt.Sprint(err), c.want) || errors.Is(err, ErrUnlearnable) != c.unlearnable {
			t.Errorf("%s: got %v, want %s", c.cells, err, c.want)
		}
	}
}
