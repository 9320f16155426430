package cli_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

const adjustedStudy = `import { ode } from "simkern";
export default {
  model: ode({ states: { x: "start" }, params: { start: 1, k: %g, inflow: 0 }, rates: { x: "inflow - k * x" }, time: [0, 4] }),
  trials: 6,
  sim1: { set: { k: "k * $lognormal(0, %g)$", inflow: %q }, observe: ["x"] },
};`

// An adjusted study is the edited one, also when the folder's copy of it predicts.
func TestSetAndSpreadEqualAnEditOfTheStudy(t *testing.T) {
	t.Chdir(t.TempDir())
	table := "id,start,outcome\n"
	for row := range 20 {
		table += fmt.Sprintf("s%d,%d,%d\n", row, row+1, row*row)
	}
	clitest.Write(t, ".", "cells.csv", table)
	clitest.Write(t, ".", "new.csv", "id,start\nnew,4.5\n")
	clitest.Write(t, ".", "plain.js", fmt.Sprintf(adjustedStudy, 1.0, 0.25, "$uniform(0, 1)$"))
	clitest.Write(t, ".", "edited.js", fmt.Sprintf(adjustedStudy, 0.3, 0.5, "2"))
	clitest.OK(t, "run", "plain.js", "--data", "cells.csv", "--set", "k=0.3", "--set", "inflow=2", "--spread", "2")
	clitest.OK(t, "run", "edited.js", "--data", "cells.csv")
	results := map[string]string{}
	for _, name := range []string{"plain", "edited"} {
		clitest.OK(t, "export", name+".run", "responses", "--out", name+".csv")
		clitest.OK(t, "predict", name+".run", "--data", "new.csv", "--out", name+"-new.csv")
		responses, _ := os.ReadFile(name + ".csv")
		predictions, _ := os.ReadFile(name + "-new.csv")
		results[name] = string(responses) + string(predictions)
	}
	if results["plain"] != results["edited"] || results["plain"] == "" {
		t.Errorf("adjusted:\n%s\nedited:\n%s", results["plain"], results["edited"])
	}
	clitest.Fails(t, 1, "--overwrite", "run", "plain.js", "--data", "cells.csv")
	clitest.Fails(t, 2, `did you mean "inflow"`, "run", "plain.js", "--data", "cells.csv", "--set", "inflw=1")
	clitest.Fails(t, 2, "the spread must be", "run", "plain.js", "--data", "cells.csv", "--spread", "-1")
}
