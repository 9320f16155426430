package similarity

import (
	"sync"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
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
	case p.shape.Values()+routine.Scratch > 128:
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
