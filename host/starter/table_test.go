package starter_test

import (
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestAStudyForATableTakesItsSamplesFromIt(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "m.xml", reaction)
	clitest.Write(t, ".", "m.bnet", "a, a\nb, !a\nc, b & !d\nd, d\n")
	clitest.Write(t, ".", "m.csv", "id,A,a,d,B,outcome\nx,1,0,lost,low,3\ny,2,1,WT,high,4\nz,3,1,WT,low,6\n")
	for name, model := range map[string]string{"reactions": "m.xml", "logic": "m.bnet"} {
		clitest.OK(t, "new", name, "--from", model, "--data", "m.csv")
		if printed := clitest.OK(t, "run", name+".js", "--data", "m.csv").Stdout; !strings.Contains(printed, "20 trials") || !strings.Contains(printed, " from ") {
			t.Errorf("the study of %s gives %s", model, printed)
		}
	}
	clitest.Fails(t, 1, "goes with a model file", "new", "none", "--data", "m.csv")
}

func TestARestingModelIsReadAtTheTablesTimes(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "m.xml", strings.Replace(reaction, `initialAmount="1"`, `initialAmount="0"`, 1))
	clitest.Write(t, ".", "m.csv", "id,A,Time (min),signal\nw,1,5,3.1\nx,2,5,4.2\ny,1,10,5.3\nz,2,10,6.4\n")
	if advice := clitest.OK(t, "new", "s", "--from", "m.xml", "--data", "m.csv").Stdout; !strings.Contains(advice, "--outcome COLUMN") {
		t.Errorf("the advice is %s", advice)
	}
	if printed := clitest.OK(t, "run", "s.js", "--data", "m.csv", "--outcome", "signal").Stdout; !strings.Contains(printed, "sim1.at from Time (min)") {
		t.Errorf("the run gives %s", printed)
	}
}
