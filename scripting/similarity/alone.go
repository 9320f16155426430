package similarity

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/lanes"
)

// batchSize is the number of responses that are worked on at once, before any pair.
const batchSize = 2 * lanes.Vector

// groundwork fills a trial's tables when they are first needed. All who wait for it share in it.
type groundwork struct {
	allocate, finish sync.Once
	batches          []func() error
	claimed          atomic.Int64
}

func (c *lowered) doGroundwork(tile *kernel.Tile) error {
	work := &c.groundwork
	work.allocate.Do(func() {
		for from := helped; from < tables; from++ {
			c.tables[from] = make([]float64, c.Len()*c.program.widths[from])
		}
		for first := 0; first < c.Len(); first += batchSize {
			work.batches = append(work.batches, sync.OnceValue(func() error { return c.doBatch(first, min(first+batchSize, c.Len())) }))
		}
	})
	for next := work.claimed.Add(1); next <= int64(len(work.batches)); next = work.claimed.Add(1) {
		if err := cmp.Or(tile.Stopped(), work.batches[next-1]()); err != nil {
			return err
		}
	}
	for _, batch := range work.batches {
		if err := batch(); err != nil {
			return err
		}
	}
	work.finish.Do(func() {
		sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
		if c.keepsOnce = slices.EqualFunc(c.tables[keptFirst], c.tables[keptSecond], sameBits); c.keepsOnce {
			c.tables[keptSecond] = c.tables[keptFirst]
		}
	})
	return nil
}

func (c *lowered) doBatch(first, end int) error {
	if err := c.callHelpers(first, end); err != nil {
		return err
	}
	w := c.workspace()
	defer c.program.spare.Put(w)
	for i, program := range c.program.alone {
		to, width := keptFirst+table(i), program.Lanes()
		for at := first; at < end && c.program.widths[to] > 0; at += width {
			count := min(width, end-at)
			var memory [banks][]float64
			for from := range keptFirst {
				memory[columnBanks+int(from)] = c.layOut(w, from, program, at, count)
			}
			memory[constants], memory[scratch], memory[out] = c.program.constants, w.scratch, w.kept
			clear(w.kept)
			w.alone[i].Run(memory[:]...)
			for lane := range count {
				row := c.row(to, at+lane)
				for k := range row {
					row[k] = w.kept[k*width+lane]
				}
			}
		}
	}
	return nil
}

// callHelpers leaves a sample to goja if a helper fails on it, or returns another form.
func (c *lowered) callHelpers(first, end int) error {
	if len(c.program.helpers) == 0 {
		return nil
	}
	guest, err := c.borrow()
	if err != nil {
		return err
	}
	defer c.giveBack(guest)
	var numbers []float64
	for sample := first; sample < end; sample++ {
		numbers = numbers[:0]
		for _, h := range c.program.helpers {
			if !c.usable(sample) || c.irregular[sample] {
				break
			}
			found, err := guest.help(h, c.ranked, sample, &numbers)
			if c.irregular[sample] = err != nil || !found.equal(h.form); c.irregular[sample] && err == nil {
				c.slowDown(&lower.Refusal{Where: c.function.Where, Construct: irregular})
			}
		}
		copy(c.row(helped, sample), numbers)
	}
	return nil
}
