//go:build unix

package external

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// File times lag the clock by a few milliseconds, or by more on a network drive.
func TestOctaveSeesNewFilesThoughTheFoldersTimeLags(t *testing.T) {
	if _, err := exec.LookPath("octave"); err != nil {
		t.Skip("octave is not installed")
	}
	space := workspace{t.TempDir()}
	if err := os.MkdirAll(space.working(), 0o700); err != nil {
		t.Fatal(err)
	}
	engine := &interpreter{path: "octave", space: space}
	defer engine.stop()
	for row := range 3 {
		next := job{file: ProgramName(1, row) + ".m", key: KeyName(row) + ".m"}
		for name, content := range map[string]string{next.key: fmt.Sprintf("k=%d;", row), next.file: KeyName(row) + "; disp(k)"} {
			if err := os.WriteFile(filepath.Join(space.working(), name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := os.Chtimes(space.working(), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			t.Fatal(err)
		}
		if left, err := engine.run(t.Context(), next); err != nil || strings.TrimSpace(left.printed) != fmt.Sprint(row) {
			t.Fatalf("run %d printed %q: %v", row, left.printed, err)
		}
	}
}
