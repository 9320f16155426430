package cli_test

import (
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestFlowCommand(t *testing.T) {
	for _, c := range []struct{ file, json, text string }{
		{"p min 2 2\nn 1 0.3\nn 2 -0.3\na 1 2 0 0.1 1\na 1 2 0 -1 2", `{"status":"optimal","objective":0.5,"flows":[0.1,0.2]}`, "the least cost is 0.5"},
		{"p min 2 1\nn 1 3000000001\nn 2 -3000000001\na 1 2 0 -1 4000000001",
			`{"status":"optimal","objective":12000000007000000001,"flows":[3000000001]}`, "3000000001   4000000001"},
		{"p min 2 0", `{"status":"optimal","objective":0,"flows":[]}`, "the least cost is 0"},
		{"p min 2 0\nn 1 1\nn 2 -1", `{"status":"infeasible","objective":null,"flows":null}`, "infeasible"},
		{"p min 1 1\na 1 1 0 -1 -1", `{"status":"unbounded","objective":null,"flows":null}`, "unbounded"},
	} {
		file := clitest.Write(t, t.TempDir(), "f.min", c.file)
		if got := clitest.OK(t, "flow", file, "--json").Stdout; got != c.json+"\n" {
			t.Errorf("got %s, want %s", got, c.json)
		}
		if got := clitest.OK(t, "flow", file).Stdout; !strings.Contains(got, c.text) {
			t.Errorf("got %s, want %s", got, c.text)
		}
	}
	clitest.Fails(t, 1, `f.min:2: "3" is not a node`, "flow", clitest.Write(t, t.TempDir(), "f.min", "p min 2 1\na 1 3 0 1 1"))
}
