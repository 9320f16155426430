package clitest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/simkern/simkern/host/cli"
)

const asProgram = "SIMKERN_TEST_AS_PROGRAM"

// Main, called from TestMain, lets the test binary stand in for simkern in [Process].
func Main(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// Process returns a command line as a process of its own, for tests of signals and limits.
func Process(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	process := exec.CommandContext(t.Context(), program, args...)
	process.Env = append(os.Environ(), asProgram+"=1")
	return process
}

// Needs skips a test unless the programs are installed. In CI, which installs them, it fails.
func Needs(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("SIMKERN_TEST_ALL") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}
