//go:build unix

// Package manual runs the examples in the README and docs.
package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```")
	fileName  = regexp.MustCompile(`^(?://|#) ([\w./-]+\.\w+)\n`)
	link      = regexp.MustCompile(`\]\(([^):#]+)[#)]`)
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		texts[path] = clitest.Read(t, path)
	}
	return texts
}

// Each page runs in an empty folder. A block that names a file is written there, and each
// simkern command in a sh block is run. Commands that need downloads go in text blocks.
func TestExamplesRun(t *testing.T) {
	for path, page := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
				language, name, content := block[1], block[2], block[3]
				if named := fileName.FindStringSubmatch(content); named != nil && name == "" {
					name = named[1]
				}
				switch {
				case name != "":
					clitest.Write(t, folder, name, content)
				case language == "sh":
					runCommands(t, folder, content)
				case strings.Contains(content, "export default"):
					t.Errorf("this script names no file, so nothing runs it:\n%s", content)
				}
			}
		})
	}
}

func runCommands(t *testing.T, folder, block string) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", " ")) {
		if line = strings.Replace(line, "go run . ", "simkern ", 1); !strings.HasPrefix(line, "simkern ") {
			continue
		}
		program := clitest.Process(t)
		shell := exec.CommandContext(t.Context(), "sh", "-c", `simkern() { "$0" "$@"; }; `+line, program.Path)
		shell.Dir, shell.Env = folder, program.Env
		if said, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%s%v\n%s", line, err, said)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, page := range pages(t) {
		for _, target := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s links to %s", path, target[1])
			}
		}
	}
}
