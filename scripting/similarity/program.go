package similarity

import (
	"fmt"
	"sync"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// table is a kind of numbers that each response has.
type table int

const (
	tags       table = iota // its rank, its outcome, and whether its run went well
	levels                  // of its curves
	helped                  // what helpers return for it
	keptFirst               // what is worked out from it alone, as the first argument
	keptSecond              // and as the second
	tables
)

const (
	tagRank = iota
	tagOutcome
	tagUsable
	tagLength
)

// A program's banks. The one for pairs compares a row, whose tables are uniform, with a column in each lane.
const (
	constants = iota
	scratch
	out
	columnBanks
	rowBanks = columnBanks + int(tables)
	banks    = rowBanks + int(tables)
)

// input is where one of a routine's inputs lies.
type input struct {
	table table
	start int
}

type program struct {
	alone     [2]*lanes.Program // for keptFirst and keptSecond
	pairs     *lanes.Program
	constants []float64
	inputs    []input
	helpers   []*helper
	widths    [tables]int
	spare     sync.Pool // of *workspace
}

// compile returns why not, if the function cannot run in lanes.
func (r *ranked) compile(classes []string) (*program, error) {
	l, err := r.lower()
	if err != nil {
		return nil, err
	}
	p := &program{inputs: []input{{levels, 0}, {tags, tagOutcome}, {levels, 0}, {tags, tagOutcome}}}
	p.widths[tags], p.widths[levels] = tagLength, r.shape.Values()
	patience, charge := l.guest.Borrow()
	defer charge()
	wait := newWaiter(patience)
	parts, err := r.analyse(wait, l, p, classes)
	if err != nil {
		return nil, err
	}
	routine := parts[0].Routine
	p.constants, p.widths[keptFirst], p.widths[keptSecond] = routine.Constants, parts[0].Kept, parts[1].Kept
	if err := r.emitParts(wait, p, parts); err != nil {
		return nil, err
	}
	if len(routine.Delegated) > 0 && !r.helped.Swap(true) {
		cause := routine.Delegated[0]
		r.observer.Note(fmt.Sprintf("%s: a part of the similarity is interpreted, once for each response, because of %s", cause.Where, cause.Construct))
	}
	return p, nil
}

// analyse returns the work on each response alone, and then that on the pair. How long that takes cannot be
// foretold, so its progress is towards the limits at which it would give up.
func (r *ranked) analyse(wait *waiter, l *lowering, p *program, classes []string) ([3]*lower.Part, error) {
	const units = 10_000
	advance, finish := r.observer.Begin("analysing the similarity", units)
	defer finish()
	done := 0
	l.Progress = func(share float64) {
		advance(int(share*units) - done)
		done = int(share * units)
	}
	delegate := wait.guard(func(expression string) (lower.Value, error) { return r.delegate(p, expression) })
	arguments := l.arguments(l.unknown(0, classes), l.unknown(2, classes))
	var parts [3]*lower.Part
	err := wait.await(func() error {
		routine, err := l.Routine(l.g, delegate, arguments...)
		if err == nil {
			parts[0], parts[1], parts[2] = routine.Split(8*(p.widths[levels]+p.widths[helped]) + 1024)
		}
		l.Progress(1)
		return err
	})
	if err != nil {
		return [3]*lower.Part{}, err
	}
	return parts, nil
}

// emitParts takes a time in proportion to their sizes.
func (r *ranked) emitParts(wait *waiter, p *program, parts [3]*lower.Part) error {
	advance, finish := r.observer.Begin("compiling the similarity", parts[0].Size()+parts[1].Size()+parts[2].Size())
	defer finish()
	for i, part := range parts {
		err := wait.await(func() (err error) {
			if i < len(p.alone) {
				p.alone[i], err = r.checked(p.emitAlone(part))
			} else {
				p.pairs, err = r.checked(p.emitPairs(part))
			}
			return err
		})
		if err != nil {
			return err
		}
		advance(part.Size())
	}
	return nil
}

func (p *Plugin) checked(compiled *lanes.Program, err error) (*lanes.Program, error) {
	const mostOperations = 1e9 // for one lane, since a run cannot be interrupted
	if err != nil {
		return nil, &lower.Refusal{Where: p.function.Where, Construct: "a program this large (" + err.Error() + ")"}
	} else if compiled.Cost() > mostOperations {
		return nil, &lower.Refusal{Where: p.function.Where, Construct: "a function of over a billion steps"}
	}
	return compiled, nil
}

// lanesFor takes several vectors at once, to hide the wait for each sum, unless
// their data would crowd the cache.
func (p *program) lanesFor(part *lower.Part) int {
	switch {
	case part.Scratch > 1<<19:
		return lanes.Vector
	case part.Scratch > max(1<<13, 8*p.widths[levels]) && part.Scratch <= 1<<16:
		return 4 * lanes.Vector // in a table, each cell waits for its neighbour
	case max(p.widths[levels], p.widths[helped], p.widths[keptFirst])+part.Scratch > 128:
		return 2 * lanes.Vector
	}
	return 4 * lanes.Vector
}

func (p *program) emitAlone(part *lower.Part) (*lanes.Program, error) {
	g := graph.New()
	b := lanes.NewBuilder(g)
	p.emit(part, g, b, func(from table, _ lower.Side, item func(bank int) graph.Node) graph.Node {
		return item(columnBanks + int(from))
	})
	return b.Compile(lanes.Options{Lanes: min(p.lanesFor(part), batchSize), Uniform: []int{constants}})
}

func (p *program) emitPairs(part *lower.Part) (*lanes.Program, error) {
	g := graph.New()
	b := lanes.NewBuilder(g)
	rowFirst := g.Le(g.Var(rowBanks+int(tags), tagRank), g.Var(columnBanks+int(tags), tagRank))
	p.emit(part, g, b, func(from table, side lower.Side, item func(bank int) graph.Node) graph.Node {
		row, column := item(rowBanks+int(from)), item(columnBanks+int(from))
		if side == lower.First {
			return g.Select(rowFirst, row, column)
		}
		return g.Select(rowFirst, column, row)
	})
	uniform := []int{constants}
	for from := range tables {
		uniform = append(uniform, rowBanks+int(from))
	}
	return b.Compile(lanes.Options{Lanes: p.lanesFor(part), Uniform: uniform})
}

// loader takes an item from the banks that hold a table.
type loader func(from table, side lower.Side, item func(bank int) graph.Node) graph.Node

func (p *program) emit(part *lower.Part, g *graph.Graph, b *lanes.Builder, load loader) {
	loadInput := func(from input, side lower.Side, item lower.Item) graph.Node {
		return load(from.table, side, func(bank int) graph.Node { return item(bank, from.start) })
	}
	part.Emit(lower.Target{
		Graph: g, Builder: b, Scratch: scratch, Tables: constants, Out: out, Wanted: g.Var(columnBanks+int(tags), tagUsable),
		Input: func(number int, side lower.Side, item lower.Item) graph.Node {
			return loadInput(p.inputs[number], side, item)
		},
		LoadKept: func(side lower.Side, item lower.Item) graph.Node {
			if side == lower.First {
				return loadInput(input{table: keptFirst}, side, item)
			}
			return loadInput(input{table: keptSecond}, side, item)
		},
	})
}
