//go:build unix

// Package manual runs the examples in the README and docs.
package manual

import (
	"bytes"
	"encoding/json"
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
	codeBlock = regexp.MustCompile("(?ms)^```(text output|\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```")
	fileName  = regexp.MustCompile(`^(?://|#) ([\w./-]+\.\w+)\n`)
	garbled   = regexp.MustCompile(`%!|<nil>|\bNaN\b|\bundefined\b|\[object `)
	outOption = regexp.MustCompile(`--out ([\w./-]+)`)
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		texts[path] = clitest.Read(t, path)
	}
	return texts
}

// Each page runs in an empty folder, and each simkern command in a sh block is run. Commands that
// need downloads go in text blocks. A block that names a file is written there, unless a command
// wrote that file, whose lines it must then show. A block that opens with "text output" shows lines
// that the last sh block printed.
func TestExamplesRun(t *testing.T) {
	for path, page := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder, printed, written := t.TempDir(), "", map[string]bool{}
			for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
				language, name, content := block[1], block[2], block[3]
				if named := fileName.FindStringSubmatch(content); named != nil && name == "" {
					name = named[1]
				}
				switch {
				case language == "text output":
					mustShow(t, content, printed)
				case language == "go":
					mustCompile(t, name, content)
				case name != "" && !written[name] && exists(filepath.Join(folder, name)):
					mustShow(t, content, clitest.Read(t, filepath.Join(folder, name)))
				case name != "":
					clitest.Write(t, folder, name, content)
					written[name] = true
				case language == "sh":
					printed = runCommands(t, folder, content)
				case strings.Contains(content, "export default"):
					t.Errorf("this script names no file, so nothing runs it:\n%s", content)
				}
			}
			checkPictures(t, path, page, folder)
		})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// mustCompile builds the package as it would be with one more file.
func mustCompile(t *testing.T, name, source string) {
	top, _ := filepath.Abs("../..")
	folder := t.TempDir()
	added := map[string]string{filepath.Join(top, name): clitest.Write(t, folder, "added.go", source)}
	overlay, _ := json.Marshal(map[string]any{"Replace": added})
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", clitest.Write(t, folder, "overlay.json", string(overlay)), "./"+filepath.Dir(name))
	build.Dir = top
	if printed, err := build.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", name, err, printed)
	}
}

// madePicture is an image whose title names the file that one of the page's commands wrote.
var madePicture = regexp.MustCompile(`!\[[^]]*\]\((\S+) "([^"]+)"\)`)

// checkPictures also copies them into the manual, if SIMKERN_PIN is set.
func checkPictures(t *testing.T, path, page, folder string) {
	for _, picture := range madePicture.FindAllStringSubmatch(page, -1) {
		drawn := clitest.Read(t, filepath.Join(folder, picture[2]))
		if os.Getenv("SIMKERN_PIN") != "" {
			clitest.Write(t, filepath.Dir(path), picture[1], drawn)
		}
	}
}

func runCommands(t *testing.T, folder, block string) (printed string) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", " ")) {
		if strings.HasPrefix(line, "simkern ") {
			printed += runCommand(t, folder, line)
		}
	}
	if testing.Verbose() {
		t.Logf("%s%s", block, printed)
	}
	return printed
}

// runCommand checks what should hold of any command, and returns its notes and its results.
func runCommand(t *testing.T, folder, line string) string {
	program := clitest.Process(t)
	shell := exec.CommandContext(t.Context(), "sh", "-c", `simkern() { "$0" "$@"; }; `+line, program.Path)
	var results, notes bytes.Buffer
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = folder, program.Env, &results, &notes
	err := shell.Run()
	printed := notes.String() + results.String()
	switch {
	case err != nil:
		t.Fatalf("%s%v\n%s", line, err, printed)
	case garbled.MatchString(printed):
		t.Errorf("%sprints %s in\n%s", line, garbled.FindString(printed), printed)
	case strings.Contains(line, "--json") && !strings.ContainsAny(line, "|>") && !json.Valid(results.Bytes()):
		t.Errorf("%sprints no JSON but\n%s", line, results.String())
	}
	if out := outOption.FindStringSubmatch(line); out != nil {
		if info, err := os.Stat(filepath.Join(folder, out[1])); err != nil || !info.IsDir() && info.Size() == 0 {
			t.Errorf("%sleaves nothing in %s", line, out[1])
		}
	}
	return printed
}
