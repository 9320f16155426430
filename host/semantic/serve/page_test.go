package serve

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/simkern/simkern/host/internal/browsertest"
)

const phoneWidth = 390

// visit is a person at the page, on a phone.
type visit struct {
	*browsertest.Page
	t *testing.T
}

// goOn takes steps that lead to another page, and waits for it.
func (v visit) goOn(steps ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	v.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, steps...)
		return err
	}))
}

// sees wants an element with the text, on a page that fits and has run no name as markup.
func (v visit) sees(selector, want string) {
	v.t.Helper()
	if got := browsertest.Evaluate[string](v.Page, "document.querySelector("+strconv.Quote(selector)+").innerText"); !strings.Contains(got, want) {
		v.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
	const opened = `document.querySelectorAll("details").forEach((fold) => fold.open = true); document.documentElement.scrollWidth`
	if width := browsertest.Evaluate[int](v.Page, opened); width > phoneWidth {
		v.t.Errorf("the page with %s is %d px wide", selector, width)
	}
	if browsertest.Evaluate[int](v.Page, "document.images.length") > 0 {
		v.t.Error("a name became an image")
	}
}

func TestPageInABrowser(t *testing.T) {
	site := start(t)
	v := visit{browsertest.Open(t, site), t}
	v.Do(chromedp.EmulateViewport(phoneWidth, 800))
	v.goOn(chromedp.SendKeys("#terms", "TP53, Mmd2\r"))
	v.sees("#unknown", "Mmd2 is not known; did you mean Mdm2?")
	v.goOn(chromedp.Click("#unknown a:not(.muted)"))
	v.sees("#hits h3", "Pulses of p53")
	if address := browsertest.Evaluate[string](v.Page, "decodeURIComponent(location.search)"); address != "?terms=TP53, Mdm2" {
		t.Errorf("the search's address is %q", address)
	}
	v.goOn(chromedp.Click("#hits li:first-child h3 a"))
	v.sees("#about", "p53-pulses.xml")
	v.sees("#about", "∅ → p53")
	v.goOn(chromedp.Click("li:first-child a.step"))
	v.sees("#pairs", "mitotic-arrest")
	v.sees("#unpaired", "ATM")

	v.goOn(chromedp.SendKeys("#q", "glukose\r"))
	v.sees("#entries", "chebi:17234")
	v.Do(chromedp.Navigate(site + "/?model=odd&top=2"))
	v.sees(`#about a[href="https://identifiers.org/pubmed/123"]`, "pubmed:123")
	v.sees(`#about a[href="https://identifiers.org/biomodels.db/MODEL1"]`, "MODEL1")
	v.sees("#count", "1 of ")
	v.goOn(chromedp.Click("#more a"))
	v.sees("#about", markup)
	v.sees("#hits > li + li", "Align")

	v.goOn(chromedp.SetUploadFiles("#model", []string{lessonFile(t, "models/glycolysis.xml")}), chromedp.Click("#search-model"))
	v.sees("button.step", "Align")
	v.Screenshot("semantic-upload")
	v.goOn(chromedp.Click(`button[formaction="/?second=odd"]`))
	v.sees("#pairs", markup)
	v.goOn(chromedp.Click("#again button"))
	v.sees(`#again [formaction="/?second=odd"]`, "annotations alone")
	v.Screenshot("semantic-alignment")

	v.goOn(chromedp.SendKeys("#list", "ERK2\nnothing"), chromedp.Click("#search-list"))
	v.sees("#hits", "erk-cascade")
	large := filepath.Join(t.TempDir(), "large.xml")
	check(t, os.WriteFile(large, nil, 0o600))
	check(t, os.Truncate(large, maxUpload+1))
	v.goOn(chromedp.SetUploadFiles("#model", []string{large}), chromedp.Click("#search-model"))
	v.sees("#error", "limit of 64 MB")
	if slices.ContainsFunc(v.Requests(), func(address string) bool { return !strings.HasPrefix(address, site) }) {
		t.Errorf("the page asked for %q", v.Requests())
	}
}
