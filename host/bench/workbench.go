package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/simkern/simkern/host/internal/browsertest"
	"github.com/simkern/simkern/scripts"
)

func init() { suites["workbench"] = benchWorkbench }

//go:embed workbench.js
var moveSlider string

// benchWorkbench moves a slider of each lesson in Chromium, on the wall clock, as that is what a
// user waits for. The browser draws without a graphics card, and shares the cores with simkern.
func benchWorkbench(b *bench) {
	server := exec.Command(b.binary, "open", b.scratch, "--no-browser", "--listen", "0", "--workers", "2")
	printed, err := server.StdoutPipe()
	b.must(err)
	b.must(server.Start())
	defer func() {
		_ = server.Process.Kill() // it has nothing to save
		_ = server.Wait()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	b.must(err)
	ctx, stop, err := browsertest.Start(10 * time.Minute)
	b.must(err)
	defer stop()
	guides, err := scripts.Guides()
	b.must(err)
	for _, guide := range guides {
		b.must(chromedp.Do(ctx, chromedp.EmulateViewport(1440, 860), chromedp.Navigate("about:blank"), chromedp.Navigate(strings.TrimSpace(address)+"#lesson="+guide.Name)))
		waits, err := chromedp.Run(ctx, chromedp.Evaluate[struct{ Figures, Score []float64 }](moveSlider, chromedp.EvalAwaitPromise))
		b.must(err)
		b.waited("`"+guide.Name+"`: curves and kernel", waits.Figures, 150)
		b.waited("`"+guide.Name+"`: score", waits.Score, 1000)
	}
}

// waited prints a row that is met if nine in ten of the waits are within a ceiling, in milliseconds.
func (b *bench) waited(job string, waits []float64, ceiling float64) {
	slices.Sort(waits)
	median, high := waits[len(waits)/2], waits[len(waits)*9/10-1]
	b.row(job, fmt.Sprintf("median %.0f ms, nine in ten within %.0f ms", median, high), "", "", fmt.Sprintf("≤ %g ms", ceiling), high <= ceiling)
}
