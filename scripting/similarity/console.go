package similarity

import (
	"strings"
	"sync"
	"sync/atomic"
)

// console lets a plugin print a few lines. One for each pair would be millions.
type console struct {
	lines  atomic.Int64
	chosen *bool // all or nothing, for one pair
	cutOff sync.Once
}

func (p *Plugin) mayPrint() bool {
	const mostLines = 10
	if p.console.chosen != nil {
		return *p.console.chosen
	}
	if p.console.lines.Add(1) <= mostLines {
		return true
	}
	p.cutOffPrinting()
	return false
}

func (p *Plugin) cutOffPrinting() {
	p.console.cutOff.Do(func() {
		p.observer.Note("the similarity's console.log is shown only for its first calls; to see all of it for one pair, give `simkern check` --pair ID,ID")
	})
}

// showPrinting interprets a few pairs, as lanes print nothing.
func (r *ranked) showPrinting() {
	if !strings.Contains(r.function.Bundle.Syntax.File.Source(), "console.") {
		return
	}
	guest, err := r.borrow() // what setup prints is not cut off
	if err != nil {
		return
	}
	r.giveBack(guest)
	before, samples := r.console.lines.Load(), r.firstUsable(4)
	for _, sample := range samples[min(1, len(samples)-1):] {
		_, _ = r.evaluate(samples[0], sample, false) // lanes will meet any error too
	}
	if r.console.lines.Load() > before {
		r.cutOffPrinting()
	}
}
