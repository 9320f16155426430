package similarity_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripting/similarity"
	"github.com/simkern/simkern/solvers/kernel"
)

// console counts the lines that scripts print.
type console struct {
	sync.Mutex
	lines int
}

func (c *console) Write(line []byte) (int, error) {
	c.Lock()
	defer c.Unlock()
	c.lines++
	return len(line), nil
}

type fixture struct {
	*similarity.Plugin
	console console
	notes   []string
	// units and done count the progress that was announced, and made.
	units, done int
	advances    map[string]int // by step
}

func open(t testing.TB, source string, shape models.Shape) *fixture {
	t.Helper()
	f := &fixture{advances: map[string]int{}}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("f.js", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := scripting.LoadPlugin(script.OnDisk("f.js"), nil, script.Environment{Console: &f.console})
	if err != nil {
		t.Fatal(err)
	}
	fitting := study.Fitting{Shape: shape, Examples: randomTrial(5, shape)}
	fitting.Notify = func(note string) { f.notes = append(f.notes, note) }
	fitting.Progress = func(step string, units int) (func(int), func()) {
		f.units += units
		return func(done int) {
			f.done += done
			if done > 0 {
				f.advances[step]++
			}
		}, func() {}
	}
	f.Plugin = loaded.Fit(fitting).(*similarity.Plugin)
	return f
}

// matrix returns the lower triangle of one trial.
func (f *fixture) matrix(t testing.TB, trial *study.Responses) (*kernel.Sums, error) {
	prepared, err := f.Prepare(trial)
	if err != nil {
		return nil, err
	}
	sums := kernel.NewSums(kernel.Triangle(trial.Len()), 1)
	return sums, sums.Add(t.Context(), 2, []*kernel.Prepared{prepared})
}

func (f *fixture) mustMatrix(t testing.TB, trial *study.Responses) *kernel.Sums {
	t.Helper()
	sums, err := f.matrix(t, trial)
	if err != nil {
		t.Fatal(err)
	}
	return sums
}

func TestCompilingReportsItsProgress(t *testing.T) {
	shape := shapeOf(1, 4)
	f := open(t, "export default (a, b) => Math.exp(a.curves[0][1]) * Math.exp(b.curves[0][1])", shape)
	f.mustMatrix(t, randomTrial(3, shape))
	if f.units == 0 || f.done != f.units {
		t.Errorf("%d units of %d were done", f.done, f.units)
	}
}

func TestALongAnalysisReportsItsProgress(t *testing.T) {
	shape := shapeOf(1, 256)
	f := open(t, `const mix = (x) => (x.length === 1 ? x[0] : mix(x.filter((_, k) => k % 2)) * mix(x.filter((_, k) => k % 2 === 0)) + 0.1);
		export default (a, b) => mix(a.curves[0]) * mix(b.curves[0])`, shape)
	f.mustMatrix(t, randomTrial(2, shape))
	if f.advances["analysing the similarity"] < 10 || f.done != f.units {
		t.Errorf("%d units of %d were done, in the steps %v", f.done, f.units, f.advances)
	}
}

func shapeOf(entities, times int) models.Shape {
	shape := models.Shape{Times: make([]float64, times)}
	for e := range entities {
		shape.Entities, shape.Scales = append(shape.Entities, fmt.Sprint("e", e)), append(shape.Scales, 1)
	}
	return shape
}

func randomTrial(samples int, shape models.Shape) *study.Responses {
	random := rand.New(rand.NewPCG(1, 2))
	trial := &study.Responses{Remarks: make([]models.Remarks, samples)}
	for range samples * len(shape.Entities) * len(shape.Times) {
		trial.Curves = append(trial.Curves, random.Float64())
	}
	for range samples {
		trial.Outcomes = append(trial.Outcomes, 10+random.Float64())
	}
	return trial
}

func plugin(name string) string { return `export { default } from "simkern/plugins/` + name + `";` }

// warp is dynamic time warping by its recursive definition.
func warp(x, y []float64, window int) float64 {
	known := map[[2]int]float64{{-1, -1}: 0}
	var best func(i, j int) float64
	best = func(i, j int) float64 {
		if _, ok := known[[2]int{i, j}]; !ok {
			known[[2]int{i, j}] = math.Inf(1)
			if i >= 0 && j >= 0 && max(i-j, j-i) <= window {
				known[[2]int{i, j}] = (x[i]-y[j])*(x[i]-y[j]) + min(best(i-1, j), best(i, j-1), best(i-1, j-1))
			}
		}
		return known[[2]int{i, j}]
	}
	return best(len(x)-1, len(y)-1)
}

func TestShippedPlugins(t *testing.T) {
	peak := func(x, y []float64) float64 { return max(floats.Max(x), floats.Max(y)) }
	warped := func(window int) func(int, []float64, []float64) float64 {
		return func(_ int, x, y []float64) float64 {
			return 1 - warp(x, y, window)/math.Pow(peak(x, y), 2)/float64(len(x))
		}
	}
	for source, ofEntity := range map[string]func(e int, x, y []float64) float64{
		plugin("cosine"):      func(_ int, x, y []float64) float64 { return floats.Dot(x, y) / floats.Norm(x, 2) / floats.Norm(y, 2) },
		plugin("correlation"): func(_ int, x, y []float64) float64 { return stat.Correlation(x, y, nil) },
		plugin("hamming"):     func(_ int, x, y []float64) float64 { return 1 - floats.Distance(x, y, 1)/float64(len(x)) },
		plugin("dtw"):         warped(1000),
		`import { dtw } from "simkern/plugins/dtw"; export default dtw({ window: 2 })`: warped(2),
		`import { weightedTrajectory as w } from "simkern/plugins/weighted-trajectory"; export default w({ weights: { e0: 0.25 } })`: func(e int, x, y []float64) float64 {
			return 1 - min(0.25+float64(e), 1)*math.Pow(floats.Distance(x, y, 2)/peak(x, y), 2)/float64(len(x))
		},
	} {
		for _, size := range [][2]int{{29, 10}, {2, 45}} {
			shape := shapeOf(size[0], size[1])
			f, trial := open(t, source, shape), randomTrial(4, shape)
			sums := f.mustMatrix(t, trial)
			for j, got := range sums.Row(3) {
				want := 0.0
				for e := range size[0] {
					curve := func(sample int) []float64 { return trial.Curves[(sample*size[0]+e)*size[1]:][:size[1]] }
					want += ofEntity(e, curve(3), curve(j)) / float64(size[0])
				}
				if math.Abs(float64(got)/kernel.Unit-want) > 1e-12 || !f.Lowered() {
					t.Errorf("%s, %v: got %v, want %v; %v", source, size, float64(got)/kernel.Unit, want, f.notes)
				}
			}
		}
	}
}

func TestRBF(t *testing.T) {
	trial := &study.Responses{Remarks: make([]models.Remarks, 3), Outcomes: []float64{9, 0, 11}}
	for source, want := range map[string][]float64{
		plugin("rbf"): {math.Exp(-0.5), math.Exp(-50), 1},
		`import { rbf } from "simkern/plugins/rbf"; export default rbf({ width: 11 })`: {math.Exp(-2.0 / 121), math.Exp(-0.5), 1},
	} {
		sums := open(t, source, models.Shape{HasOutcome: true}).mustMatrix(t, trial)
		for j, got := range sums.Row(2) {
			if math.Abs(float64(got)/kernel.Unit-want[j]) > 1e-12 || sums.Row(1)[1] != kernel.Unit {
				t.Errorf("%s: got %v", source, sums.Values)
			}
		}
	}
}

func TestFlatCurvesAndUnits(t *testing.T) {
	// Zero, rounding noise, a constant, and a rise.
	curves := []float64{0, 0, 0, 1e-17, 0, 2e-17, 0.1, 0.1, 0.1, 0, 1, 2}
	for name, want := range map[string][]float64{
		"cosine":              {1, 1, 1, 0, 0, 1, 0, 0, math.Sqrt(0.6), 1},
		"correlation":         {1, 1, 1, 1, 1, 1, 0, 0, 0, 1},
		"weighted-trajectory": {1, 1, 1, 0, 0, 1, 7.0 / 12, 7.0 / 12, 1 - 4.43/12, 1},
		"dtw":                 {1, 1, 1, 0, 0, 1, 7.0 / 12, 7.0 / 12, 1 - 4.43/12, 1},
	} {
		for _, unit := range []float64{1, 1e-23, 1e12} {
			shape, scaled := shapeOf(1, 3), slices.Clone(curves)
			shape.Scales[0] = unit
			floats.Scale(unit, scaled)
			for i, got := range open(t, plugin(name), shape).mustMatrix(t, &study.Responses{Remarks: make([]models.Remarks, 4), Curves: scaled}).Values {
				if math.Abs(float64(got)/kernel.Unit-want[i]) > 1e-12 {
					t.Errorf("%s in units of %g: entry %d is %v, not %v", name, unit, i, float64(got)/kernel.Unit, want[i])
				}
			}
		}
	}
}

func TestScriptedTrajectoryEqualsBuiltIn(t *testing.T) {
	shape := shapeOf(5, 20)
	trial := randomTrial(100, shape)
	trial.Failures, trial.Curves[700] = map[int]models.Failure{7: {}}, math.NaN()
	builtIn, err := kernel.NewTrajectory(5, 20, shape.Scales, nil)
	if err != nil {
		t.Fatal(err)
	}
	prepared, err := kernel.Prepare(builtIn, kernel.Trial{Width: 100, Responses: trial.Curves, Failed: trial.FailedRuns()})
	if err != nil {
		t.Fatal(err)
	}
	want := kernel.NewSums(kernel.Triangle(trial.Len()), 1)
	if err := want.Add(t.Context(), 1, []*kernel.Prepared{prepared}); err != nil {
		t.Fatal(err)
	}
	got := open(t, plugin("weighted-trajectory"), shape).mustMatrix(t, trial)
	if !slices.EqualFunc(got.Values, want.Values, func(a, b int64) bool { return max(a-b, b-a) <= 1 }) {
		t.Error("they differ by more than the last place")
	}
}

// lopsided is symmetric only to within rounding.
const lopsided = `export default (a, b) => { %s
	return a.curves[0][0] * b.curves[0][0] + (a.outcome === b.outcome) + 1e-9 * a.curves[0][1] }`

func TestLanesGojaAndOrderOfSamplesAgree(t *testing.T) {
	shape := shapeOf(1, 2)
	shape.HasOutcome = true
	trial := randomTrial(70, shape)
	for _, classes := range [][]string{nil, slices.Repeat([]string{"low", "high"}, 35)} {
		trial.Texts = classes
		fast, slow := open(t, fmt.Sprintf(lopsided, ""), shape), open(t, fmt.Sprintf(lopsided, "try { a.curves.push(b); } finally {}"), shape)
		want := fast.mustMatrix(t, trial)
		if !slices.Equal(slow.mustMatrix(t, trial).Values, want.Values) {
			t.Error("lanes and goja differ")
		}
		if len(fast.notes) > 0 || len(slow.notes) != 1 || !strings.HasPrefix(slow.notes[0], "f.js:1: the similarity is interpreted, which is much slower, because of try and catch") {
			t.Errorf("notes: %q and %q", fast.notes, slow.notes)
		}
		prepared, _ := fast.Prepare(trial)
		samples := []int{3, 8, 50, 69}
		values, err := prepared.Among(t.Context(), samples)
		for k, sample := range samples {
			if err != nil || math.RoundToEven(values[3][k]*kernel.Unit) != float64(want.Row(69)[sample]) {
				t.Errorf("sample %d: %v, %v", sample, values, err)
			}
		}
		swapped := &study.Responses{Remarks: make([]models.Remarks, 2), Curves: slices.Concat(trial.Curves[138:], trial.Curves[:2]), Outcomes: []float64{1, 2}}
		if got := fast.mustMatrix(t, swapped).Row(1)[0]; got != want.Row(69)[0] {
			t.Errorf("swapped: %d, not %d", got, want.Row(69)[0])
		}
	}
}

// The walk would never end on a failed run, or on the zeros of a spare lane.
const walking = `export default (a, b) => { %s
	const x = a.curves[0], y = b.curves[0], path = [];
	for (let i = 0, j = 0; i < x.length && j < y.length; ) {
		path.push([i, j]);
		const level = x[i];
		if (level > 0 && level <= y[j]) i++;
		if (y[j] > 0 && y[j] <= level) j++;
	}
	return path.reduce((sum, [i, j]) => sum + x[i] * y[j], 0) / path.length }`

func TestAWalkThatTheValuesSteerAgreesWithGoja(t *testing.T) {
	shape := shapeOf(1, 30)
	trial := randomTrial(37, shape)
	trial.Failures = map[int]models.Failure{2: {}}
	clear(trial.Curves[2*30:][:30])
	fast, slow := open(t, fmt.Sprintf(walking, ""), shape), open(t, fmt.Sprintf(walking, "try {} finally {}"), shape)
	if !slices.Equal(fast.mustMatrix(t, trial).Values, slow.mustMatrix(t, trial).Values) {
		t.Error("lanes and goja differ")
	}
	if !fast.Lowered() || slow.Lowered() || fast.notes != nil {
		t.Errorf("notes: %q and %q", fast.notes, slow.notes)
	}
}

func TestOneCallForEachPairOfClasses(t *testing.T) {
	f := open(t, `export default (a, b) => { console.log(); return a.outcome[0] === b.outcome[0] ? 1 : 0.5 }`, models.Shape{HasOutcome: true})
	trial := &study.Responses{Remarks: make([]models.Remarks, 300), Outcomes: make([]float64, 300), Texts: slices.Repeat([]string{"grows", "dies", "divides"}, 100)}
	f.mustMatrix(t, trial)
	if row := f.mustMatrix(t, trial).Row(299); row[0] != kernel.Unit/2 || row[100] != kernel.Unit || f.console.lines != 9 || f.notes != nil {
		t.Errorf("%d calls gave %v; %q", f.console.lines, row[:3], f.notes)
	}
}

func TestScriptsCannotSpoilResponses(t *testing.T) {
	f := open(t, `export default (a, b) => a.curves[0].pop() * b.curves[0].pop()`, shapeOf(1, 2))
	got := f.mustMatrix(t, &study.Responses{Remarks: make([]models.Remarks, 2), Curves: []float64{7, 1, 7, 2}}).Values
	if !slices.Equal(got, []int64{kernel.Unit, 2 * kernel.Unit, 4 * kernel.Unit}) {
		t.Errorf("got %v", got)
	}
}

func TestFaults(t *testing.T) {
	shape := shapeOf(1, 2)
	trial := randomTrial(200, shape)
	trial.Curves[2*150] = 0
	for body, want := range map[string]string{
		`return "1"`:  `f.js:1: the similarity must return a finite number, not "1"`,
		`return true`: `not true`,
		``:            `not undefined`,
		`return 0 / (a.curves[0][0] + b.curves[0][0])`:                                                 `f.js:1: the similarity divides 0 by 0, and so returns NaN. A curve may be flat`,
		"const log = (r) =>\n Math.log(r.curves[0][0]);\n return Math.exp(-Math.abs(log(a) - log(b)))": `f.js:2: the similarity takes Math.log of 0, and so returns NaN. A curve may be flat or start at 0, and one that has died away`,
		"let s = 0;\n for (let k = 0; k <= 2; k++)\n s += a.curves[0][k] * b.curves[0][k];\n return s": `f.js:2: the similarity loops too far, so that f.js:3 reads past the end`,
		`let width; return 0 / width`:                                        "takes undefined for a number",
		`return a.size * b.size`:                                             "reads `size`, which is not there",
		`return a.curves[0][1]`:                                              `f.js:1: the similarity is not symmetric`,
		`try {} finally {}; return a.curves[0][1]`:                           `f.js:1: the similarity is not symmetric`,
		"if (a.curves[0][0] === 0)\n throw new Error('no drug');\n return 1": `f.js:2: Error: no drug (samples 1 and 151)`,
	} {
		_, err := open(t, "export default (a, b) => { "+body+" }", shape).matrix(t, trial)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

// Each way of writing the same function must give its values, and do the work on one response once.
func TestWorkOnOneResponse(t *testing.T) {
	const common = `
		const plainly = (x) => [...x].sort((p, q) => p - q);
		const oddly = (x) => { console.log(); try { return plainly(x); } finally {} };
		const bell = (x, y) => Math.exp(-x.reduce((sum, v, k) => sum + Math.abs(v - y[k]), 0));
	`
	const interpreted, helped = "the similarity is interpreted", "a part of the similarity is interpreted"
	shape := shapeOf(2, 20)
	trial := randomTrial(70, shape)
	trial.Failures = map[int]models.Failure{2: {}}
	for source, note := range map[string]string{
		`export default (a, b) => bell(plainly(a.curves[1]), plainly(b.curves[1]))`:                                               "",
		`export default (a, b) => bell(a.curves[1].sort((p, q) => p - q), b.curves[1].sort((p, q) => p - q))`:                     "",
		`export const prepare = (r) => plainly(r.curves[1]); export default bell`:                                                 "",
		`export const prepare = (r) => r.curves[1].sort((p, q) => p - q); export default (a, b) => bell(a, plainly(b.curves[1]))`: "",
		`const seen = new WeakMap(), of = (r) => seen.get(r) ?? seen.set(r, plainly(r.curves[1])).get(r);
		 export default (a, b) => bell(of(a), of(b))`: "",
		`let one; export function setup(all) { one = all.length - 4; return { x: one }; }
		 export default () => ({ prepare: (r, { x }) => ({ sorted: plainly(r.curves[x]) }), compare: (a, b, { x }) => x * one * bell(a.sorted, b.sorted) })`: "",
		`export default (a, b) => bell(a.curves.map(oddly)[1], oddly(b.curves[1].slice()))`:                                                             helped,
		`export default ({ e = 1 }) => (a, b) => { const of = (r) => { try { return plainly(r.curves[e]); } finally {} }; return bell(of(a), of(b)); }`: helped,
		`export const prepare = (r) => ({ x: Float64Array.from(oddly(r.curves[1])), ok: true, name: "x" });
		 export default (a, b) => a.ok === true && a.curves.length === 2 && bell(a[a.name], b.x)`: helped,
		`export const prepare = (r) => r.curves[0][0] < 0.05 ? [...oddly(r.curves[1]), 0] : oddly(r.curves[1]);
		 export default (a, b) => bell(a.slice(0, 20), b)`: helped,
		`const sort = (x) => { try { x.sort((p, q) => p - q); } catch {} return 0; };
		 export default (a, b) => sort(a.curves[1]) + sort(b.curves[1]) + bell(a.curves[1], b.curves[1])`: interpreted,
		`export const prepare = (r) => ({ x: [...r.curves[1], 0] });
		 export default (a, b) => { try { a.x.pop(); b.x.pop(); } catch {} return bell(plainly(a.x), plainly(b.curves[1])); }`: interpreted,
		`export const prepare = (r) => new Set(plainly(r.curves[1])); export default (a, b) => bell([...a], [...b])`: interpreted,
	} {
		f := open(t, common+source, shape)
		sums := f.mustMatrix(t, trial)
		if notes := strings.Join(f.notes, "\n"); !strings.Contains(notes, ": "+note) && note != "" || strings.Contains(notes, "interpreted") && note == "" || f.Lowered() == (note == interpreted) {
			t.Errorf("%s: notes %q", source, f.notes)
		}
		sorted := func(sample int) []float64 { return slices.Sorted(slices.Values(trial.Curves[sample*40+20:][:20])) }
		for i := 3; i < trial.Len(); i++ {
			for j := 3; j <= i; j++ {
				if got, want := float64(sums.Row(i)[j])/kernel.Unit, math.Exp(-floats.Distance(sorted(i), sorted(j), 1)); math.Abs(got-want) > 1e-12 {
					t.Fatalf("%s: z(%d, %d) is %v, not %v", source, i, j, got, want)
				}
			}
		}
		if f.console.lines > 10 {
			t.Errorf("%s: %d lines were printed", source, f.console.lines)
		}
	}
}
