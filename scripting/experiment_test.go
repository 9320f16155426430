package scripting_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/schedule"
)

// turnover has x = make/k + (dose - make/k) exp(-k t).
const turnover = `export default { model: ode({ states: { x: "dose" }, params: { dose: 8, k: 0.5, make: 0 },
	let: { twice: "2 * x" }, rates: { x: "make - k * x" }, time: 4 }), sim1: { %s } };`

func TestPredictions(t *testing.T) {
	table := tableOf("dose,hour,what,scale", "8,2,x,1", "4,1,Twice,10", "8,0,twice,100", "8,6,x,1000")
	decayed := func(dose, k, t float64) float64 { return dose * math.Exp(-k*t) }
	for sim1, want := range map[string]func(dose, hour, times, scale float64) float64{
		`predict: "x"`:                                                                      func(d, _, _, _ float64) float64 { return decayed(d, 0.5, 4) },
		`at: "hour", predict: "x / k"`:                                                      func(d, h, _, _ float64) float64 { return 2 * decayed(d, 0.5, h) },
		`at: "hour / 2", predict: "t + log(x) * scale"`:                                     func(d, h, _, s float64) float64 { return h/2 + s*math.Log(decayed(d, 0.5, h/2)) },
		`at: "hour", predict: "entity(what)"`:                                               func(d, h, n, _ float64) float64 { return n * decayed(d, 0.5, h) },
		`at: "hour", outcome: (run) => run.end.x`:                                           func(d, h, _, _ float64) float64 { return decayed(d, 0.5, h) },
		`at: "hour", set: { k: -0.1 }, predict: "peak.x"`:                                   func(d, h, _, _ float64) float64 { return decayed(d, -0.1, h) },
		`measure: { low: "crossing(x < 2)" }, predict: "24 * low"`:                          func(d, _, _, _ float64) float64 { return 48 * math.Log(d/2) },
		`at: "steady", set: { make: "scale" }, predict: "x"`:                                func(_, _, _, s float64) float64 { return 2 * s },
		`at: "hour", predict: "x", perturb: (s) => (JSON.stringify(0), { k: 1 / s.scale })`: func(d, h, _, s float64) float64 { return decayed(d, 1/s, h) },
		// A state keeps its settled value, unless its initial value is another than before.
		`at: "hour", before: { set: { make: 3 } }, predict: "x"`:          func(_, h, _, _ float64) float64 { return decayed(6, 0.5, h) },
		`at: "hour", before: { set: { make: 3, dose: 0 } }, predict: "x"`: func(d, h, _, _ float64) float64 { return decayed(d, 0.5, h) },
		`at: "hour", set: { k: "$uniform(0.1, 1)$" }, conditions: { control: {}, treated: { set: { k: "k + 0.25", dose: "dose * scale" } } },
			predict: "treated.entity(what) / control.x"`: func(_, h, n, s float64) float64 { return n * decayed(s, 0.25, h) },
		`at: "hour", before: { set: { make: 3 } }, conditions: { kept: {}, refilled: { set: { x: 10 } } },
			predict: "refilled.x - kept.x"`: func(_, h, _, _ float64) float64 { return decayed(4, 0.5, h) },
	} {
		_, responses, err := firstTrial(t, fmt.Sprintf(turnover, sim1), table)
		if err != nil {
			t.Errorf("%s: %v", sim1, err)
			continue
		}
		expect(t, sim1, responses.Outcomes, []float64{want(8, 2, 1, 1), want(4, 1, 2, 10), want(8, 0, 2, 100), want(8, 6, 1, 1000)})
		if responses.Shape.Predicts != strings.Contains(sim1, "predict") {
			t.Errorf("%s: the shape is %+v", sim1, responses.Shape)
		}
	}
}

func TestARatioOfValuesThatHaveDiedAway(t *testing.T) {
	// A chain with equal rates has y = dose k t exp(-k t).
	_, responses, err := firstTrial(t, `export default { model: ode({ states: { x: 1, y: 0 }, params: { k: 1 }, rates: { x: "-k * x", y: "k * (x - y)" } }),
		sim1: { at: "hour", conditions: { a: {}, b: { set: { k: 1.1 } } }, predict: "log(b.y / a.y)" } }`, tableOf("hour", "20", "60", "200"))
	if err != nil {
		t.Fatal(err)
	}
	for row, hour := range []float64{20, 60, 200} {
		if got, want := responses.Outcomes[row], math.Log(1.1)-0.1*hour; !(math.Abs(got-want) < 0.01) {
			t.Errorf("at %g: got %v, want %v", hour, got, want)
		}
	}
}

func TestCurvesOfAnExperiment(t *testing.T) {
	_, responses, err := firstTrial(t, fmt.Sprintf(turnover, `at: "hour", times: 3, observe: ["x", "b.x - a.x"], predict: "b.x",
		conditions: { a: {}, b: { set: { k: 0 } } }`), tableOf("hour", "2", "4"))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(responses.Shape.Entities, responses.Shape.Times); got != "[a.x b.x b.x - a.x predicted] [0 0.5 1]" {
		t.Errorf("the shape is %s", got)
	}
	half, last := 8*math.Exp(-1), 8*math.Exp(-2)
	expect(t, "the second row", responses.CurvesOf(1), []float64{8, half, last, 8, 8, 8, 0, 8 - half, 8 - last, 8, 8, 8})
	_, responses, err = firstTrial(t, fmt.Sprintf(turnover, `at: "hour", times: 2, observe: ["x"], predict: "log(t)"`), tableOf("hour", "2"))
	if err != nil || len(responses.Failures) > 0 {
		t.Fatal("a prediction that is infinite only at the start:", err, responses)
	}
	expect(t, "its curves", responses.Curves, []float64{8, half, math.Ln2, math.Ln2})
}

func TestAnOutcomeMayBeThePrediction(t *testing.T) {
	for _, source := range []string{
		`export default { model: (s) => 2 * s.dose, sim1: { predict: "outcome" } }`,
		fmt.Sprintf(turnover, `outcome: (run) => run.peak.twice, predict: "outcome"`),
	} {
		_, responses, err := firstTrial(t, source, tableOf("dose", "3"))
		if err != nil || !responses.Shape.Predicts {
			t.Fatal(source, err, responses)
		}
		expect(t, source, responses.Outcomes, []float64{6})
	}
}

func TestABooleanNetworkRemembersWhatCameBefore(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("n.bnet", []byte("targets, factors\nsignal, signal\nmemory, memory | signal\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, responses, err := firstTrial(t, `export default { model: boolnet("n.bnet"), sim1: { before: { set: { signal: "primed" } },
		conditions: { kept: {}, wiped: { set: { memory: 0 } } }, predict: "100 * kept.signal + 10 * kept.memory + wiped.memory" } }`,
		tableOf("primed,signal", "1,0", "0,0", "0,1"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "signal, memory and wiped memory", responses.Outcomes, []float64{10, 0, 111})
}

func TestConditionsOfABooleanNetwork(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("n.bnet", []byte("targets, factors\nsignal, signal\nkinase, signal\ngrowth, kinase\ndeath, !kinase\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, responses, err := firstTrial(t, `export default { model: boolnet("n.bnet"), sim1: { at: "steady",
		conditions: { free: {}, blocked: { set: { "clamp.kinase": 0 } } }, predict: "blocked.entity(gene) - free.entity(gene)" } }`,
		tableOf("signal,gene", "1,growth", "1,death", "0,growth"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the drug's effect", responses.Outcomes, []float64{-1, 1, 0})
}

// counting counts the runs that reach a model.
type counting struct {
	*equations.Model
	models.Simulator
	runner models.Runner
	runs   *atomic.Int64
}

func (c counting) Prepare(request models.Request) (_ models.Simulator, err error) {
	c.Simulator, err = c.Model.Prepare(request)
	return c, err
}

func (c counting) NewRunner() models.Runner {
	c.runner = c.Simulator.NewRunner()
	return c
}

func (c counting) Run(ctx context.Context, batch models.Batch, results []models.Result) error {
	c.runs.Add(int64(len(results)))
	return c.runner.Run(ctx, batch, results)
}

func TestRowsShareARunAndGetWhatTheyWouldAlone(t *testing.T) {
	loaded := mustLoad(t, fmt.Sprintf(turnover, `at: "hour", predict: "x", set: { k: "k * $lognormal(0, 1)$" }`))
	model := counting{Model: loaded.Sim1.Model.(*equations.Model), runs: new(atomic.Int64)}
	loaded.Sim1.Model, loaded.Trials = model, 5
	lines := []string{"hour,dose"}
	for row := range 60 {
		lines = append(lines, fmt.Sprint(float64(row)/20, ",", 1+row%3))
	}
	third := func(rows []int) []float64 {
		result, err := loaded.Run(t.Context(), tableOf(lines...).Pick(rows), study.Settings{Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		responses, err := result.Runs.Read(3)
		if err != nil {
			t.Fatal(err)
		}
		return responses.Outcomes
	}
	all := third(study.Numbered(59))
	if runs := model.runs.Load(); runs != 3*5 {
		t.Errorf("3 doses in 5 trials took %d runs", runs)
	}
	if alone := third([]int{17, 40}); !slices.Equal(alone, []float64{all[16], all[39]}) {
		t.Errorf("two rows get %v alone, and %v and %v among others", alone, all[16], all[39])
	}
}

func TestAMissingValueCostsOnlyItsRows(t *testing.T) {
	table := tableOf("dose,hour,age,unread", "1,1,1,", ",1,1,1", "1,,1,1", "2,2,2,2", "3,3,,3")
	for source, want := range map[string]string{
		fmt.Sprintf(turnover, ``):                                                  "[s1 s3 s4 s5]",
		fmt.Sprintf(turnover, `at: "hour", predict: "x * age"`):                    "[s1 s4]",
		fmt.Sprintf(turnover, `perturb: (s) => ({ k: s.dose > 1 ? s.age : s.k })`): "[s1 s3 s4]",
		fmt.Sprintf(turnover, `set: { dose: 1, k: "age > 1 ? dose * $1$ : 1" }`):   "[s1 s2 s3 s4]",
		fmt.Sprintf(turnover, `set: { dose: "$1$ > 1 ? dose : 1", k: "age" }`):     "[s1 s3 s4]",
		`export default { model: (s) => s.hour }`:                                  "[s1 s2 s4 s5]",
	} {
		loaded := mustLoad(t, source)
		simulation, left, err := loaded.CompileComplete(t.Context(), loaded.Sim1, table, study.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if kept := simulation.Runs(&study.Memory{}).IDs; fmt.Sprint(kept) != want || len(kept)+len(left) != 5 {
			t.Errorf("%s: kept %v, and left %v", source, kept, left)
		}
	}
}

func TestFaultsOfAnExperiment(t *testing.T) {
	for sim1, want := range map[string]string{
		`at: "huor", predict: "x"`:                           `sim1.at: unknown name "huor"; did you mean "hour"?`,
		`at: "-hour", predict: "x"`:                          `sample s1: the time -2 is before the start`,
		`predict: "entity(what)"`:                            `sample s2: column "what": unknown entity "twise"; did you mean "twice"?`,
		`predict: "x", conditions: { a: {}, b: {} }`:         `as in b.x`,
		`predict: "a.y", conditions: { a: {} }`:              `unknown name "y"`,
		`predict: "x", conditions: { a: { k: 1 } }`:          `unknown key "k"`,
		`predict: "x", conditions: { "a b": {} }`:            `named with letters`,
		`predict: "x", before: { set: { kk: 1 } }`:           `unknown model input "kk"`,
		`predict: "x", outcome: () => 1`:                     `does not go with predict`,
		`predict: "x * $1$"`:                                 `token cannot stand here`,
		`at: "hour", times: [1, 3], outcome: (r) => r.end.x`: `cannot be observed at 3`,
	} {
		if _, _, err := firstTrial(t, fmt.Sprintf(turnover, sim1), tableOf("dose,hour,what", "1,2,x", "2,3,twise")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", sim1, err, want)
		}
	}
}

func TestTheNominalCourseOfARow(t *testing.T) {
	loaded := mustLoad(t, fmt.Sprintf(turnover, `at: "hour", predict: "x / 2", set: { k: "dose / 4 * $uniform(1, 3)$", make: "$5$" }`))
	course, err := loaded.Course(t.Context(), tableOf("dose,hour", "1,2", "2,6"), 1, 4, 0, study.Settings{Nominal: true})
	if got := fmt.Sprint(course.Entities, course.Times, err); got != "[x predicted] [0 2 4 6] <nil>" {
		t.Fatal(got)
	}
	expect(t, "the prediction", course.Curves[4:], []float64{1, math.Exp(-2), math.Exp(-4), math.Exp(-6)})
}

// dosed has one subject, who gets 10 at times 0 and 2, and whose weight doubles after time 1.
func dosed() *frame.Table {
	table := tableOf("weight", "1", "2")
	dose := schedule.Dose{Amount: 10}
	table.History = &frame.History{
		Subjects: []frame.Subject{{ID: "a", End: 4}}, Subject: []int{0, 0}, Record: []int{1, 3}, Compartments: []string{""},
		Records:    []frame.Record{{Doses: true, Dose: dose}, {Time: 1, Observes: true}, {Line: 4, Time: 2, Doses: true, Dose: dose}, {Time: 4, Observes: true}},
		Covariates: []frame.Column{{Name: "weight", Values: []float64{1, 1, 2, 2}}},
	}
	return table
}

func TestEventRecords(t *testing.T) {
	const source = `export default { model: ode({ states: { x: 0 }, params: { k: 1 }, rates: { x: "-k / weight * x" } }), sim1: { predict: "x / weight", %s } }`
	atTwo := 10*math.Exp(-1.5) + 10
	_, responses, err := firstTrial(t, fmt.Sprintf(source, ""), dosed())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the observations", responses.Outcomes, []float64{10 * math.Exp(-1), atTwo * math.Exp(-1) / 2})
	course, err := mustLoad(t, fmt.Sprintf(source, "")).Course(t.Context(), dosed(), 0, 5, 0, study.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the course", course.Curves[:5], []float64{10, 10 * math.Exp(-1), atTwo, atTwo * math.Exp(-0.5), atTwo * math.Exp(-1)})
	if _, _, err := firstTrial(t, fmt.Sprintf(source, `set: { k: "weight" }`), dosed()); err == nil || !strings.Contains(err.Error(), "changes in time") {
		t.Errorf("an input that follows from a changing weight gave %v", err)
	}
}

func TestASeries(t *testing.T) {
	table := tableOf("day", "1", "3")
	table.History = &frame.History{Series: []string{"heat"}, Subject: []int{0, 0}, Subjects: []frame.Subject{
		{ID: "a", Series: []frame.Series{{Times: []float64{0, 2, 4}, Values: []float64{1, 5, 5}}}},
	}}
	const source = `export default { model: ode({ states: { sum: 0 }, params: { k: 1 }, rates: { sum: "k * heat" } }), sim1: { predict: "sum", %s }, %s }`
	for between, want := range map[string][]float64{"": {1, 7}, `series: { heat: "linear" }`: {2, 11}} {
		_, responses, err := firstTrial(t, fmt.Sprintf(source, `at: "day"`, between), table)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, between, responses.Outcomes, want)
	}
	for sim1, want := range map[string]string{
		`at: "heat"`:                                                    "changes in time",
		`at: "day", set: { k: "heat" }`:                                 "changes in time",
		`at: "day", perturb: (s) => ({ k: s.heat })`:                    "changes in time",
		`at: "day", perturb: (s) => ({ heat: 1 })`:                      "changes in time",
		`at: "day", perturb: (s) => (JSON.stringify(0), { k: s.heat })`: "not NaN",
		`at: "2 * day"`:                                                 "extend the series",
	} {
		if _, _, err := firstTrial(t, fmt.Sprintf(source, sim1, ""), table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", sim1, err, want)
		}
	}
}

func TestRowsThatShareARunShareItsRefusal(t *testing.T) {
	loaded := mustLoad(t, fmt.Sprintf(turnover, `at: "hour", predict: "x", set: { k: "0.5 / scale" }`))
	simulation, err := loaded.Compile(loaded.Sim1, tableOf("hour,scale", "1,1", "2,1", "1,0", "2,0", "1,2", "2,2"), study.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := simulation.Run(t.Context(), study.Span{Trial: 1, Rows: []int{0, 1, 2, 3, 4, 5}})
	if err != nil {
		t.Fatal(err)
	}
	if failed := all[0].FailedRuns(); !slices.Equal(failed, []bool{false, false, true, true, false, false}) {
		t.Errorf("the runs that failed are %v", failed)
	}
	expect(t, "the others", all[0].Outcomes, []float64{8 * math.Exp(-0.5), 8 * math.Exp(-1), 0, 0, 8 * math.Exp(-0.25), 8 * math.Exp(-0.5)})
}
