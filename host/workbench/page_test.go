package workbench_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/internal/browsertest"
)

// page is a workbench in a browser.
type page struct {
	*browsertest.Page
	t *testing.T
}

func (b bench) open(fragment string) page {
	p := page{browsertest.Open(b.t, b.Address()+fragment), b.t}
	p.Do(chromedp.EmulateViewport(1366, 800))
	return p
}

func element(selector string) string { return "document.querySelector(" + quoted(selector) + ")" }

func (p page) click(selector string) {
	p.t.Helper()
	p.Until(element(selector) + ".checkVisibility()")
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// enter gives a field a value, as if it were typed and left.
func (p page) enter(selector, value string) {
	p.t.Helper()
	p.Until(element(selector))
	browsertest.Evaluate[bool](p.Page, fmt.Sprintf(`((field) => {
		field.value = %s;
		return ["input", "change"].every((name) => field.dispatchEvent(new Event(name)));
	})(%s)`, quoted(value), element(selector)))
}

func (p page) shows(selector, words string) {
	p.t.Helper()
	p.Until(element(selector) + ".checkVisibility() && " + element(selector) + ".textContent.includes(" + quoted(words) + ")")
}

// settle waits for the result of the command that has these words.
func (p page) settle(words string) {
	p.t.Helper()
	p.shows("#command", words)
	p.Until(`document.body.ariaBusy === "false" && !document.querySelector(".stale, .unscored") && document.querySelector("#panel-score svg")`)
}

func (p page) value(expression string) string {
	p.t.Helper()
	return browsertest.Evaluate[string](p.Page, "String("+expression+")")
}

// clickWithin clicks at some shares of an element's width and height.
func (p page) clickWithin(selector string, across, down float64) {
	p.t.Helper()
	box := browsertest.Evaluate[struct{ X, Y, Width, Height float64 }](p.Page, element(selector)+".getBoundingClientRect().toJSON()")
	p.Do(chromedp.MouseClickXY(box.X+across*box.Width, box.Y+down*box.Height))
}

func (p page) requireNoSideScroll() {
	p.t.Helper()
	const wide = `[...document.querySelectorAll("html, main, .pane")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.id || e.tagName)`
	if found := p.value(wide); found != "" {
		p.t.Errorf("these are wider than the window: %s", found)
	}
}

var kernelPicture = element("#panel-kernel figure:last-child image") + `.getAttribute("href")`

func TestAStudyIsChangedAndSeen(t *testing.T) {
	t.Parallel()
	b := start(t, "study.js")
	p := b.open("")
	p.settle("simkern run study.js")
	first := p.value(kernelPicture)

	// A cell of the kernel picks its row and its column, in every panel.
	rows := strings.Fields(p.value(element("#panel-kernel [data-rows]") + ".dataset.rows"))
	p.clickWithin("#panel-kernel image", 0.99, 0.01)
	p.shows("#panel-kernel .hint", "have a similarity of")
	for _, panel := range []string{"map", "curves"} {
		p.Until(element("#panel-" + panel + " .picked.first[data-row='" + rows[0] + "']"))
		p.Until(element("#panel-" + panel + " .picked.second[data-row='" + rows[len(rows)-1] + "']"))
	}

	// A slider moves by keyboard, and a pinned result stays beside the new one.
	p.click("#pin")
	p.Do(chromedp.SendKeys(chromedp.CSS(`[id="control-set:kill"]`), strings.Repeat(kb.ArrowLeft, 6)))
	p.settle("--set kill=0.2")
	p.shows("#panel-kernel figure:first-child", "Pinned: kill 0.4")
	ticks := func(side string) string {
		return p.value(`[...document.querySelectorAll("#panel-curves figure:` + side + `-child text")].map((e) => e.textContent)`)
	}
	if pinned, now := ticks("first"), ticks("last"); pinned != now {
		t.Errorf("the pinned curves have the scales %s, and the new ones %s", pinned, now)
	}
	p.click("#pin")

	// Long work can be cancelled, and its answer never takes the place of a later one's.
	p.enter("#control-samples-number", "2000")
	p.enter("#control-trials-number", "200")
	p.enter("#control-similarity", "dtw")
	p.shows("#command", "dtw")
	p.click("#cancel")
	p.shows("#status", "Cancelled")
	p.click("#resume")
	p.shows("#cancel", "Cancel")
	p.click("#reset-all")
	p.shows("#status", "24 samples × 6 trials")
	p.settle("study.js")
	p.Until(kernelPicture + " === " + quoted(first))

	// An edit outlasts a reload, with its error at its line, and reaches the disk only by Save.
	p.click("#tab-code")
	p.enter("#source", strings.Replace(tumour, "samples: 24", "sample: 20", 1))
	p.shows("#problem", `did you mean "samples"`)
	p.Do(chromedp.Reload())
	p.shows(".line:nth-child(9).fault", "sample: 20")
	edited := strings.Replace(tumour, "samples: 24", "samples: 20", 1)
	p.enter("#source", edited)
	p.shows("#status", "20 samples")
	if b.read("study.js") != tumour {
		t.Error("the edit reached the disk unasked")
	}
	p.click("#save-file")
	p.shows("#code", "the page follows the file")
	if b.read("study.js") != edited {
		t.Error("the edit was not saved")
	}
	b.write("study.js", strings.Replace(tumour, "samples: 24", "samples: 130", 1))
	p.shows("#status", "130 samples")

	p.Do(chromedp.EmulateViewport(360, 740))
	for _, tab := range []string{"controls", "data", "code", "sweep", "save"} {
		p.click("#tab-" + tab)
		p.requireNoSideScroll()
	}
	for _, address := range p.Requests() {
		if !strings.HasPrefix(address, b.Address()) {
			t.Errorf("the page asked for %s", address)
		}
	}
}

func TestASpreadsheetGivesPredictionsWithNoTerminal(t *testing.T) {
	t.Parallel()
	b := start(t, "")
	b.write("decay-predictions.csv", "earlier work")
	p, desk := b.open(""), t.TempDir()
	p.Until(element("#own-files"))
	p.Do(chromedp.SetUploadFiles(chromedp.CSS("#own-files"), []string{clitest.Write(t, desk, "my cultures.csv", strings.Replace(cultures(), "strain", "souch\xe9", 1)), clitest.Write(t, desk, "decay.xml", decay)}))
	p.click("#own-start:enabled")
	p.enter("dialog #encoding", "windows-1252")
	p.click("dialog .primary")
	p.shows("#columns", "souché")
	p.shows("#columns", markup)
	p.enter("#role-5", "outcome")
	p.shows("#command", "--outcome left")
	p.shows("#problem", "No column reaches the model")
	p.Until(element("#role-5.outcome"))
	p.click("#link-1")
	p.enter("#link-input", "rate")
	p.enter("#link-way", "multiplies")
	p.click("dialog .primary")
	p.settle("simkern run decay.js --data 'my cultures.csv' --outcome left")
	p.shows("#columns .chip", "how fast")
	p.shows(".verdict", "simulation")

	p.click("#tab-save")
	p.click("#predict")
	for _, question := range []string{"Save your changes first?", "decay-predictions.csv is already there"} {
		p.shows("dialog", question)
		if b.read("decay-predictions.csv") != "earlier work" {
			t.Error("a file was replaced unasked")
		}
		p.click("dialog .primary")
	}
	p.shows("#saved-predictions", markup+"c21")
	if made := p.value(`document.querySelectorAll("img[src=x]").length`); made != "0" {
		t.Errorf("users' text made %s elements", made)
	}
	if saved, printed := b.read("decay-predictions.csv"), clitest.OK(t, "predict", filepath.Join(b.Folder(), "decay.run")).Stdout; saved != printed {
		t.Errorf("the page saved\n%s\nand the command prints\n%s", saved, printed)
	}
	p.Do(chromedp.Navigate(p.value(element("#saved-run a") + ".href")))
	p.shows("#verdict", "simulation")
}
