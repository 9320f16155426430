// Package clitest runs command lines inside a test.
package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli"
)

// Result is what a command printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command line.
func Run(t testing.TB, args ...string) Result {
	var stdout, stderr strings.Builder
	code := cli.Run(t.Context(), args, &stdout, &stderr)
	return Result{stdout.String(), stderr.String(), code}
}

// OK runs a command line that must succeed.
func OK(t testing.TB, args ...string) Result {
	t.Helper()
	result := Run(t, args...)
	if result.Code != 0 {
		t.Fatalf("simkern %s: exit %d\n%s", strings.Join(args, " "), result.Code, result.Stderr)
	}
	return result
}

// Fails runs a command line that must exit with code, and say want on standard error.
func Fails(t testing.TB, code int, want string, args ...string) {
	t.Helper()
	if result := Run(t, args...); result.Code != code || !strings.Contains(result.Stderr, want) {
		t.Errorf("simkern %s: exit %d, %s\nwant exit %d and %q", strings.Join(args, " "), result.Code, result.Stderr, code, want)
	}
}

// Read returns a file's content.
func Read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Write puts a file in folder and returns its path.
func Write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
