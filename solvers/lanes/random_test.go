package lanes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

var awkward = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, -2.5, 10, 1e-310, -5e-324, 1e308, -1e200, 1e-200, 710, -745, 1 << 53,
	math.Inf(1), math.Inf(-1), math.NaN(),
}

// randomProgram writes a program twice: to a Builder, and as closures that do one
// lane's work directly.
type randomProgram struct {
	*rand.Rand
	g       *graph.Graph
	b       *Builder
	ops     []graph.Op
	awkward float64 // the share of such numbers
	size    int
	nodes   []graph.Node
	counts  []Index // the counters in scope
}

const (
	testBanks   = 4 // the first is uniform, and the last two are written
	testItems   = 80
	uniformBank = 0
)

// lane is the state of the direct evaluation.
type lane struct {
	banks    [][]float64
	values   map[graph.Node]float64
	counters [MaxDepth]int
}

func (l *lane) index(i Index) int {
	for depth, stride := range i.strides {
		i.offset += stride * l.counters[depth]
	}
	return i.offset
}

func (r *randomProgram) number() float64 {
	if r.Float64() < r.awkward {
		return awkward[r.IntN(len(awkward))]
	}
	return r.NormFloat64()
}

func (r *randomProgram) node() graph.Node {
	if r.IntN(2) == 0 {
		return r.nodes[r.IntN(len(r.nodes))]
	}
	return r.nodes[len(r.nodes)-1-r.IntN(min(4, len(r.nodes)))]
}

func (r *randomProgram) index() Index {
	i := At(30 + r.IntN(4))
	for _, counter := range r.counts {
		i = i.Plus(counter.Times(r.IntN(4) - 1))
	}
	return i
}

func (r *randomProgram) block() func(*lane) {
	var actions []func(*lane)
	for range 1 + r.IntN(r.size) {
		actions = append(actions, r.statement())
	}
	return func(l *lane) {
		for _, action := range actions {
			action(l)
		}
	}
}

func (r *randomProgram) define(n graph.Node, find func(*lane) float64) func(*lane) {
	r.nodes = append(r.nodes, n)
	return func(l *lane) { l.values[n] = find(l) }
}

func (r *randomProgram) statement() func(*lane) {
	bank, i := r.IntN(testBanks), r.index()
	switch kind := r.IntN(40); {
	case r.IntN(r.size) < 2 && len(r.counts) < 3 && r.size < 200:
		return r.loop()
	case kind < 2:
		number := r.number()
		return r.define(r.g.Const(number), func(*lane) float64 { return number })
	case kind < 3:
		return r.define(r.b.Number(i), func(l *lane) float64 { return float64(l.index(i)) })
	case kind < 4:
		span, offset, item := r.picking(bank)
		return r.define(r.b.Gather(span, offset), func(l *lane) float64 { return *item(l) })
	case kind < 5:
		span, offset, item := r.picking(2 + bank%2)
		n := r.node()
		r.b.Scatter(span, offset, n)
		return func(l *lane) { *item(l) = l.values[n] }
	case kind < 10:
		return r.define(r.b.Load(bank, i), func(l *lane) float64 { return l.banks[bank][l.index(i)] })
	case kind < 15:
		n := r.node()
		r.b.Store(2+bank%2, i, n)
		return func(l *lane) { l.banks[2+bank%2][l.index(i)] = l.values[n] }
	}
	op, args := r.ops[r.IntN(len(r.ops))], []graph.Node{r.node(), r.node(), r.node()}
	if _, known := r.g.Value(args[1]); known && op == graph.OpPow {
		op = graph.OpMul // constant powers are multiplied out, which rounds otherwise
	}
	return r.define(r.g.Apply(op, args[:op.Arity()]...), func(l *lane) float64 {
		return op.Eval(l.values[args[0]], l.values[args[1]], l.values[args[2]])
	})
}

// picking chooses among items that plain loads and stores reach too.
func (r *randomProgram) picking(bank int) (span Span, offset graph.Node, item func(*lane) *float64) {
	span, n := Span{bank, 28 + r.IntN(4), 1 + r.IntN(6)}, r.node()
	return span, r.g.Scale(3, n), func(l *lane) *float64 {
		if !(l.values[n] > 0) {
			return &l.banks[bank][span.Start]
		}
		return &l.banks[bank][span.Start+int(min(3*l.values[n], float64(span.Items-1)))]
	}
}

func (r *randomProgram) loop() func(*lane) {
	count, depth, scope := At(1+r.IntN(3)), len(r.counts), len(r.nodes)
	if depth > 0 && r.IntN(2) == 0 {
		count = r.counts[depth-1].Add(r.IntN(2))
	}
	initial := make([]graph.Node, r.IntN(1+r.size/3))
	for k := range initial {
		initial[k] = r.node()
	}
	var current, next []graph.Node
	var body func(*lane)
	final := r.b.Loop(count, initial, func(i Index, carried []graph.Node) []graph.Node {
		current, r.nodes, r.counts = carried, append(r.nodes, carried...), append(r.counts, i)
		body = r.block()
		for range carried {
			next = append(next, r.node())
		}
		return next
	})
	r.nodes, r.counts = append(r.nodes[:scope], final...), r.counts[:depth]
	return func(l *lane) {
		assign := func(to, from []graph.Node) {
			var numbers []float64
			for _, n := range from {
				numbers = append(numbers, l.values[n])
			}
			for k, n := range to {
				l.values[n] = numbers[k]
			}
		}
		last := initial
		for turn := range l.index(count) {
			l.counters[depth] = turn
			assign(current, last)
			body(l)
			last = next
		}
		assign(final, last)
	}
}

// newRandomProgram returns a program, its banks, and what they should become.
func newRandomProgram(seed uint64, width int) (b *Builder, before, after [][]float64) {
	r := &randomProgram{Rand: rand.New(rand.NewPCG(seed, 1)), g: graph.New()}
	r.b, r.size, r.awkward = NewBuilder(r.g), []int{8, 30, 100, 1500}[seed%4], []float64{0, 0.02, 0.4}[seed%3]
	for op := graph.OpAdd; op <= graph.OpGamma; op++ {
		// Bit operations would tell one NaN from another, and most functions soon leave only NaN.
		if op < graph.OpBitAnd && op != graph.OpSqrt || (op == graph.OpSqrt || op >= graph.OpMin) && seed%5 == 0 {
			r.ops = append(r.ops, op)
		}
	}
	r.ops = append(r.ops, slices.Repeat([]graph.Op{graph.OpAdd, graph.OpSub, graph.OpMul, graph.OpFMA}, 6)...)
	for bank := range testBanks {
		r.nodes = append(r.nodes, r.g.Var(bank, 30), r.g.Var(bank, 31), r.g.Var(bank, 32))
		before = append(before, make([]float64, testItems*width))
		for i := range before[bank] {
			before[bank][i] = r.number()
		}
	}
	inputs := slices.Clone(r.nodes)
	run := r.block()
	results := r.nodes[max(0, len(r.nodes)-20):]
	for k, n := range results {
		r.b.Store(3, At(k), n)
	}
	after = cloneBanks(before)
	for at := range width {
		l := &lane{banks: [][]float64{before[uniformBank]}, values: map[graph.Node]float64{}}
		for _, bank := range before[1:] {
			items := make([]float64, testItems)
			for i := range items {
				items[i] = bank[i*width+at]
			}
			l.banks = append(l.banks, items)
		}
		for _, n := range inputs {
			l.values[n] = r.g.Eval(n, l.banks...)
		}
		run(l)
		for k, n := range results {
			l.banks[3][k] = l.values[n]
		}
		for i := range testItems {
			after[2][i*width+at], after[3][i*width+at] = l.banks[2][i], l.banks[3][i]
		}
	}
	return r.b, before, after
}

func cloneBanks(banks [][]float64) (clones [][]float64) {
	for _, bank := range banks {
		clones = append(clones, slices.Clone(bank))
	}
	return clones
}
