package cli_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestASamplesCourseMarksTheModelsOwnDoses(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "study.js", `import { ode } from "simkern";
export default { model: ode({
  states: { drug: 0 }, params: { clear: 0.7 }, rates: { drug: "-clear * drug" }, time: [0, 30],
  doses: [{ to: "drug", amount: 10, every: "gap" }, { to: "drug", amount: 5, at: "gap / 2", every: 1, count: 2 }],
}) };`)
	clitest.Write(t, ".", "rows.csv", "id,gap\na,8\nb,12\n")
	for row, want := range map[string][]float64{"a": {0, 4, 5, 8, 16, 24}, "b": {0, 6, 7, 12, 24}} {
		var course struct{ Doses []float64 }
		printed := clitest.OK(t, "simulate", "study.js", "--data", "rows.csv", "--row", row, "--json", "--plot", "p.svg").Stdout
		if err := json.Unmarshal([]byte(printed), &course); err != nil || !slices.Equal(course.Doses, want) {
			t.Errorf("%s is dosed at %v (%v), and not at %v", row, course.Doses, err, want)
		}
		if !strings.Contains(clitest.Read(t, "p.svg"), ">dose<") {
			t.Error("the plot has no doses")
		}
	}
}
