package similarity

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/lanes"
)

// lowered compares a trial's responses in lanes.
type lowered struct {
	*ranked
	program *program
	tags    []float64 // by sample
}

func newLowered(r *ranked, p *program, classes []string) *lowered {
	c := &lowered{r, p, make([]float64, r.Len()*tagLength)}
	for sample, rank := range r.ranks {
		tag := c.tags[sample*tagLength:]
		tag[tagRank] = rank
		if classes != nil {
			index, _ := slices.BinarySearch(classes, r.Texts[sample])
			tag[tagOutcome] = float64(index)
		} else if r.shape.HasOutcome {
			tag[tagOutcome] = r.Outcomes[sample]
		}
	}
	return c
}

func (c *lowered) workspace() *workspace {
	if w, ok := c.program.spare.Get().(*workspace); ok {
		return w
	}
	return &workspace{
		machine: c.program.NewMachine(), curves: lanes.NewBank(c.shape.Values() * kernel.TileColumns),
		tags: lanes.NewBank(2 * tagLength * kernel.TileColumns), scratch: lanes.NewBank(c.program.Len(scratch)),
		reversedZs: lanes.NewBank(c.program.Lanes()),
	}
}

func (c *lowered) Compare(tile *kernel.Tile) error {
	w, width := c.workspace(), c.program.Lanes()
	defer c.program.spare.Put(w)
	columns := make([]int, tile.Columns)
	for i := range columns {
		columns[i] = tile.Column + i
	}
	c.layOut(w, columns)
	for tile.Next() {
		for first := 0; first < len(columns); first += width {
			for r := max(0, columns[first]-tile.Row); r < tile.Rows; r++ {
				row := tile.Row + r
				block := columns[first:min(first+width, len(columns), row-tile.Column+1)]
				check := row%checkEvery == checkEvery-1 || c.Len() <= checkAllUpTo && c.original == nil
				if err := c.compareBlock(w, row, block, first, tile.Z[r*kernel.TileColumns+first:], check); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Among implements [kernel.Comparison].
func (c *lowered) Among(samples []int) kernel.Comparison {
	return &lowered{c.among(samples), c.program, arrays.PickRows(c.tags, tagLength, samples)}
}

// layOut gives each column a lane. A second set of tags, with the ranks negated, swaps the arguments.
func (c *lowered) layOut(w *workspace, columns []int) {
	width, values := c.program.Lanes(), c.shape.Values()
	for i, column := range columns {
		first, lane := i-i%width, i%width
		curves, tags := w.curves[first*values:], w.tags[first*tagLength:]
		for k, level := range c.curves(column) {
			curves[k*width+lane] = level
		}
		for k, value := range reversed(c.tags[column*tagLength:]) {
			tags[k*width+lane], tags[tagLength*kernel.TileColumns+k*width+lane] = c.tags[column*tagLength+k], value
		}
	}
}

func reversed(tag []float64) [tagLength]float64 {
	return [tagLength]float64{tagRank: -tag[tagRank], tagOutcome: tag[tagOutcome]}
}

// compareBlock fills z for a row and the columns that were laid out from first on.
func (c *lowered) compareBlock(w *workspace, row int, columns []int, first int, z []float64, check bool) (err error) {
	if !c.usable(row) {
		return nil
	}
	curves, tags := w.curves[first*c.shape.Values():], w.tags[first*tagLength:]
	w.machine.Run(c.curves(row), c.tags[row*tagLength:], c.program.constants, curves, tags, w.scratch, z)
	for i, value := range z[:len(columns)] {
		// goja either explains what went wrong, or copes with what lanes could not.
		if !(math.Abs(value) <= math.MaxFloat64) && c.usable(columns[i]) {
			if z[i], err = c.interpret(row, columns[i]); err != nil {
				return err
			}
		}
	}
	if !check {
		return nil
	}
	tag := reversed(c.tags[row*tagLength:])
	w.machine.Run(c.curves(row), tag[:], c.program.constants, curves, tags[tagLength*kernel.TileColumns:], w.scratch, w.reversedZs)
	for i, column := range columns {
		if c.usable(column) && c.checkSymmetry(z[i], w.reversedZs[i]) != nil {
			if _, err := c.evaluate(row, column, true); err != nil {
				return c.blame(row, column, err)
			}
		}
	}
	return nil
}
