package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli"
	"github.com/simkern/simkern/host/cli/clitest"
)

const toggleRules = "targets, factors\nA, !B & signal\nB, !A\n"

func TestAttractorMethods(t *testing.T) {
	folder := t.TempDir()
	file := clitest.Write(t, folder, "toggle.bnet", toggleRules)
	starts := func(content string) string { return "--from=" + clitest.Write(t, t.TempDir(), "starts.csv", content) }
	const fromTwo = "[{[010] 1} {[001 111] 1}] [1 0] [0 2]"
	for _, c := range []struct {
		args []string
		want string
	}{
		{nil, "[{[010] 4} {[011] 1} {[101] 1} {[001 111] 2}] [] []"},
		{[]string{"--method=sat"}, "[{[010] 0} {[011] 0} {[101] 0} {[001 111] 0}] [] []"},
		{[]string{"--method=sat", "--max-length=1"}, "[{[010] 0} {[011] 0} {[101] 0}] [] []"},
		{[]string{"--method=fixed", "--fix", "signal=1"}, "[{[011] 0} {[101] 0}] [] []"},
		{[]string{"--method=async", "--fix", "signal=1", "--fix", "B=0"}, "[{[101] 0}] [] []"},
		{[]string{"--random=50", "--fix", "signal=0"}, "[{[010] 50}] [] []"},
		{[]string{starts("id;signal;b;a\np1;yes;1;1\np2;no;0;1\n")}, fromTwo},
		{[]string{starts("1,1,1\n1,0,0\n")}, fromTwo},
		{[]string{starts("\"signal\",B,A\r\n1,1,1\r\n0,0,1")}, fromTwo},
		{[]string{starts("signal,B,A\n1,1,1\n\n0, 0,1.0")}, fromTwo},
		{[]string{starts("111\n100\n")}, fromTwo},
		{[]string{starts("A,B\n0,1\n"), "--fix=signal=1"}, "[{[011] 1}] [0] [0]"},
	} {
		var got struct {
			Genes      []string
			Attractors []struct {
				States []string
				Basin  int
			}
			Reached, Steps []int
		}
		out := clitest.OK(t, append([]string{"attractors", file, "--json"}, c.args...)...).Stdout
		err := json.Unmarshal([]byte(out), &got)
		if err != nil || fmt.Sprint(got.Genes) != "[A B signal]" || fmt.Sprint(got.Attractors, got.Reached, got.Steps) != c.want {
			t.Errorf("%v: %v, %v; want %s", c.args, got, err, c.want)
		}
	}
	clitest.Fails(t, 1, "the gene signal needs a column", "attractors", file, starts("A,B\n0,1\n"))
	clitest.Fails(t, 1, `must be 0 or 1, not "2"`, "attractors", file, starts("A,B,signal\n0,2,1\n"))
	clitest.Fails(t, 1, "2 columns and no header, but the network has 3 genes", "attractors", file, starts("0,1\n"))
	clitest.Fails(t, 1, `did you mean "signal"`, "attractors", file, "--fix", "Signal=1")
	clitest.Fails(t, 2, "GENE=0 or GENE=1", "attractors", file, "--fix", "A")
	clitest.Fails(t, 2, `did you mean "async"`, "attractors", file, "--method", "asynch")
	clitest.Fails(t, 2, "only one of", "attractors", file, "--method", "async", "--random", "5")
}

func TestAttractorTable(t *testing.T) {
	got := clitest.OK(t, "attractors", clitest.Write(t, t.TempDir(), "toggle.bnet", toggleRules))
	const want = `4 synchronous attractors from all 8 states.

attractor  1    2      3      4
states     1    1      1      2
basin      4    1      1      2
share      50%  12.5%  12.5%  25%

A          0    0      1      01
B          1    1      0      01
signal     0    1      1      11
`
	if got.Stdout != want || !strings.Contains(got.Stderr, "keep their value: signal") {
		t.Errorf("got\n%s%s", got.Stdout, got.Stderr)
	}
}

func TestAttractorSearchThatIsTooLarge(t *testing.T) {
	var rules strings.Builder
	for gene := range 70 {
		fmt.Fprintf(&rules, "g%d, g%[1]d & g%d\n", gene, (gene+1)%70)
	}
	file := clitest.Write(t, t.TempDir(), "large.bnet", rules.String())
	clitest.Fails(t, 1, "this network has 70 of 70; use --method sat", "attractors", file, "--method", "exhaustive")
	clitest.Fails(t, 1, "limited to 28 genes", "attractors", file, "--method", "async")
	if got := clitest.OK(t, "attractors", file); !strings.HasPrefix(got.Stdout, "2 synchronous attractors.") || !strings.Contains(got.Stderr, "by SAT") {
		t.Errorf("got\n%s%s", got.Stdout, got.Stderr)
	}
}

func TestGenesThatAQualFileHolds(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "part.xml", `<sbml level="3" version="1"><model><listOfQualitativeSpecies>
		<qualitativeSpecies id="lost" constant="true" initialLevel="0" maxLevel="0"/></listOfQualitativeSpecies></model></sbml>`)
	file := clitest.Write(t, folder, "m.xml", `<sbml level="3" version="1"><model><listOfQualitativeSpecies>
		<qualitativeSpecies id="on" constant="true" initialLevel="1" maxLevel="1"/></listOfQualitativeSpecies>
		<listOfSubmodels><submodel id="a" modelRef="p"/></listOfSubmodels></model>
		<listOfExternalModelDefinitions><externalModelDefinition id="p" source="part.xml"/></listOfExternalModelDefinitions></sbml>`)
	for option, want := range map[string]string{
		"--workers=1": `[{"states":["10"],"basin":1}]`, "--fix=on=0": `[{"states":["00"],"basin":1}]`,
		"--free=on": `[{"states":["00"],"basin":1},{"states":["10"],"basin":1}]`,
		"--from=" + clitest.Write(t, folder, "s.csv", "on\n0\n"): `[{"states":["00"],"basin":1}]`,
	} {
		if got := clitest.OK(t, "attractors", file, "--json", option).Stdout; !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", option, got, want)
		}
	}
}

func TestAnInterruptedSearchPrintsItsList(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var out strings.Builder
	code := cli.Run(ctx, []string{"attractors", "boolean", "--method", "fixed", "--json"}, &out, io.Discard)
	if code != 1 || !strings.Contains(out.String(), `"incomplete"`) {
		t.Errorf("it exits with %d, and prints %s", code, out.String())
	}
}
