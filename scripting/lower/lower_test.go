package lower_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

func load(source string) (script.Function, error) {
	warping, _ := scripts.FS.ReadFile("plugins/dtw.js")
	files := script.Snapshot{Entry: "f.js", Files: map[string][]byte{"f.js": []byte(source), "dtw.js": warping}}
	return script.LoadFunction(files.Open(), script.Environment{})
}

// subject is a function of two tables of numbers, a and b, both lowered and in goja.
type subject struct {
	function      script.Function
	rows, columns int
	parts         [3]*lanes.Program // for a, for b, and for both
	constants     []float64
	nodes         int
}

// The banks of those programs.
const (
	inputs, kept, scratch, constants, out = 0, 2, 4, 5, 6
)

func compile(source string, rows, columns int) (*subject, error) {
	function, err := load(source)
	if err != nil {
		return nil, err
	}
	opened, err := lower.Open(function)
	if err != nil {
		return nil, err
	}
	a, b := lower.Input(0, rows, columns), lower.Input(1, rows, columns)
	a.Side, b.Side = lower.First, lower.Second
	routine, err := opened.Routine(graph.New(), nil, a, b)
	if err != nil {
		return nil, err
	}
	s := &subject{function: function, rows: rows, columns: columns, constants: routine.Constants}
	first, second, rest := routine.Split(8 * rows * columns)
	for i, part := range []*lower.Part{first, second, rest} {
		g := graph.New()
		b := lanes.NewBuilder(g)
		part.Emit(lower.Target{
			Graph: g, Builder: b, Scratch: scratch, Tables: constants, Out: out, Wanted: graph.One,
			Input:    func(input int, _ lower.Side, item lower.Item) graph.Node { return item(inputs+input, 0) },
			LoadKept: func(side lower.Side, item lower.Item) graph.Node { return item(kept+int(side)-1, 0) },
		})
		if s.parts[i], err = b.Compile(lanes.Options{Uniform: []int{constants}}); err != nil {
			return nil, err
		}
		s.nodes = max(s.nodes, g.Len())
	}
	return s, nil
}

// run gives each part fresh memory, so that nothing passes between them but what is kept.
func (s *subject) run(inputs [2][]float64) []float64 {
	var outs [3][]float64
	for i, part := range s.parts {
		outs[i] = slices.Repeat([]float64{777}, max(part.Len(out), s.parts[2].Len(kept+i%2)))
		part.NewMachine().Run(inputs[0], inputs[1], outs[0], outs[1], slices.Repeat([]float64{777}, part.Len(scratch)), s.constants, outs[i])
	}
	return outs[2]
}

// draw gives a lane's inputs: smooth in most, with ties and special values in some.
func draw(random *rand.Rand, lane int) float64 {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 3, math.NaN(), math.Inf(1), math.Inf(-1)}
	switch {
	case lane == 0 && random.IntN(8) == 0:
		return special[random.IntN(len(special))]
	case lane == 1:
		return special[random.IntN(7)]
	case lane == 2:
		return float64(random.IntN(4))
	case lane == 3:
		return random.NormFloat64()
	}
	return random.Float64()
}

// Only the first lane has values that are not finite.
const firstFiniteLane, checkedLanes = 1, 6

// check compares lanes with goja. It returns how many were left to goja although it gives a number.
func (s *subject) check(seed uint64, first int) (doubted int, err error) {
	random, width := rand.New(rand.NewPCG(seed, 0)), lanes.Vector
	inputs := [2][]float64{make([]float64, s.rows*s.columns*width), make([]float64, s.rows*s.columns*width)}
	for _, input := range inputs {
		for i := range input {
			input[i] = draw(random, i%width)
		}
	}
	got := s.run(inputs)
	runtime, value, err := s.function.Open()
	if err != nil {
		return 0, err
	}
	callable, _ := goja.AssertFunction(value)
	for lane := first; lane < checkedLanes; lane++ {
		result, err := runtime.Call(callable, s.table(runtime, inputs[0][lane:]), s.table(runtime, inputs[1][lane:]))
		want := math.NaN()
		if err == nil && goja.IsNumber(result) {
			want = result.ToFloat()
		}
		if math.IsNaN(got[lane]) && !math.IsNaN(want) {
			doubted++
		} else if got[lane] != want && !math.IsNaN(got[lane]) && !(math.Abs(got[lane]-want) <= 1e-12*min(max(1, math.Abs(want)), math.MaxFloat64)) {
			return 0, fmt.Errorf("lane %d is %v, but goja gives %v", lane, got[lane], want)
		}
	}
	return doubted, nil
}

func (s *subject) table(runtime *script.Runtime, bank []float64) goja.Value {
	rows := make([]any, s.rows)
	for e := range rows {
		row := make([]float64, s.columns)
		for k := range row {
			row[k] = bank[(e*s.columns+k)*lanes.Vector]
		}
		rows[e] = runtime.NewList(row)
	}
	return runtime.VM.NewArray(rows...)
}

// cases reads a file of functions, each after a line "//// title". A body gets a, b, and their first rows x and y.
func cases(t *testing.T, path string, run func(t *testing.T, title, source string)) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range strings.Split(string(content), "//// ")[1:] {
		title, source, _ := strings.Cut(part, "\n")
		if !strings.Contains(source, "export default") {
			source = "export default (a, b) => { const x = a[0], y = b[0];" + source + "}"
		}
		t.Run(title, func(t *testing.T) { run(t, title, source) })
	}
}

func TestAgreesWithGoja(t *testing.T) {
	cases(t, "testdata/lowered.txt", func(t *testing.T, title, source string) {
		for _, size := range [][2]int{{1, 1}, {3, 6}, {19, 5}, {2, 37}} {
			s, err := compile(source, size[0], size[1])
			if size[1] == 1 && err != nil {
				continue // some read past so short a curve, and throw
			} else if err != nil {
				t.Fatalf("%v: %v", size, err)
			}
			doubted, err := s.check(1, 0)
			if err != nil || doubted > 0 && !strings.Contains(title, "(doubt)") {
				t.Errorf("%v: %v, with %d lanes left to goja", size, err, doubted)
			}
		}
	})
}

func TestLongCurvesAreNotUnrolled(t *testing.T) {
	cases(t, "testdata/lowered.txt", func(t *testing.T, title, source string) {
		if strings.Contains(title, "(short)") {
			return
		}
		if s, err := compile(source, 3, 1000); err != nil {
			t.Error(err)
		} else if s.nodes > 3000 {
			t.Errorf("%d nodes", s.nodes)
		}
	})
}

func TestRefusalsNameConstructAndLine(t *testing.T) {
	cases(t, "testdata/refused.txt", func(t *testing.T, want, source string) {
		_, err := compile(source, 2, 30)
		if _, ok := errors.AsType[*lower.Refusal](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v", err)
		}
	})
}

func ExampleFunction_Call() {
	function, _ := load(`
		const factors = { mutant: 0.5, "wild type": 1 };
		export default (sample, drawn) => {
			const inputs = { decay: factors[sample.status] * drawn[1] };
			if (sample.treated) inputs.dose = 3;
			return inputs;
		}`)
	opened, _ := lower.Open(function)
	g := graph.New()
	sample := lower.Object([]string{"status", "treated", "age"}, []lower.Value{
		lower.Category(g.Var(0, 0), []string{"wild type", "mutant"}), lower.Boolean(g.Var(0, 1)), lower.Number(g.Var(0, 2)),
	})
	result, _ := opened.Call(g, sample, lower.List(lower.Number(g.Var(1, 0)), lower.Number(g.Var(1, 1))))
	row, drawn := []float64{1, 0, 60}, []float64{7, 8}
	for i, item := range result.Items {
		fmt.Println(result.Keys[i], g.Eval(item.Node, row, drawn), g.Eval(item.Present, row, drawn))
	}
	fmt.Println(len(g.Variables(result.Nodes()...)), "values are read")
	// Output:
	// decay 4 1
	// dose 0 0
	// 3 values are read
}

func TestChoiceAndDoubt(t *testing.T) {
	function, err := load(`export default (v) => { if (v < 0) throw new Error("no"); if (v < 9) return v < 2 ? "low" : v > 5 ? "low" : "mid" }`)
	if err != nil {
		t.Fatal(err)
	}
	opened, _ := lower.Open(function)
	g := graph.New()
	result, err := opened.Call(g, lower.Number(g.Var(0, 0)))
	if err != nil {
		t.Fatal(err)
	}
	for v, want := range map[float64]string{-1: "doubt", 1: "low", 3: "mid", 6: "low", 10: "doubt"} {
		got := "doubt"
		if g.Eval(result.Doubt, []float64{v}) == 0 {
			got = result.Texts[int(g.Eval(result.Node, []float64{v}))]
		}
		if got != want {
			t.Errorf("%v gives %s, not %s", v, got, want)
		}
	}
}

func TestASortIsNoPartOfThePair(t *testing.T) {
	s, err := compile(`export default (a, b) => a.reduce((sum, x, e) => {
		const [u, w] = [x, b[e]].map((curve) => [...curve].sort((p, q) => p - q));
		return u.reduce((inner, v, k) => inner + Math.abs(v - w[k]), sum);
	}, 0)`, 20, 100)
	if err != nil {
		t.Fatal(err)
	}
	if cost := s.parts[2].Cost(); cost > 10*20*100 {
		t.Errorf("a pair takes %v operations", cost)
	}
}

func TestALongRecursionIsWrittenOut(t *testing.T) {
	s, err := compile(`function transform(x) {
		if (x.length === 1) return x;
		const even = transform(x.filter((_, i) => i % 2 === 0)), odd = transform(x.filter((_, i) => i % 2 === 1));
		return [...even.map((v, k) => v + odd[k]), ...even.map((v, k) => v - odd[k])];
	}
	function scaled(x, factor) {
		if (x[0] < 0) throw new Error("negative");
		return transform(x).map((v) => v * factor);
	}
	export default (a, b) => {
		const p = a.map(transform), q = [scaled(b[0], 2), scaled(b[1], 3)], spoiled = scaled(a[1], 2).fill(0);
		return p.flat().reduce((sum, v, k) => sum + v * q[k >> 10][k % 1024], scaled(a[0], 2)[1] + spoiled[0]);
	}`, 2, 1024)
	if err != nil {
		t.Fatal(err)
	}
	if doubted, err := s.check(1, 0); err != nil || doubted > 0 {
		t.Errorf("%v, with %d lanes left to goja", err, doubted)
	}
	if cost := s.parts[2].Cost(); cost > 20*1024 {
		t.Errorf("a pair takes %v operations", cost)
	}
}
