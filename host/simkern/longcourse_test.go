package simkern_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/simkern"
)

func TestALongCourseComesInPieces(t *testing.T) {
	const steps, columns = 60_000, 100
	request := simkern.CourseRequest{Model: filepath.Join(t.TempDir(), "decay.js"), Steps: steps, Columns: slices.Repeat([]string{"x"}, columns)}
	study := `import { ode } from "simkern"; export default { model: ode({ states: { x: 1 }, rates: { x: "-x" }, time: [0, 3] }) };`
	if err := os.WriteFile(request.Model, []byte(study), 0o600); err != nil {
		t.Fatal(err)
	}
	pieces, rows := 0, 0
	err := simkern.StreamCourse(t.Context(), request, simkern.Observer{}, func(piece *simkern.Course) error {
		for k, time := range piece.Times {
			if got := piece.Curves[columns-1].Values[k]; time != 3*float64(rows)/steps || math.Abs(got/math.Exp(-time)-1) > 1e-3 {
				t.Fatalf("row %d has x(%g) = %g", rows, time, got)
			}
			rows++
		}
		pieces++
		return nil
	})
	if err != nil || pieces < 2 || rows != steps+1 {
		t.Errorf("%d rows came in %d pieces, with the error %v", rows, pieces, err)
	}
	request.Steps, request.Columns = 9_999_999, slices.Repeat([]string{"x"}, 10_000)
	if _, err := simkern.TimeCourse(t.Context(), request, simkern.Observer{}); err == nil || !strings.Contains(err.Error(), "fewer --steps") {
		t.Errorf("a course that cannot be held gave %v", err)
	}
}
