package study_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

// The archive has the tumour study, and its folder after `run s.js --samples 12 --trials 3`.
// It stands for what users have stored, so never make it anew: add another.
func TestAFolderOfFormat1OpensWhole(t *testing.T) {
	archive, err := zip.OpenReader("testdata/format1.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", archive); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(kernelText(t, "s.run")))); got != "3d0ed144f7f01baf" {
		t.Errorf("the kernel's digest is %s", got)
	}
	write(t, "new.csv", "id,dose,clearance\nlow,0.5,0.35\nhigh,2,0.25\n")
	if got := clitest.OK(t, "predict", "s.run", "--data", "new.csv"); got.Stderr != "" ||
		!strings.Contains(got.Stdout, "\nlow,grows,0.965") || !strings.Contains(got.Stdout, "\nhigh,responds,0.025") {
		t.Errorf("predict says %+v", got)
	}
	if got := simulate(t, "run s.js --samples 12 --trials 4"); got.Simulated != 12 || got.Labelled != 12 {
		t.Errorf("one more trial gives %+v", got)
	}
}
