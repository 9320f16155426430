package similarity

import (
	"fmt"
	"sync"
	"time"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// table is a kind of numbers that each response has.
type table int

const (
	tags       table = iota // its rank and its outcome
	levels                  // of its curves
	helped                  // what helpers return for it
	keptFirst               // what is worked out from it alone, as the first argument
	keptSecond              // and as the second
	tables
)

const (
	tagRank = iota
	tagOutcome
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
	const noticeable = 2 * time.Second
	defer time.AfterFunc(noticeable, func() { r.notify("compiling the similarity, which is done once and takes longer for longer responses") }).Stop()
	delegate := func(expression string) (lower.Value, error) { return r.delegate(p, expression) }
	routine, err := l.Routine(l.g, delegate, l.arguments(l.unknown(0, classes), l.unknown(2, classes))...)
	if err != nil {
		return nil, err
	}
	first, second, rest := routine.Split(8*(p.widths[levels]+p.widths[helped]) + 1024)
	p.constants, p.widths[keptFirst], p.widths[keptSecond] = routine.Constants, first.Kept, second.Kept
	for i, part := range []*lower.Part{first, second} {
		if p.alone[i], err = r.checked(p.emitAlone(part)); err != nil {
			return nil, err
		}
	}
	if p.pairs, err = r.checked(p.emitPairs(rest)); err != nil {
		return nil, err
	}
	if len(routine.Delegated) > 0 && !r.helped.Swap(true) {
		cause := routine.Delegated[0]
		r.notify(fmt.Sprintf("%s: a part of the similarity is interpreted, once for each response, because of %s", cause.Where, cause.Construct))
	}
	return p, nil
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
	case part.Scratch > 1<<16:
		return lanes.Vector
	case max(p.widths[levels], p.widths[helped], p.widths[keptFirst])+part.Scratch > 128:
		return 2 * lanes.Vector
	}
	return 4 * lanes.Vector
}

func (p *program) emitAlone(part *lower.Part) (*lanes.Program, error) {
	g := graph.New()
	b := lanes.NewBuilder(g)
	p.emit(part, g, b, func(from table, _ lower.Side, item lanes.Index) graph.Node {
		return b.Load(columnBanks+int(from), item)
	})
	return b.Compile(lanes.Options{Lanes: min(p.lanesFor(part), batchSize), Uniform: []int{constants}})
}

func (p *program) emitPairs(part *lower.Part) (*lanes.Program, error) {
	g := graph.New()
	b := lanes.NewBuilder(g)
	rowFirst := g.Le(g.Var(rowBanks+int(tags), tagRank), g.Var(columnBanks+int(tags), tagRank))
	p.emit(part, g, b, func(from table, side lower.Side, item lanes.Index) graph.Node {
		row, column := b.Load(rowBanks+int(from), item), b.Load(columnBanks+int(from), item)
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

func (p *program) emit(part *lower.Part, g *graph.Graph, b *lanes.Builder, load func(table, lower.Side, lanes.Index) graph.Node) {
	part.Emit(lower.Target{
		Graph: g, Builder: b, Scratch: scratch, Tables: constants, Out: out,
		Input: func(number int, side lower.Side, item lanes.Index) graph.Node {
			return load(p.inputs[number].table, side, item.Add(p.inputs[number].start))
		},
		LoadKept: func(side lower.Side, item lanes.Index) graph.Node {
			if side == lower.First {
				return load(keptFirst, side, item)
			}
			return load(keptSecond, side, item)
		},
	})
}
