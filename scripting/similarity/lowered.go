package similarity

import (
	"math"
	"slices"
	"sync"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/lanes"
)

// The banks of a program, which compares one row with a column in each lane.
const (
	rowCurves = iota
	rowTag
	constants
	columnCurves
	columnTags
	scratch
	similarities
)

// A tag holds what there is to a response beside its curves.
const (
	tagRank = iota
	tagOutcome
	tagLength
)

// The inputs of a lowered function, for its first argument. Those of the second follow.
const (
	inputCurves = iota
	inputOutcome
	inputsEach
)

type program struct {
	*lanes.Program
	constants []float64
	spare     sync.Pool // of *workspace
}

// workspace holds a tile's columns, one block of lanes after another.
type workspace struct {
	machine                           *lanes.Machine
	curves, tags, scratch, reversedZs []float64
}

func (p *Plugin) describe(g *graph.Graph, firstInput int, classes []string) lower.Value {
	numbers := func(values []float64) lower.Value {
		items := make([]lower.Value, len(values))
		for i, value := range values {
			items[i] = lower.Number(g.Const(value))
		}
		return lower.List(items...)
	}
	names := make([]lower.Value, len(p.shape.Entities))
	for i, name := range p.shape.Entities {
		names[i] = lower.Text(name)
	}
	outcome := lower.Undefined()
	if classes != nil {
		outcome = lower.InputChoice(firstInput+inputOutcome, classes)
	} else if p.shape.HasOutcome {
		outcome = lower.Input(firstInput + inputOutcome)
	}
	curves := lower.Input(firstInput+inputCurves, len(p.shape.Entities), len(p.shape.Times))
	return lower.Object(responseKeys, []lower.Value{curves, outcome, numbers(p.shape.Times), lower.List(names...), numbers(p.shape.Scales)})
}

// compile returns why not, if the function cannot run in lanes.
func (p *Plugin) compile(classes []string) (*program, error) {
	const mostOperations = 1e9 // for one pair, since a run cannot be interrupted
	function, err := lower.Open(p.function)
	if err != nil {
		return nil, err
	}
	source := graph.New()
	routine, err := function.Routine(source, p.describe(source, 0, classes), p.describe(source, inputsEach, classes))
	if err != nil {
		return nil, err
	}
	compiled, err := emit(routine, p.lanesFor(routine))
	if err != nil {
		return nil, &lower.Refusal{Where: p.function.Where, Construct: "a program this large (" + err.Error() + ")"}
	} else if compiled.Cost() > mostOperations {
		return nil, &lower.Refusal{Where: p.function.Where, Construct: "a function of over a billion steps"}
	}
	return &program{Program: compiled, constants: routine.Constants}, nil
}

// lanesFor takes several vectors at once, to hide the wait for each sum, unless
// their data would crowd the cache.
func (p *Plugin) lanesFor(routine *lower.Routine) int {
	switch {
	case routine.Scratch > 1<<16:
		return lanes.Vector
	case p.shape.values()+routine.Scratch > 128:
		return 2 * lanes.Vector
	}
	return 4 * lanes.Vector
}

func emit(routine *lower.Routine, width int) (*lanes.Program, error) {
	g := graph.New()
	b := lanes.NewBuilder(g)
	rowFirst := g.Le(g.Var(rowTag, tagRank), g.Var(columnTags, tagRank))
	input := func(input int, item lanes.Index) graph.Node {
		row, column := g.Var(rowTag, tagOutcome), g.Var(columnTags, tagOutcome)
		if input%inputsEach == inputCurves {
			row, column = b.Load(rowCurves, item), b.Load(columnCurves, item)
		}
		if input < inputsEach {
			return g.Select(rowFirst, row, column)
		}
		return g.Select(rowFirst, column, row)
	}
	z := routine.Emit(lower.Target{Graph: g, Builder: b, Scratch: scratch, Constants: constants, Input: input})
	b.Store(similarities, lanes.At(0), z)
	return b.Compile(lanes.Options{Lanes: width, Uniform: []int{rowCurves, rowTag, constants}})
}

// lowered compares a trial's responses in lanes.
type lowered struct {
	*ranked
	program *program
	tags    []float64 // by sample
}

func newLowered(r *ranked, p *program, classes []string) *lowered {
	c := &lowered{r, p, make([]float64, r.Samples*tagLength)}
	for sample, rank := range r.ranks {
		tag := c.tags[sample*tagLength:]
		if tag[tagRank] = rank; classes != nil {
			index, _ := slices.BinarySearch(classes, r.Classes[sample])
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
		machine: c.program.NewMachine(), curves: lanes.NewBank(c.shape.values() * kernel.TileColumns),
		tags: lanes.NewBank(2 * tagLength * kernel.TileColumns), scratch: lanes.NewBank(c.program.Len(scratch)),
		reversedZs: lanes.NewBank(c.program.Lanes()),
	}
}

func (c *lowered) Compare(tile *kernel.Tile) error {
	w, width := c.workspace(), c.program.Lanes()
	defer c.program.spare.Put(w)
	c.layOut(w, tile.Column, tile.Columns)
	for tile.Next() {
		for first := 0; first < tile.Columns; first += width {
			for r := range tile.Rows {
				row, column := tile.Row+r, tile.Column+first
				if needed := min(width, tile.Columns-first, row-column+1); needed > 0 && c.usable(row) {
					if err := c.compareBlock(w, row, column, first, tile.Z[r*kernel.TileColumns+first:][:width], needed); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// layOut gives each column a lane. A second set of tags, with the ranks negated, swaps the arguments.
func (c *lowered) layOut(w *workspace, column, columns int) {
	width, values := c.program.Lanes(), c.shape.values()
	for i := range columns {
		first, lane := i-i%width, i%width
		curves, tags := w.curves[first*values:], w.tags[first*tagLength:]
		for k, level := range c.curves(column + i) {
			curves[k*width+lane] = level
		}
		for k, value := range reversed(c.tags[(column+i)*tagLength:]) {
			tags[k*width+lane], tags[tagLength*kernel.TileColumns+k*width+lane] = c.tags[(column+i)*tagLength+k], value
		}
	}
}

func reversed(tag []float64) [tagLength]float64 {
	return [tagLength]float64{tagRank: -tag[tagRank], tagOutcome: tag[tagOutcome]}
}

func (c *lowered) compareBlock(w *workspace, row, column, first int, z []float64, needed int) (err error) {
	curves, tags := w.curves[first*c.shape.values():], w.tags[first*tagLength:]
	w.machine.Run(c.curves(row), c.tags[row*tagLength:], c.program.constants, curves, tags, w.scratch, z)
	for i, value := range z[:needed] {
		// goja either explains what went wrong, or copes with what lanes could not.
		if !(math.Abs(value) <= math.MaxFloat64) && c.usable(column+i) {
			if z[i], err = c.interpret(row, column+i); err != nil {
				return err
			}
		}
	}
	if row%checkEvery != checkEvery-1 && c.Samples > checkAllUpTo {
		return nil
	}
	tag := reversed(c.tags[row*tagLength:])
	w.machine.Run(c.curves(row), tag[:], c.program.constants, curves, tags[tagLength*kernel.TileColumns:], w.scratch, w.reversedZs)
	for i, value := range z[:needed] {
		if c.usable(column+i) && c.checkSymmetry(value, w.reversedZs[i]) != nil {
			if _, err := c.evaluate(row, column+i, true); err != nil {
				return &PairError{kernel.Pair{I: row, J: column + i}, err}
			}
		}
	}
	return nil
}
