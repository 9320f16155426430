package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/internal/browsertest"
)

func simkern(t *testing.T, line string) {
	t.Helper()
	clitest.OK(t, strings.Fields(line)...)
}

// seen is what a browser makes of a report.
type seen struct {
	Text     string
	Sections []string
	Figures  []string // those that it could draw
	Broken   int
	Active   int // elements that users' text must never become
	Overflow bool
}

func view(t *testing.T, dir string) seen {
	t.Helper()
	// The page is moved away from its folder, as when it is mailed.
	html, err := os.ReadFile(filepath.Join(dir, "report.html"))
	if err != nil || len(html) > 2<<20 {
		t.Fatalf("the report has %d bytes: %v", len(html), err)
	}
	page := browsertest.Open(t, clitest.Write(t, t.TempDir(), "report.html", string(html)))
	page.Screenshot(t.Name())
	s := browsertest.Evaluate[seen](page, `({
		Text: document.body.innerText,
		Sections: [...document.querySelectorAll("section")].map(section => section.id),
		Figures: [...document.images].filter(image => image.naturalWidth > 0).map(image => image.title),
		Broken: [...document.images].filter(image => image.naturalWidth == 0 || !image.alt).length,
		Active: document.querySelectorAll("script, marquee, [onerror]").length,
		Overflow: document.documentElement.scrollWidth > innerWidth,
	})`)
	if requests := page.Requests(); len(requests) != 1 || s.Broken > 0 || s.Active > 0 || s.Overflow {
		t.Errorf("requests %q, %d broken figures, %d active elements, too wide: %v", requests, s.Broken, s.Active, s.Overflow)
	}
	page.Do(chromedp.EmulateViewport(390, 800))
	// A figure's lettering is 9 of its own points high, and its natural width is in pixels.
	phone := browsertest.Evaluate[[2]float64](page, `[document.documentElement.scrollWidth,
		Math.min(99, ...[...document.images].map(image => 12 * image.width / image.naturalWidth))]`)
	if phone[0] > 390 || phone[1] < 8.5 {
		t.Errorf("on a phone the page is %g px wide, with lettering of %.2g px", phone[0], phone[1])
	}
	for _, name := range s.Figures {
		if svg, err := os.ReadFile(filepath.Join(dir, name)); err != nil || bytes.Contains(svg, []byte("NaN,")) {
			t.Errorf("%s is absent or has NaN: %v", name, err)
		}
	}
	if strings.Count(s.Text, "NaN") > strings.Count(s.Text, "the outcome is NaN") || strings.Contains(s.Text, "%!") {
		t.Errorf("the page reads\n%s", s.Text)
	}
	return s
}

func (s seen) expect(t *testing.T, sections string, phrases ...string) {
	t.Helper()
	if want := strings.Fields(sections); !slices.Equal(s.Sections, want) {
		t.Errorf("sections %q, want %q", s.Sections, want)
	}
	for _, phrase := range phrases {
		if !strings.Contains(s.Text, phrase) {
			t.Errorf("%q is not in\n%s", phrase, s.Text)
		}
	}
}

func TestRegressionWithCurvesAndComparison(t *testing.T) {
	t.Chdir(t.TempDir())
	simkern(t, "sim1 flowering --samples 80 --out f")
	simkern(t, "compare f --repetitions 3 --trees 20")
	simkern(t, "report f")
	s := view(t, "f")
	s.expect(t, "verdict learning predictions features signals parameters comparison kernel map responses model convergence trials",
		"The simulation helps", "80 samples", "Predicting “outcome”: a number from", "R² with the simulation", "n=12", "sim-svm", "None of the trials' 800 runs failed")
	if len(s.Figures) != 22 {
		t.Errorf("the figures are %q", s.Figures)
	}
	before, _ := os.ReadFile("f/report.html")
	simkern(t, "report f --workers 1")
	if after, _ := os.ReadFile("f/report.html"); !bytes.Equal(before, after) {
		t.Error("a second report differs")
	}
}

// patients writes a study whose trials 1 and 4 say nothing, and in which two runs fail.
func patients(t *testing.T, outcome func(row int) string) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "study.js", `export default {
		model: ({ dose, trial }) => {
			if (dose < 2 && trial == 2) return NaN;
			return trial % 3 == 1 ? "<marquee>" : dose + trial > 22 ? "shrinks" : "grows";
		},
		trials: 6,
		sim1: { draw: (random, trial) => ({ trial }), perturb: (sample, drawn) => ({ dose: sample.dose, trial: drawn.trial }) },
		similarity: "match",
	};`)
	table := "id,dose,<b>site</b>,outcome\n"
	for row := range 40 {
		table += fmt.Sprintf("<img src=x onerror=f(%d)>,%d,%s,%s\n", row, row, []string{"lung", "liver"}[row%2], outcome(row))
	}
	clitest.Write(t, ".", "patients.csv", table)
	simkern(t, "sim1 study.js --data patients.csv --out p")
}

func TestClassesFailuresAndUsersText(t *testing.T) {
	patients(t, func(row int) string { return []string{"<script>f()</script>", "R&D 反応", ""}[row/19] })
	simkern(t, "report p")
	view(t, "p").expect(t, "verdict learning predictions features signals kernel map responses convergence trials",
		"40 samples, 38 with an outcome", "2 simulation runs failed", "Predicting “outcome”: <script>f()</script> (19), R&D 反応 (19).",
		"<script>f()</script>", "R&D 反応", "<img src=x onerror=f(1)>\t2\t",
		"2 of the trials' 240 runs failed", "In 2 of 6 trials all samples gave the same response", "trial 1, 4.")
}

func TestNoOutcomes(t *testing.T) {
	patients(t, func(int) string { return "" })
	simkern(t, "report p")
	view(t, "p").expect(t, "verdict kernel map responses convergence trials", "There is no verdict yet", "too few rows have an outcome", "Like samples are put side by side")
}

func TestTheSmallestRunsGetAReport(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, options := range []string{"--samples 1 --trials 1", "--samples 2 --trials 2", "--samples 7 --trials 1"} {
		for _, name := range []string{"flowering", "radiation"} {
			dir := fmt.Sprint(name, i)
			simkern(t, "sim1 "+name+" --out "+dir+" "+options)
			simkern(t, "report "+dir)
			if html, _ := os.ReadFile(filepath.Join(dir, "report.html")); !bytes.Contains(html, []byte("figure-response-1")) {
				t.Errorf("%s %s: the report has no example responses", name, options)
			}
		}
	}
}

func TestEditedOutcomesLeaveNothingStale(t *testing.T) {
	patients(t, func(row int) string { return []string{"low", "high"}[row/20] })
	simkern(t, "compare p --repetitions 1 --algorithms nn")
	simkern(t, "report p")
	outcomes, _ := os.ReadFile("p/outcomes.csv")
	clitest.Write(t, "p", "outcomes.csv", strings.NewReplacer(",low\n<img src=x onerror=f(1", ",\n<img src=x onerror=f(1").Replace(string(outcomes)))
	simkern(t, "report p")
	html, _ := os.ReadFile("p/report.html")
	if !bytes.Contains(html, []byte("Each of 29 samples")) || bytes.Contains(html, []byte(`id="comparison"`)) {
		t.Error("the report shows results from before the outcomes were edited")
	}
}

func TestAUsersFileIsNotReplaced(t *testing.T) {
	patients(t, func(int) string { return "" })
	clitest.Write(t, "p", "report.html", "my own")
	clitest.Fails(t, 1, "was not written by simkern", "report", "p")
	clitest.Fails(t, 1, "is not a run folder", "report", ".")
}

func TestClassesHaveTheirNamesOneAccuracyAndTheWorstMissesFirst(t *testing.T) {
	// Rows 18 to 21 are near the border, and row 38 is far on the wrong side of it.
	patients(t, func(row int) string {
		return map[bool]string{true: "high", false: "low"}[row >= 20 != (row == 18 || row == 21 || row == 38)]
	})
	var result struct{ Score float64 }
	if err := json.Unmarshal([]byte(clitest.OK(t, "learn", "p", "--json").Stdout), &result); err != nil {
		t.Fatal(err)
	}
	simkern(t, "report p")
	html := clitest.Read(t, "p/report.html")
	for _, want := range []string{
		"<h1>patients.csv</h1>", fmt.Sprintf("Of these 80 predictions, %.0f are right", 80*result.Score),
		"predicted</th></tr>\n<tr><td>&lt;img src=x onerror=f(38)&gt;",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	simkern(t, "run boolean --samples 40")
	if html := clitest.Read(t, "boolean.run/report.html"); strings.Contains(html, "<td>0</td>") || !strings.Contains(html, "Never predicted: apoptosis") {
		t.Error("the Boolean report has a class's number, or hides that one is never predicted")
	}
}
