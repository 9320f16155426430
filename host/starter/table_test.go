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
	clitest.Write(t, ".", "m.csv", "id,A,a,outcome\nx,1,0,3\ny,2,1,4\nz,3,1,6\n")
	for name, model := range map[string]string{"reactions": "m.xml", "logic": "m.bnet"} {
		clitest.OK(t, "new", name, "--from", model, "--data", "m.csv")
		if printed := clitest.OK(t, "run", name+".js", "--data", "m.csv").Stdout; !strings.Contains(printed, "20 trials") || !strings.Contains(printed, " from ") {
			t.Errorf("the study of %s gives %s", model, printed)
		}
	}
	clitest.Fails(t, 1, "goes with a model file", "new", "none", "--data", "m.csv")
}
