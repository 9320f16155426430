package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
)

// Findings are what a few runs show of a study.
type Findings struct {
	Samples  int          `json:"samples"`
	Trials   int          `json:"trials"`
	Bindings []Binding    `json:"inputs"`
	Shape    models.Shape `json:"response"`
	// Tried counts the runs made, and Failures describes those that failed.
	Tried    int      `json:"tried"`
	Failures []string `json:"failures"`
	// Functions has each script's function that runs often.
	Functions  []Function `json:"functions"`
	Similarity string     `json:"similarity"`
	Lowest     float64    `json:"lowest"` // of the similarities seen
	Highest    float64    `json:"highest"`
	// Seconds estimates the simulations and the kernel, on the settings' workers.
	Seconds float64 `json:"seconds"`
	Cost
}

// Check tries a few samples and trials in memory. sim0 is nil if the samples have their labels.
func Check(ctx context.Context, sim0, sim1 *Simulation, trials Trials) (*Findings, error) {
	f := &Findings{
		Samples: sim1.table.Len(), Trials: trials.Count,
		Bindings: append([]Binding{}, sim1.Bindings()...), Failures: []string{}, Functions: []Function{},
	}
	if sim0 != nil {
		runs, err := f.try(ctx, sim0, []int{0}, 1)
		if err != nil {
			return nil, err
		}
		_, tally, err := sim0.labels(runs)
		if err != nil {
			return nil, err
		}
		f.listFailures(tally, runs)
	}
	tried := Numbered(min(trials.Count, 3))
	runs, err := f.try(ctx, sim1, tried, trials.Count)
	if err != nil {
		return nil, err
	}
	if err := f.compare(ctx, sim1, runs, tried, trials); err != nil {
		return nil, err
	}
	f.Seconds /= float64(sim1.settings.Workers)
	return f, nil
}

// try runs more and more samples, for as long as that is quick, and scales their time to all the trials.
func (f *Findings) try(ctx context.Context, s *Simulation, tried []int, trials int) (runs *Runs, err error) {
	counts := []int{8, 32, 128} // the last is as many as one worker can take at once
	if s.traits.Fallible {
		counts = []int{3} // another program is slow to run
	} else if s.traits.OpenInputs || slices.ContainsFunc(s.Functions(), func(f Function) bool { return !f.Lowered }) {
		counts = []int{2, 8, 32, 128} // so may a script be
	}
	store, keys, started, simulated := &Memory{}, s.Keys(), time.Now(), 0
	for _, count := range counts {
		runs = NewRuns(store, arrays.Head(s.table.IDs, count), arrays.Head(keys, count))
		if err := s.fill(ctx, runs, tried, 1, false); err != nil {
			return nil, err
		}
		simulated += runs.Simulated
		if time.Since(started) > quick {
			break
		}
	}
	f.Seconds += time.Since(started).Seconds() / float64(simulated) * float64(f.Samples) * float64(trials)
	f.Tried += simulated
	f.Functions = append(f.Functions, s.Functions()...)
	if !runs.anySucceeded(tried) {
		return nil, s.allFailed(runs, tried[0])
	}
	return runs, nil
}

func (f *Findings) listFailures(tally Tally, runs *Runs) {
	for _, failure := range tally.Failures {
		f.Failures = append(f.Failures, Describe(failure, runs.IDs))
	}
}

const quick = 400 * time.Millisecond

// compare tries a script's similarity on more and more of the runs, for as long as that is quick.
func (f *Findings) compare(ctx context.Context, sim1 *Simulation, runs *Runs, tried []int, trials Trials) error {
	const fewSamples = 16
	comparer, err := sim1.comparer(ctx, runs, trials)
	if err != nil {
		return err
	}
	comparer.workers = 1
	for _, trial := range tried {
		responses, _, err := comparer.read(trial) // which compiles the similarity, before any clock runs
		if err != nil {
			return err
		}
		f.listFailures(tallyOf(trial, responses), runs)
	}
	samples := len(runs.Keys)
	if _, scripted := comparer.measure.(Scripted); scripted {
		samples = min(samples, 2)
	}
	for ; ; samples = min(2*samples, len(runs.Keys)) {
		started, isLast, some := time.Now(), samples == len(runs.Keys), tried
		if samples < fewSamples && !isLast {
			some = tried[:1]
		}
		comparer.runs = NewRuns(runs.Store, runs.IDs[:samples], runs.Keys[:samples])
		clear(comparer.kept)
		tryout, err := comparer.tryOut(ctx, some)
		if err != nil {
			return err
		}
		if isLast || tryout.isSlow || time.Since(started) > quick && tryout.lowest <= tryout.highest {
			return f.conclude(comparer, tryout)
		}
	}
}

// tryout is what a small kernel shows.
type tryout struct {
	survey          *Survey
	signs           warningSigns
	lowest, highest float64
	// eachRun and eachPair are the seconds that the similarity takes.
	eachRun, eachPair float64
	// isSlow is set if the survey alone took so long that no kernel was made.
	isSlow bool
}

func (c *Comparer) tryOut(ctx context.Context, trials []int) (t tryout, err error) {
	started := time.Now()
	if t.survey, err = c.survey(ctx, trials, false, &t.signs); err != nil {
		return t, err
	}
	if spent := time.Since(started); c.interpreted() && spent > quick/3 && t.signs.count > 0 {
		t.eachPair, t.lowest, t.highest, t.isSlow = spent.Seconds()/float64(t.signs.count), t.signs.least, t.signs.greatest, true
		return t, nil
	}
	var k Kernel
	var seconds [2]float64 // the second time, the work on each response alone is done
	for i := range seconds {
		started = time.Now()
		if k, err = c.Kernel(ctx, t.survey); err != nil {
			return t, err
		}
		seconds[i] = time.Since(started).Seconds() / float64(len(trials))
	}
	t.eachRun, t.eachPair = max(0, seconds[0]-seconds[1])/float64(k.Size()), min(seconds[0], seconds[1])/float64(k.sums.Len())
	t.lowest, t.highest = k.extremes()
	return t, nil
}

func (f *Findings) conclude(c *Comparer, t tryout) error {
	survey := t.survey
	f.Shape, f.Similarity, f.Cost = survey.Shape, survey.Similarity, CostOf(f.Samples, f.Trials, survey.Shape)
	f.Functions, f.Lowest, f.Highest = append(f.Functions, c.functions()...), t.lowest, t.highest
	if survey.Shape.Values() > 0 || c.interpreted() { // classes are compared many at once
		f.Seconds += float64(f.Samples) * float64(f.Trials) * (t.eachRun + t.eachPair*float64(f.Samples+1)/2)
	}
	if len(survey.Uninformative) == len(survey.Trials) && len(survey.Keys) > 1 {
		c.observer.Note(fmt.Sprintf("all %d samples responded alike in each of the %d trials tried", len(survey.Keys), len(survey.Trials)))
	}
	return c.heed(&t.signs, survey)
}

// extremes needs one sample that ran.
func (k Kernel) extremes() (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for i := range k.Size() {
		for j := range i + 1 {
			if z := k.At(i, j); !math.IsNaN(z) {
				lowest, highest = min(lowest, z), max(highest, z)
			}
		}
	}
	return lowest, highest
}
