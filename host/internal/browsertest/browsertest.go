// Package browsertest opens pages in headless Chromium for tests, which are
// skipped where chromium is not on the PATH.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Page is a browser tab. The test fails if a script throws or the browser logs an error.
type Page struct {
	t   testing.TB
	ctx context.Context

	mutex            sync.Mutex
	requests, faults []string
}

// Start gives chromedp's context for a browser, which lasts until stop or the time limit.
func Start(limit time.Duration) (ctx context.Context, stop func(), err error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.WindowSize(1100, 900), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-lcd-text", true),        // its coloured fringes spoil a screenshot
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it will not start with its sandbox
	ctx, stopClock := context.WithTimeout(context.Background(), limit)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	return ctx, func() {
		stopTab()
		stopBrowser()
		stopClock()
	}, nil
}

// Open loads an http address, or a file by its full path, in a browser that ends with the test.
func Open(t testing.TB, address string) *Page {
	t.Helper()
	ctx, stop, err := Start(3 * time.Minute)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(stop)
	page := &Page{t: t, ctx: ctx}
	page.must(chromedp.Listen(ctx, page.note))
	t.Cleanup(func() {
		page.mutex.Lock()
		defer page.mutex.Unlock()
		for _, fault := range page.faults {
			t.Errorf("the browser reports: %s", fault)
		}
	})
	if filepath.IsAbs(address) {
		address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(address)}).String()
	}
	page.Do(chromedp.Navigate(address))
	return page
}

func (p *Page) note(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(event.Request.URL, "data:") {
			p.requests = append(p.requests, event.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, event.ExceptionDetails.Text)
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError && event.Entry.Source != log.EntrySourceNetwork { // a test may want a 400
			p.faults = append(p.faults, event.Entry.Text)
		}
	}
}

// Do runs chromedp's steps, such as Click, SendKeys and WaitVisible.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, steps...))
}

// Evaluate returns the value of a JavaScript expression.
func Evaluate[Value any](p *Page, expression string) Value {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[Value](expression))
	p.must(err)
	return value
}

// Until waits for an expression to be truthy. One that throws is not so yet.
func (p *Page) Until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	p.Screenshot("failed")
	p.t.Fatalf("it never came true that %s; the page says:\n%s", expression, Evaluate[string](p, "document.body.innerText"))
}

// Picture is what the window shows, as PNG.
func (p *Page) Picture() []byte {
	p.t.Helper()
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.must(err)
	return picture
}

// Requests returns every address that the page has asked for, its own first.
func (p *Page) Requests() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}

// Screenshot saves the whole page as NAME.png in the folder that SIMKERN_SCREENSHOTS names, if it is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if folder := os.Getenv("SIMKERN_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		p.must(err)
		p.must(os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
