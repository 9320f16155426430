package similarity

import (
	"math"
	"slices"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/lanes"
)

// lowered compares a trial's responses in lanes.
type lowered struct {
	*ranked
	program *program
	classes []string

	groundwork groundwork
	tables     [tables][]float64 // one sample after another
	irregular  []bool            // by sample: goja must compare it
	keepsOnce  bool              // keptFirst and keptSecond are the same, as they mostly are
}

func newLowered(r *ranked, p *program, classes []string) *lowered {
	c := &lowered{ranked: r, program: p, classes: classes, irregular: make([]bool, r.Len())}
	c.tables[tags], c.tables[levels] = make([]float64, r.Len()*tagLength), r.Curves
	for sample, rank := range r.ranks {
		tag := c.row(tags, sample)
		tag[tagRank] = rank
		if r.usable(sample) {
			tag[tagUsable] = 1
		}
		if classes != nil {
			index, _ := slices.BinarySearch(classes, r.Texts[sample])
			tag[tagOutcome] = float64(index)
		} else if r.shape.HasOutcome {
			tag[tagOutcome] = r.Outcomes[sample]
		}
	}
	return c
}

func (c *lowered) row(from table, sample int) []float64 {
	width := c.program.widths[from]
	return c.tables[from][sample*width:][:width]
}

// workspace holds a tile's columns, one block of lanes after another.
type workspace struct {
	pairs                    *lanes.Machine
	alone                    [2]*lanes.Machine
	columns                  [tables][]float64
	reversedTags, reversedZs []float64
	scratch, kept            []float64
}

func (c *lowered) workspace() *workspace {
	p := c.program
	if w, ok := p.spare.Get().(*workspace); ok {
		return w
	}
	return &workspace{
		pairs: p.pairs.NewMachine(), alone: [2]*lanes.Machine{p.alone[0].NewMachine(), p.alone[1].NewMachine()},
		reversedTags: lanes.NewBank(tagLength * p.pairs.Lanes()), reversedZs: lanes.NewBank(p.pairs.Lanes()),
		scratch: lanes.NewBank(max(p.pairs.Len(scratch), p.alone[0].Len(scratch), p.alone[1].Len(scratch))),
		kept:    lanes.NewBank(batchSize * max(p.widths[keptFirst], p.widths[keptSecond])),
	}
}

// layOut gives each of some samples a lane, if the program reads that table.
func (c *lowered) layOut(w *workspace, from table, program *lanes.Program, first, count int) []float64 {
	if program.Len(columnBanks+int(from)) == 0 {
		return nil
	}
	width, block := c.program.widths[from], program.Lanes()
	if need := width * ((count + block - 1) / block * block); len(w.columns[from]) < need {
		w.columns[from] = lanes.NewBank(need)
	}
	if from == tags {
		clear(w.columns[from]) // so that spare lanes are not usable
	}
	for done := 0; done < count; done += block {
		lanes.Transpose(w.columns[from][done*width:], c.tables[from][(first+done)*width:], min(block, count-done), width, block)
	}
	return w.columns[from]
}

// Among implements [kernel.Comparison].
func (c *lowered) Among(samples []int) kernel.Comparison {
	return newLowered(c.among(samples), c.program, c.classes)
}

func (c *lowered) Compare(tile *kernel.Tile) error {
	if err := c.doGroundwork(tile); err != nil {
		return err
	}
	w, program := c.workspace(), c.program.pairs
	defer c.program.spare.Put(w)
	var columns [tables][]float64
	for from := range tables {
		if from == keptSecond && c.keepsOnce && columns[keptFirst] != nil {
			columns[from] = columns[keptFirst]
		} else {
			columns[from] = c.layOut(w, from, program, tile.Column, tile.Columns)
		}
	}
	var memory [banks][]float64
	memory[constants], memory[scratch] = c.program.constants, w.scratch
	for tile.Next() {
		for first := 0; first < tile.Columns; first += program.Lanes() {
			if err := tile.Stopped(); err != nil {
				return err
			}
			for from, bank := range columns {
				if bank != nil {
					memory[columnBanks+from] = bank[first*c.program.widths[from]:]
				}
			}
			column := tile.Column + first
			for row := max(tile.Row, column); row < tile.Row+tile.Rows; row++ {
				memory[out] = tile.Z[(row-tile.Row)*kernel.TileColumns+first:]
				if err := c.compareBlock(w, &memory, row, column, min(program.Lanes(), tile.Columns-first, row-column+1)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// compareBlock fills the bank out, for a row and count columns.
func (c *lowered) compareBlock(w *workspace, memory *[banks][]float64, row, column, count int) (err error) {
	if !c.usable(row) {
		return nil
	}
	for from := range tables {
		memory[rowBanks+int(from)] = c.row(from, row)
	}
	w.pairs.Run(memory[:]...)
	z, irregular := memory[out][:count], c.irregular[column:][:count]
	if c.irregular[row] || len(c.program.helpers) > 0 && slices.Contains(irregular, true) || arrays.IndexNotFinite(z) >= 0 {
		// goja either explains what went wrong, or copes with what lanes could not.
		for i, value := range z {
			if c.usable(column+i) && (c.irregular[row] || irregular[i] || !(math.Abs(value) <= math.MaxFloat64)) {
				if z[i], err = c.interpret(row, column+i); err != nil {
					return err
				}
				c.countDoubt()
			}
		}
	}
	if row%checkEvery == checkEvery-1 || c.Len() <= checkAllUpTo && c.original == nil {
		return c.checkBlock(w, *memory, row, column, z)
	}
	return nil
}

// countDoubt tells the user once goja is needed for more than a stray pair.
func (p *Plugin) countDoubt() {
	const many = 10_000
	if p.doubts.Add(1) == many {
		p.slowDown(&lower.Refusal{Where: p.function.Where, Construct: "values for which the compiled code gives up, such as an index that lengthens an array"})
	}
}

// checkBlock swaps the arguments, by negating the ranks.
func (c *lowered) checkBlock(w *workspace, memory [banks][]float64, row, column int, z []float64) error {
	tag := [tagLength]float64{tagRank: -c.ranks[row], tagOutcome: c.row(tags, row)[tagOutcome]}
	copy(w.reversedTags, memory[columnBanks+int(tags)])
	for i := range z {
		w.reversedTags[i] = -w.reversedTags[i] // the ranks come first
	}
	memory[rowBanks+int(tags)], memory[columnBanks+int(tags)], memory[out] = tag[:], w.reversedTags, w.reversedZs
	w.pairs.Run(memory[:]...)
	for i := range z {
		if c.usable(column+i) && !isSymmetric(z[i], w.reversedZs[i]) {
			if _, err := c.evaluate(row, column+i, true); err != nil {
				return c.blame(row, column+i, err)
			}
		}
	}
	return nil
}
