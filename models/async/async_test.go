package async

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/models/maboss"
	"github.com/simkern/simkern/solvers/random"
)

func parse(t *testing.T, network, settings string) *Model {
	t.Helper()
	files, err := maboss.Parse(maboss.File{Name: "m.bnd", Data: []byte(network)}, maboss.File{Name: "m.cfg", Data: []byte(settings)})
	if err != nil {
		t.Fatal(err)
	}
	return FromMaBoSS(files)
}

func checkChance(t *testing.T, what string, got, want, runs float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 5*math.Sqrt(max(0, want*(1-want))/runs)+10/runs) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func simulate(t *testing.T, model *Model, request models.Request, set map[string]float64, runs int) []models.Result {
	t.Helper()
	var values []float64
	for name, value := range set {
		request.Varied, values = append(request.Varied, slices.Index(models.InputNames(model), name)), append(values, value)
	}
	request.Curves = true
	simulator, err := model.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	batch, results := models.Batch{Inputs: slices.Repeat(values, runs)}, make([]models.Result, runs)
	for run := range runs {
		batch.Runs = append(batch.Runs, models.Run{Key: random.Key(5).Index(run)})
	}
	if err := simulator.NewRunner().Run(t.Context(), batch, results); err != nil {
		t.Fatal(err)
	}
	return results
}

func meanCurves(t *testing.T, model *Model, request models.Request, set map[string]float64, runs int) []float64 {
	t.Helper()
	results := simulate(t, model, request, set, runs)
	means := make([]float64, len(results[0].Curves))
	for _, result := range results {
		if result.Failure != nil {
			t.Fatal(result.Failure)
		}
		for i, value := range result.Curves {
			means[i] += value / float64(runs)
		}
	}
	return means
}

// A gene that turns on at the rate u and off at d is a telegraph process, whose moments are known.
func TestWindowsOfATelegraph(t *testing.T) {
	// Equal rates, close ones and scattered ones are each drawn in their own way.
	for _, rates := range [][3]float64{{1, 1, 1}, {3, 1, 1}, {3, 1, 4}, {3, 2, 0.3}, {9, 1, 0.05}} {
		checkTelegraph(t, rates[0], rates[1], rates[2])
	}
}

func checkTelegraph(t *testing.T, u, d, other float64) {
	const runs = 40_000
	model := parse(t, "node A { rate_up = $u; rate_down = $d; } node B { rate_up = $u; rate_down = $d; }"+
		fmt.Sprintf("node C { rate_up = A ? %g : $u; rate_down = $d; }", other),
		fmt.Sprintf("$u = %g; $d = %g; A.istate = 0; [B].istate = $u [1], $d [0]; max_time = 2.2; time_tick = 0.5;", u, d))
	got, err := model.Windows(t.Context(), WindowRequest{Runs: runs, Workers: 1})
	if err != nil || len(got.Times) != 4 {
		t.Fatal(got, err)
	}
	p, x := u/(u+d), (u+d)*0.5
	for k, time := range got.Times {
		checkChance(t, "A", got.Means[0][k], p*(1-math.Exp(-(u+d)*time)*(1-math.Exp(-x))/x), runs)
		checkChance(t, "B", got.Means[1][k], p, runs)
		if want := math.Sqrt(2 * p * (1 - p) * (x - 1 + math.Exp(-x)) / (x * x)); math.Abs(got.Deviations[1][k]-want) > 0.006 {
			t.Errorf("B's deviation is %g, want %g", got.Deviations[1][k], want)
		}
	}
	if again, _ := model.Windows(t.Context(), WindowRequest{Runs: runs, Workers: 3}); !reflect.DeepEqual(got, again) {
		t.Error("the workers change the result")
	}
}

func TestWhatIsDefinedFromAVariableFollowsIt(t *testing.T) {
	const runs = 10_000
	model := parse(t, "node A { rate_up = $up; } node B {} node C {} node D {} node E {}",
		`$k = 1; $twice = 2 * $k; $up = $twice; $up = $up / 4; $p = 0.5; $on = 0; $unread = 1;
		A.istate = 0; [B].istate = 1 - $p [0], $p [1]; [C, D].istate = $p [1, 0], $k [0, 1]; E.istate = $on;`)
	if got := models.InputNames(model)[10:]; !slices.Equal(got, []string{"up", "p", "k", "on", "twice"}) {
		t.Errorf("the variables are %q", got)
	}
	for _, c := range []struct {
		set  map[string]float64
		want []float64
	}{
		{nil, []float64{1 - math.Exp(-0.5), 0.5, 1.0 / 3, 2.0 / 3, 0}},
		{map[string]float64{"k": 3, "p": 1, "on": 1}, []float64{1 - math.Exp(-1.5), 1, 0.25, 0.75, 1}},
		{map[string]float64{"k": 3, "twice": 8, "B": 0.1}, []float64{1 - math.Exp(-2), 0.1, 1.0 / 7, 6.0 / 7, 0}},
	} {
		got := meanCurves(t, model, models.Request{Times: []float64{1}}, c.set, runs)
		for i, want := range c.want {
			checkChance(t, fmt.Sprint(model.States()[i], " under ", c.set), got[i], want, runs)
		}
		if math.Abs(got[2]+got[3]-1) > 1e-9 {
			t.Errorf("under %v, C and D no longer start as opposites", c.set)
		}
	}
}

func fromRules(t *testing.T, name, content string) *Model {
	t.Helper()
	rules, err := logic.Load(name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	model, err := FromRules(rules)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestAChainOfRulesWaitsAsErlangSays(t *testing.T) {
	const runs = 20_000
	model := fromRules(t, "chain.bnet", "targets, factors\nA, A\nB, A\nC, B\n")
	request := models.Request{Times: []float64{1.5}}
	got := meanCurves(t, model, request, map[string]float64{"A": 0.6}, runs)
	for i, want := range []float64{0.6, 0.6 * (1 - math.Exp(-1.5)), 0.6 * (1 - 2.5*math.Exp(-1.5))} {
		checkChance(t, model.States()[i], got[i], want, runs)
	}
	got = meanCurves(t, model, request, map[string]float64{"A": 1, "clamp.B": 0.25}, runs)
	checkChance(t, "the clamped gene", got[1], 0.25, runs)
	checkChance(t, "its reader", got[2], 0.25*(1-math.Exp(-1.5)), runs)
}

// Forty regulators do not fit one table. Each decays at the rate 1, and Any lags their OR by a negligible time.
func TestAWideRuleIsSplit(t *testing.T) {
	const runs = 4000
	var network, settings strings.Builder
	var names []string
	for i := range 40 {
		names = append(names, fmt.Sprint("G", i))
		fmt.Fprintf(&network, "node G%d { rate_down = 1; }", i)
		fmt.Fprintf(&settings, "G%d.istate = 1;", i)
	}
	for name, operator := range map[string]string{"Any": "|", "Odd": "^"} {
		fmt.Fprintf(&network, "node %s { logic = %s; rate_up = @logic * 1e200; rate_down = !@logic * 1e200; }", name, strings.Join(names, operator))
	}
	model := parse(t, network.String(), settings.String())
	got, p := meanCurves(t, model, models.Request{Times: []float64{4}}, nil, runs), math.Exp(-4)
	checkChance(t, "Any", got[slices.Index(model.States(), "Any")], 1-math.Pow(1-p, 40), runs)
	checkChance(t, "Odd", got[slices.Index(model.States(), "Odd")], (1-math.Pow(1-2*p, 40))/2, runs)
}

// Many genes with unlike rates are chosen from a tree. Each A turns on at its own rate, and its B follows at the rate 1.
func TestALargeNetworkKeepsEachRate(t *testing.T) {
	const runs, pairs = 2000, 150
	var network, settings strings.Builder
	for i := range pairs {
		fmt.Fprintf(&network, "node A%d { rate_up = %d; } node B%[1]d { logic = A%[1]d; }", i, 2+i%9)
		fmt.Fprintf(&settings, "A%d.istate = 0; B%[1]d.istate = 0;", i)
	}
	model := parse(t, network.String(), settings.String())
	got := meanCurves(t, model, models.Request{Times: []float64{0.5}}, map[string]float64{"clamp.A0": 0}, runs)
	if got[0] != 0 || got[1] != 0 {
		t.Errorf("a gene that is held off, and its reader, are on with the chances %v", got[:2])
	}
	for i := 1; i < pairs; i++ {
		rate := float64(2 + i%9)
		checkChance(t, model.States()[2*i], got[2*i], 1-math.Exp(-rate/2), runs)
		checkChance(t, model.States()[2*i+1], got[2*i+1], 1-(rate*math.Exp(-0.5)-math.Exp(-rate/2))/(rate-1), runs)
	}
}

func TestReadingARunDoesNotChangeIt(t *testing.T) {
	model := parse(t, "node A { logic = !B; rate_up = 2 * @logic; } node B { logic = A; }", "max_time = 9;")
	few, many := simulate(t, model, models.Request{TimeCount: 2}, nil, 50), simulate(t, model, models.Request{TimeCount: 7}, nil, 100)
	for run := range few {
		if few[run].Curves[1] != many[run].Curves[6] || few[run].Curves[3] != many[run].Curves[13] {
			t.Fatalf("run %d ends as %v or as %v", run, few[run].Curves, many[run].Curves)
		}
	}
}

func TestRunsFailByName(t *testing.T) {
	for _, c := range []struct {
		network string
		set     map[string]float64
		want    string
	}{
		{"node A { rate_up = 1; } node B { rate_up = A ? -2 : 0; }", nil, "B: its rate is -2"},
		{"node A {} node B { rate_up = 0 / A; }", nil, "B: its rate is NaN"},
		{"node A {} node B { rate_up = 1e50; rate_down = 1e50; }", nil, "B: it is still flipping after the limit"},
		{"node A {} node B {}", map[string]float64{"A": 1.5}, "A: it is 1.5, but a start"},
		{"node A {} node B {}", map[string]float64{"clamp.A": -0.5}, "clamp.A: it is -0.5"},
	} {
		failure := simulate(t, parse(t, c.network, "A.istate = 0; B.istate = 0;"), models.Request{TimeCount: 2}, c.set, 1)[0].Failure
		if failure == nil || !strings.Contains(failure.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.network, failure, c.want)
		}
	}
}

func TestANodeWithLevelsClimbsOneAtATime(t *testing.T) {
	const runs = 20_000
	model := fromRules(t, "climb.ginml", `<gxl><graph class="regulatory" nodeorder="X"><node id="X" maxvalue="2" basevalue="2"/></graph></gxl>`)
	set := map[string]float64{"X": 0.5}
	// From level 0 the mean is 2 - (2 + t)/e^t, and from level 1 it is 2 - 1/e^t.
	got := meanCurves(t, model, models.Request{Times: []float64{1}}, set, runs)
	checkChance(t, "half the level", got[0]/2, (2-2*math.Exp(-1))/2, runs)
	short, _ := model.Until(0.002)
	windows, err := short.Windows(t.Context(), WindowRequest{Varied: []int{0}, Values: []float64{1.5}, Count: 2, Runs: runs})
	if err != nil || math.Abs(windows.Means[0][1]-1.5) > 0.02 || math.Abs(windows.Deviations[0][1]-0.5) > 0.01 {
		t.Errorf("an even mix of the levels 1 and 2 gives %v, %v", windows, err)
	}
	windows, err = model.Windows(t.Context(), WindowRequest{Count: 2, Runs: runs})
	if err != nil || math.Abs(windows.Means[0][0]-(2-3.0/50)) > 0.002 || windows.Means[0][1] != 2 || windows.Deviations[0][1] != 0 {
		t.Errorf("the climb gives %v, %v", windows, err)
	}
}
