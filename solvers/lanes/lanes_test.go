package lanes

import (
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/parallel"
)

var programs = flag.Int("programs", 500, "how many random programs to try")

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || a != a && b != b
}

func runOn(t *testing.T, on *target, b *Builder, options Options, before [][]float64) [][]float64 {
	t.Helper()
	p, err := b.compile(options, on)
	if err != nil {
		t.Fatal(err)
	}
	if on != nil && p.native == nil {
		t.Fatal("the program fell back to the interpreter")
	}
	if listing := p.String(); strings.Contains(listing, "%!") || strings.Count(listing, "{") != strings.Count(listing, "}") {
		t.Fatalf("the program prints itself as\n%s", listing)
	}
	banks := cloneBanks(before)
	p.NewMachine().Run(banks...)
	return banks
}

func compareBanks(t *testing.T, what string, got, want [][]float64) {
	t.Helper()
	for bank := range want {
		for i := range want[bank] {
			if !sameBits(got[bank][i], want[bank][i]) {
				t.Fatalf("%s: bank %d[%d] is %v, want %v", what, bank, i, got[bank][i], want[bank][i])
			}
		}
	}
}

func TestInterpreterDoesWhatWasWritten(t *testing.T) {
	for seed := range uint64(400) {
		options := Options{Lanes: Vector << (seed / 4 % 2), Uniform: []int{uniformBank}}
		b, before, after := newRandomProgram(seed, options.Lanes)
		compareBanks(t, fmt.Sprint("seed ", seed), runOn(t, nil, b, options, before), after)
	}
}

func presentTargets() []*target {
	return slices.DeleteFunc(targets(), func(t *target) bool { return !t.present })
}

func TestEveryBackEndGivesTheInterpretersBits(t *testing.T) {
	for seed := range uint64(*programs) {
		options := Options{Lanes: Vector * int(1+seed/4%4), Uniform: []int{uniformBank}, Fuse: seed%7 < 3}
		b, before, _ := newRandomProgram(seed, options.Lanes)
		want := runOn(t, nil, b, options, before)
		for _, on := range presentTargets() {
			compareBanks(t, fmt.Sprint(on.name, ", seed ", seed), runOn(t, on, b, options, before), want)
			// With hardly any registers, every kind of spill happens.
			on.registers, on.masks, on.pointers = 5+int(seed%4), min(on.masks, 1), on.pointers[:3+seed%3]
			compareBanks(t, fmt.Sprint("small ", on.name, ", seed ", seed), runOn(t, on, b, options, before), want)
		}
	}
}

func TestEveryFunctionGivesTheScalarBits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var table []float64
	for _, a := range awkward {
		for _, b := range awkward {
			table = append(table, a, b, 20*random.NormFloat64(), random.NormFloat64(), math.Float64frombits(random.Uint64()), random.ExpFloat64())
		}
	}
	g := graph.New()
	var formulas []graph.Node
	for _, name := range graph.Functions() {
		n, err := g.Call(name, g.Var(0, 0), g.Var(0, 1))
		if err != nil {
			n, _ = g.Call(name, g.Var(0, 0))
		}
		formulas = append(formulas, g.Mul(n, g.Var(1, 0)))
	}
	rows, err := CompileRows(g, formulas)
	if err != nil {
		t.Fatal(err)
	}
	got, want, shared := make([]float64, len(table)/2*len(formulas)), make([]float64, len(formulas)), []float64{3}
	rows.Eval(got, table, 2, shared)
	evaluator := g.Evaluator(formulas...)
	for row := range len(table) / 2 {
		evaluator.Eval(want, table[2*row:], shared)
		for k, name := range graph.Functions() {
			if value := got[row*len(want)+k]; !sameBits(value, want[k]) {
				t.Fatalf("3·%s%v = %v, want %v", name, table[2*row:][:2], value, want[k])
			}
		}
	}
}

func TestFusingRoundsOnceAndOnlyIfAsked(t *testing.T) {
	g := graph.New()
	x, y := g.Var(0, 0), g.Var(0, 1)
	for fuse, want := range map[bool]float64{false: 0, true: -0x1p-60} {
		p, err := Compile(g, Spec{Uniform: []int{0}, Fuse: fuse, Stores: []Store{{1, 0, g.Sub(y, g.Mul(x, x))}}})
		if err != nil {
			t.Fatal(err)
		}
		out := NewBank(Vector)
		p.NewMachine().Run([]float64{1 + 0x1p-30, 1 + 0x1p-29}, out)
		if out[0] != want {
			t.Errorf("with Fuse %v the result is %v", fuse, out[0])
		}
	}
}

// The loops would take 2⁶⁰ turns if they did not end early.
func TestALoopEndsWhenNoLaneGoesOn(t *testing.T) {
	g := graph.New()
	b := NewBuilder(g)
	countDown := func(from, sum graph.Node, turn func(left, sum graph.Node) graph.Node) graph.Node {
		return b.Loop(At(maxCount), []graph.Node{from, sum}, func(_ Index, carried []graph.Node) []graph.Node {
			left := carried[0]
			sum := g.Select(left, turn(left, carried[1]), carried[1])
			left = g.Max(g.Sub(left, graph.One), graph.Zero)
			b.GoOnWhile(left)
			return []graph.Node{left, sum}
		})[1]
	}
	b.Store(1, At(0), countDown(g.Var(0, 0), graph.Zero, func(left, sum graph.Node) graph.Node {
		return countDown(left, sum, func(_, sum graph.Node) graph.Node { return g.Add(sum, graph.One) })
	}))
	const width = 4 * Vector
	for longest := range width {
		counts, sums := make([]float64, width), make([]float64, width)
		counts[(longest+5)%width], sums[(longest+5)%width] = 3, 6
		counts[longest], sums[longest] = 10, 55
		for _, on := range append(presentTargets(), nil) {
			got := runOn(t, on, b, Options{Lanes: width}, [][]float64{counts, make([]float64, width)})
			compareBanks(t, fmt.Sprint("lane ", longest), got, [][]float64{counts, sums})
		}
	}
}

// Long banks and strides need the long forms of addresses.
func TestFarItems(t *testing.T) {
	const stride = 150_001
	g := graph.New()
	b := NewBuilder(g)
	b.Loop(At(3), nil, func(i Index, _ []graph.Node) []graph.Node {
		b.Store(1, i.Times(-stride).Add(2*stride), g.Add(b.Load(0, i.Times(stride).Add(5000)), g.Var(0, 9000)))
		return nil
	})
	for item := 1; item < 5000; item += 7 {
		b.Store(1, At(item), g.Var(0, 3*item))
	}
	before := [][]float64{make([]float64, 3*stride), make([]float64, 3*stride*Vector)}
	for i := range before[0] {
		before[0][i] = float64(i)
	}
	want := runOn(t, nil, b, Options{Uniform: []int{0}}, before)
	if got := want[1][0]; got != 2*stride+5000+9000 {
		t.Fatalf("the first item is %v", got)
	}
	for _, on := range presentTargets() {
		compareBanks(t, on.name, runOn(t, on, b, Options{Uniform: []int{0}}, before), want)
	}
}

func TestMistakesAreReported(t *testing.T) {
	loop := func(b *Builder, body func(Index)) {
		b.Loop(At(3), nil, func(i Index, _ []graph.Node) []graph.Node { body(i); return nil })
	}
	for _, c := range []struct {
		want  string
		write func(*Builder)
	}{
		{"items -2 to 0 of bank 1 are out of range", func(b *Builder) { loop(b, func(i Index) { b.Load(1, i.Times(-1)) }) }},
		{"out of range", func(b *Builder) { b.Store(1, At(0), b.g.Var(1, -1)) }},
		{"out of range", func(b *Builder) { loop(b, func(i Index) { b.Load(1, i.Times(math.MaxInt)) }) }},
		{"larger than 2 GB", func(b *Builder) { b.Load(1, At(1<<26)) }},
		{"uniform bank 0 is written", func(b *Builder) { b.Store(0, At(0), graph.One) }},
		{"its body returns 0", func(b *Builder) {
			b.Loop(At(2), []graph.Node{graph.One}, func(Index, []graph.Node) []graph.Node { return nil })
		}},
		{"outside its loop", func(b *Builder) {
			var counter Index
			loop(b, func(i Index) { counter = i })
			b.Load(1, counter)
		}},
		{"outside its loop", func(b *Builder) {
			var item graph.Node
			loop(b, func(i Index) { item = b.Load(0, i) })
			loop(b, func(i Index) { b.Store(1, i, b.g.Exp(item)) })
		}},
		{"outside its loop", func(b *Builder) {
			var number graph.Node
			loop(b, func(i Index) { number = b.Number(i) })
			b.Store(1, At(0), b.g.Lt(number, graph.One))
		}},
	} {
		b := NewBuilder(graph.New())
		c.write(b)
		if _, err := b.Compile(Options{Uniform: []int{0}}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
}

func TestAShortBankIsCaught(t *testing.T) {
	p, err := Compile(graph.New(), Spec{Stores: []Store{{0, 1, graph.One}}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if cause := recover(); cause != "lanes: bank 0 must hold 16 values" {
			t.Errorf("the panic is %v", cause)
		}
	}()
	p.NewMachine().Run(make([]float64, 15))
}

func TestChoiceOfBackEnd(t *testing.T) {
	for _, on := range presentTargets() {
		if c := choose(" " + strings.ToUpper(on.name)); c.target == nil || c.target.name != on.name {
			t.Errorf("asking for %s gave %+v", on.name, c)
		}
	}
	if c := choose("go"); c.target != nil || c.err != nil {
		t.Errorf("asking for go gave %+v", c)
	}
	if c := choose("sse"); !strings.Contains(fmt.Sprint(c.err), "this processor offers") {
		t.Errorf("asking for sse gave %+v", c)
	}
}

// Signals arrive within emitted code, while the pages of finished programs are released.
func TestRunningUnderCollectionAndProfiling(t *testing.T) {
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	err := parallel.For(t.Context(), 4, 40, func(_, job int) error {
		g := graph.New()
		b := NewBuilder(g)
		sum := b.Loop(At(2000), []graph.Node{g.Var(0, 0)}, func(_ Index, sum []graph.Node) []graph.Node {
			return []graph.Node{g.Add(sum[0], g.Const(float64(job)))}
		})
		b.Store(0, At(0), sum[0])
		p, err := b.Compile(Options{})
		if err != nil {
			return err
		}
		var bank [Vector]float64
		machine := p.NewMachine()
		for run := range 400 {
			machine.Run(bank[:])
			if run%100 == 0 {
				runtime.GC()
			}
		}
		if bank[Vector-1] != float64(2000*400*job) {
			return fmt.Errorf("job %d summed to %v", job, bank)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// BenchmarkCompile takes eight steps of a random reaction network.
func BenchmarkCompile(b *testing.B) {
	for _, states := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			g, random := graph.New(), rand.New(rand.NewPCG(1, 1))
			spec, y := Spec{Fuse: true}, make([]graph.Node, states)
			for i := range y {
				y[i] = g.Var(0, i)
			}
			for step := range 8 {
				next := slices.Clone(y)
				for i := range y {
					j := (i + 1 + random.IntN(30)) % states
					rate := g.Div(g.Mul(g.Mul(g.Var(1, i), y[i]), y[j]), g.Add(graph.One, g.Scale(0.3, y[j])))
					next[i], next[j] = g.Sub(next[i], rate), g.Add(next[j], rate)
				}
				y = next
				for i, n := range y {
					spec.Stores = append(spec.Stores, Store{0, (7-step)*states + i, n})
				}
			}
			for b.Loop() {
				if _, err := Compile(g, spec); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*g.Len()), "ns/node")
		})
	}
}
