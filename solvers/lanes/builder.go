package lanes

import (
	"fmt"
	"maps"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// Limits keep every address and count within 32 bits.
const (
	maxBanks = 1 << 10
	maxLanes = 1 << 10
	maxBytes = 1<<31 - 1 // of one bank
	maxCount = 1 << 30   // of one loop
)

// Builder writes a program with loops, statement by statement. Values are nodes of
// its graph: Var(bank, i) is that item as it stood when the run began, while Load
// sees earlier Stores. Terms that do not change in a loop are moved out of it, and
// unused ones are dropped. Mistakes are reported by Compile.
type Builder struct {
	g       *graph.Graph
	open    []*block // the program, then each loop being written
	cursors []cursor
	known   map[cursor]int32
	loads   map[graph.Node]address
	recent  map[int]map[address]graph.Node // by bank: what the present block knows an item to hold
	items   map[int]int                    // by bank: how many are touched
	written map[int]bool
	err     error
}

// block is the body of a loop, or the whole program.
type block struct {
	statements                    []statement
	count                         Index
	limit                         address // count, as a cursor and an offset
	initial, carried, next, final []graph.Node
	counter                       graph.Node // the carried value that Number uses, or Zero
	endsEarly                     bool
	goOn                          graph.Node
}

// statement is opLoop, opStore, opPrefetch, opGather, opScatter, or opMemory for a load.
type statement struct {
	op     graph.Op
	loop   *block
	at     address
	node   graph.Node
	picked graph.Node // the item of a gather or scatter
}

// NewBuilder starts an empty program whose values are nodes of g.
func NewBuilder(g *graph.Graph) *Builder {
	return &Builder{
		g: g, open: []*block{{}}, known: map[cursor]int32{}, loads: map[graph.Node]address{},
		recent: map[int]map[address]graph.Node{}, items: map[int]int{}, written: map[int]bool{},
	}
}

// Load returns an item of a bank as it stands at this point of the program.
func (b *Builder) Load(bank int, i Index) graph.Node {
	at := b.item(bank, i)
	if n, ok := b.recent[bank][at]; ok {
		return n
	}
	n := b.fresh()
	b.loads[n] = at
	if b.recent[bank] == nil {
		b.recent[bank] = map[address]graph.Node{}
	}
	b.recent[bank][at] = n
	b.add(statement{op: opMemory, at: at, node: n})
	return n
}

// Store writes an item of a bank.
func (b *Builder) Store(bank int, i Index, value graph.Node) {
	at := b.item(bank, i)
	b.written[bank] = true
	if len(b.recent[bank]) != 1 { // any item may be the one that changes
		b.recent[bank] = map[address]graph.Node{}
	}
	clear(b.recent[bank])
	b.recent[bank][at] = value
	b.add(statement{op: opStore, at: at, node: value})
}

// Prefetch asks for an item to be brought into cache. It may lie beyond its bank's end,
// but the bank may not be empty.
func (b *Builder) Prefetch(bank int, i Index) {
	b.items[bank] = max(b.items[bank], 1)
	b.add(statement{op: opPrefetch, at: b.address(bank, i)})
}

// Loop repeats what body writes count times, with i counting from 0. The carried
// values begin as initial, body returns those of the next turn, and Loop returns the
// last. Nothing else that depends on the loop may be used after it. Body is called
// at most once.
//
// The count may depend on outer counters. An index must be in range even for those
// of their values that leave this loop with no turn.
func (b *Builder) Loop(count Index, initial []graph.Node, body func(i Index, carried []graph.Node) []graph.Node) []graph.Node {
	depth := len(b.open)
	most := b.greatest(count)
	if depth > MaxDepth || most > maxCount || b.greatest(count.Times(-1)) > maxCount {
		b.fail(fmt.Errorf("loops may nest %d deep and turn %d times", MaxDepth, maxCount))
	}
	if most <= 0 || b.err != nil {
		return initial
	}
	loop := &block{count: count, limit: b.address(counting, count), initial: slices.Clone(initial)}
	for range initial {
		loop.carried, loop.final = append(loop.carried, b.fresh()), append(loop.final, b.fresh())
	}
	var i Index
	i.strides[depth-1] = 1
	b.open = append(b.open, loop)
	clear(b.recent)
	loop.next = slices.Clone(body(i, slices.Clone(loop.carried)))
	clear(b.recent)
	b.open = b.open[:depth]
	if len(loop.next) != len(initial) {
		b.fail(fmt.Errorf("a loop carries %d values but its body returns %d", len(initial), len(loop.next)))
	}
	final := slices.Clone(loop.final)
	if loop.counter != graph.Zero {
		loop.initial, loop.next = append(loop.initial, graph.Zero), append(loop.next, b.g.Add(loop.counter, graph.One))
		loop.carried, loop.final = append(loop.carried, loop.counter), append(loop.final, b.fresh())
	}
	b.add(statement{op: opLoop, loop: loop})
	return final
}

// Number returns an index as a value.
func (b *Builder) Number(i Index) graph.Node {
	sum := b.g.Const(float64(i.offset))
	for depth, loop := range b.loopsOf(i) {
		if stride := i.strides[depth]; stride != 0 {
			if loop.counter == graph.Zero {
				loop.counter = b.fresh()
			}
			sum = b.g.Sum(sum, b.g.Scale(float64(stride), loop.counter))
		}
	}
	return sum
}

// Compile turns what has been written into a program, for the back end that [Backend] names.
func (b *Builder) Compile(options Options) (*Program, error) {
	chosen := choice()
	if chosen.err != nil {
		return nil, chosen.err
	}
	return b.compile(options, chosen.target)
}

// compile interprets if there is no target.
func (b *Builder) compile(options Options, t *target) (*Program, error) {
	if options.Lanes == 0 {
		options.Lanes = Vector
	}
	if options.Lanes < 0 || options.Lanes > maxLanes || options.Lanes%Vector != 0 {
		return nil, fmt.Errorf("lanes: %d lanes are not a multiple of %d up to %d", options.Lanes, Vector, maxLanes)
	}
	if b.err != nil {
		return nil, b.err
	}
	c := lower(b, options, t != nil)
	lengths := b.lengths(c)
	if b.err != nil {
		return nil, b.err
	}
	p := &Program{lanes: options.Lanes, lengths: lengths, listing: c.snapshot()}
	sizes, turns := c.extents()
	for i, size := range sizes {
		p.cost += float64(size) * turns[i]
	}
	if t != nil {
		var err error
		if p.native, err = emit(c, t); err == nil {
			return p, nil
		}
		return b.compile(options, nil) // pages can be refused at any time, and the results are the same
	}
	p.interpreter = newInterpreter(c)
	return p, nil
}

func (b *Builder) lengths(c *code) []int {
	var lengths []int
	for _, bank := range slices.Sorted(maps.Keys(b.items)) {
		lengths = append(lengths, make([]int, bank-len(lengths))...)
		lengths = append(lengths, b.items[bank]*c.itemLength(bank))
		if lengths[bank] > maxBytes/8 {
			b.fail(fmt.Errorf("bank %d is larger than 2 GB", bank))
		}
		if b.written[bank] && c.uniform(bank) {
			b.fail(fmt.Errorf("uniform bank %d is written", bank))
		}
	}
	return lengths
}

func (b *Builder) fail(err error) {
	if b.err == nil {
		b.err = fmt.Errorf("lanes: %w", err)
	}
}

func (b *Builder) add(s statement) {
	present := b.open[len(b.open)-1]
	present.statements = append(present.statements, s)
}

func (b *Builder) fresh() graph.Node { return b.g.Var(placeholder, b.g.Len()) }
