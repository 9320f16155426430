package workbench_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/starter"
)

type scores struct{ Score, KernelAlone, WithoutKernel float64 }

// runShown runs a command that the page shows, split into words by a shell.
func runShown(t *testing.T, line string, more ...string) string {
	t.Helper()
	clitest.Needs(t, "sh")
	words, err := exec.Command("sh", "-c", `printf '%s\n' `+strings.TrimPrefix(line, "simkern ")).Output()
	must(t, err)
	return clitest.OK(t, append(strings.Split(strings.TrimSpace(string(words)), "\n"), more...)...).Stdout
}

func TestTheCommandShownGivesThePagesScores(t *testing.T) {
	b := start(t, "")
	t.Chdir(b.Folder())
	b.write("it's.js", strings.Replace(tumour, `(run.end.tumour < 1.4 ? "responds" : "grows")`, "run.end.tumour", 1))
	settings := `{"study": "it's.js", "values": {"option:noise": "0.4", "set:kill": "0.2", "spread": "1.5", "samples": "20", "trials": "4", "seed": "0", "similarity": "cosine"}}`
	got := post[explored](b, "explore", settings)
	if controls := fmt.Sprint(got.Outline.Study.Controls, got.Answer.Inputs); !strings.Contains(controls, "{option:noise 0.2}") || !strings.Contains(controls, "{set:kill 0.4}") {
		t.Errorf("the controls are %s", controls)
	}
	shown := post[struct{ Scores scores }](b, "learn", fmt.Sprint(got.Answer.ID)).Answer.Scores
	var ran scores
	must(t, json.Unmarshal([]byte(runShown(t, got.Outline.Command, "--json")), &ran))
	if shown != ran || shown.Score == 0 {
		t.Errorf("the page has %v, and %s gives %v", shown, got.Outline.Command, ran)
	}

	swept := post[struct{ Command, Table string }](b, "sweep", `{"settings": `+settings+`, "key": "set:kill", "values": ["0.1", "0.8"], "seeds": 1}`).Answer
	runShown(t, swept.Command, "--out", "swept")
	if written := b.read("swept/sweep.csv"); swept.Table != written {
		t.Errorf("the page's sweep is\n%s\nand that of %s is\n%s", swept.Table, swept.Command, written)
	}
}

func TestAnErrorHasItsFileAndLine(t *testing.T) {
	b := start(t, "")
	b.write("alike.js", "export default function (a, b) {\n  console.log('seen');\n  return a.nothing.here;\n}")
	for settings, want := range map[string]problem{
		`"drafts": {"study.js": ` + quoted(strings.Replace(tumour, "20],", "20]],", 1)) + `}`:         {File: "study.js", Line: 7},
		`"drafts": {"study.js": ` + quoted(strings.Replace(tumour, "grow -", "growth_ +* ", 1)) + `}`: {File: "study.js", Line: 6},
		`"values": {"similarity": "alike.js"}`:                                                        {File: "alike.js", Line: 3},
	} {
		got := post[explored](b, "explore", `{"study": "study.js", `+settings+`}`).Answer.Problem
		if got.File != want.File || got.Line != want.Line || strings.Contains(got.Message, b.Folder()) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if b.read("study.js") != tumour {
		t.Error("a draft reached the disk")
	}
}

func TestCorrectionsChangeHowATableIsRead(t *testing.T) {
	b := start(t, "")
	b.write("decay.xml", decay)
	b.write("cultures.csv", cultures())
	const data = `"data": {"tables": ["cultures.csv"], "outcome": "left"}`
	source := b.read(post[string](b, "new", `{"from": "decay.xml", `+data+`}`).Answer)
	for _, step := range []struct{ column, change, argument, want string }{
		{"enzyme level", "multiplies", "rate", "{enzyme level numbers [rate]} {plate numbers []}"},
		{"plate", "categories", "", "{plate categories []}"},
		{"plate", "ignore", "", "{plate ignore []}"},
		{"plate", "numbers", "", "{plate numbers []}"},
		{markup, "sets", "A", "{" + markup + " numbers [A]}"},
		{markup, "holds", "rate", "{enzyme level numbers [rate]} {plate numbers []} {" + markup + " numbers [rate A]}"},
		{"strain", "scales", "rate", "{strain categories [rate]}"},
		{"enzyme level", "unlink", "rate", "{enzyme level numbers []}"},
		{"strain", "unlink", "rate", "{strain categories []}"},
		{"plate", "sets", "B", "{plate numbers [B]}"},
		{markup, "unlink", "A", "numbers [rate]}"},
		{markup, "unlink", "rate", markup + " numbers []}"},
	} {
		source = post[string](b, "correct", fmt.Sprintf(`{"source": %s, "column": %s, "change": %q, "argument": %q, "level": %q, "number": 0.5}`,
			quoted(source), quoted(step.column), step.change, step.argument, map[string]string{"strain": "wild's"}[step.column])).Answer
		result := post[explored](b, "explore", `{"study": "decay.js", `+data+`, "drafts": {"decay.js": `+quoted(source)+`}}`).Answer
		type column struct {
			Name, Role string
			Sets       []string
		}
		got := fmt.Sprint(post[struct{ Columns []column }](b, "columns", fmt.Sprintf(`{"id": %d}`, result.ID)).Answer.Columns)
		if !strings.Contains(got, step.want) || !strings.Contains(got, "{id id []}") || !strings.Contains(got, "{left outcome []}") {
			t.Fatalf("after %v the columns are %s: %s\n%s", step, got, result.Problem.Message, source)
		}
	}
	if !strings.Contains(source, `rate: "input('rate') * $lognormal(0, 0.1)$"`) || strings.Contains(source, "A:") {
		t.Errorf("with its links undone, the study is\n%s", source)
	}
}

func TestOldResultsAreLetGo(t *testing.T) {
	b := start(t, "")
	const settings = `{"study": "study.js", "values": {"samples": "4", "trials": "1"}}`
	pinned, dropped := post[explored](b, "explore", settings).Answer.ID, post[explored](b, "explore", settings).Answer.ID
	draw := func(id int) problem {
		return post[any](b, "draw", fmt.Sprintf(`{"results": [{"id": %d}]}`, id)).Problem
	}
	for range 14 {
		post[explored](b, "explore", settings)
		if got := draw(pinned); got.Message != "" {
			t.Fatalf("the result in use gives %+v", got)
		}
	}
	if got := draw(dropped); !got.Gone {
		t.Errorf("the unused result gives %+v", got)
	}
}

func TestAPickedSampleIsDrawnAmongMany(t *testing.T) {
	b := start(t, "")
	id := post[explored](b, "explore", `{"study": "study.js", "values": {"samples": "900", "trials": "1"}}`).Answer.ID
	for row := range 4 {
		question := fmt.Sprintf(`{"results": [{"id": %d, "picked": [%d]}], "panels": [{"name": "curves"}, {"name": "kernel"}]}`, id, row)
		for _, figures := range post[struct{ Figures [2][1]string }](b, "draw", question).Answer.Figures {
			if !regexp.MustCompile(fmt.Sprintf(`data-rows?="[^"]*\b%d\b`, row)).MatchString(figures[0]) {
				t.Errorf("a figure lacks row %d", row)
			}
		}
	}
}

func TestEveryExampleOpensAndKeepsItsEdits(t *testing.T) {
	b := start(t, "")
	for _, example := range starter.Gallery {
		study := post[struct{ Study string }](b, "example", quoted(example.Name)).Answer.Study
		edited := b.read(study) + "// edited"
		b.write(study, edited)
		settings := post[map[string]json.RawMessage](b, "example", quoted(example.Name)).Answer
		got := post[explored](b, "explore", fmt.Sprintf(`{"study": %s, "data": %s, "values": {"trials": "2"}}`, settings["study"], settings["data"]))
		if got.Answer.Summary.Features == nil || b.read(study) != edited {
			t.Errorf("%s gives %s", example.Name, got.Answer.Problem.Message)
		}
	}
	files := post[struct{ Files map[string][]string }](b, "home", "{}").Answer.Files
	if len(files["study"]) != len(starter.Gallery)+1 || fmt.Sprint(files["plugin"]) != "[examples/plugin/levels.js]" {
		t.Errorf("the folder is said to have %v", files)
	}
}

func TestAPluginsOptionsAreControls(t *testing.T) {
	b := start(t, "")
	b.write("near.js", "export default ({ width = 2, noise }) => (a, b) => Math.exp(-((a.curves[0][1] - b.curves[0][1]) ** 2) / width);")
	got := post[explored](b, "explore", `{"study": "study.js", "values": {"similarity": "near.js"}}`)
	const want = `{"key":"option:noise","name":"noise","value":"0.2"},{"key":"option:width","name":"width","value":"2","ofPlugin":true},{"key":"spread"`
	if !strings.Contains(got.text, want) {
		t.Errorf("the controls are %v: %s", got.Outline.Study.Controls, got.Answer.Problem.Message)
	}
}
