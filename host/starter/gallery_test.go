package starter_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripts"
)

type galleryScores struct{ Score, WithoutKernel, KernelAlone float64 }

// runAsAdvised writes an example, and runs the command that `new` prints.
func runAsAdvised(t *testing.T, example, folder string, more ...string) (scores galleryScores) {
	_, advice, _ := strings.Cut(clitest.OK(t, "new", folder, "--from", example).Stdout, "try: simkern ")
	printed := clitest.OK(t, slices.Concat(strings.Fields(advice), more, []string{"--json"})...).Stdout
	if err := json.Unmarshal([]byte(printed), &scores); err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestTheGalleryShowsWhatItClaims(t *testing.T) {
	t.Chdir(t.TempDir())
	listed := clitest.OK(t, "list").Stdout
	for _, name := range scripts.Names("gallery") {
		if _, found := starter.FindExample(name); !found || !strings.Contains(listed, "\n  "+name+" ") {
			t.Fatalf("%s is not offered", name)
		}
		scores := runAsAdvised(t, name, name)
		if name != "plugin" && (scores.Score < 0.7 || scores.Score <= scores.WithoutKernel) {
			t.Errorf("%s: %+v", name, scores)
		}
		if name == "plugin" { // in a folder that has the plugin's own name
			if plain := runAsAdvised(t, name, "levels", "--similarity", "trajectory"); 1-scores.KernelAlone > (1-plain.KernelAlone)/2 {
				t.Errorf("the plugin scores %+v, and the trajectory %+v", scores, plain)
			}
		}
		if source := clitest.Read(t, filepath.Join(name, name+".js")); !strings.Contains(source, "simulate") {
			t.Errorf("%s does not say that its data are simulated", name)
		}
	}
	clitest.Fails(t, 1, "is already there", "new", "dosing", "--from", "weather")
	clitest.Fails(t, 1, `did you mean "dosing"?`, "new", "x", "--from", "dossing")
}
