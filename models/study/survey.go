package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/parallel"
)

// Survey is what one reading of all trials shows. Run folders store it by the names of its fields.
type Survey struct {
	Similarity string
	Shape      models.Shape
	Keys       []uint64
	// Trials are those in the kernel, and Uninformative those in which all samples responded alike.
	Trials, Uninformative []int
	Tally
	// StandardErrors[r] is that of the kernel after r+1 of Trials: the root mean square over
	// the pairs of some evenly spaced samples. It is NaN after one trial.
	StandardErrors []float64
	// Exact is set if the trials are all that there can be.
	Exact bool
	// Traces follow a few of those pairs.
	Traces []Trace
	// Examples are those that the similarity was set up on, if it was.
	Examples *Responses
}

// Trace is one pair's kernel entry after each of the trials.
type Trace struct {
	Rows  [2]int
	Means []float64
}

// StandardError is that of the whole kernel.
func (s *Survey) StandardError() float64 {
	if s.Exact {
		return 0
	}
	if len(s.StandardErrors) == 0 {
		return math.NaN()
	}
	return s.StandardErrors[len(s.StandardErrors)-1]
}

// trialSummary is what one trial shows.
type trialSummary struct {
	tally             Tally
	alike, fractional bool
	lowest, highest   []float64   // of each entity
	z                 [][]float64 // among the watched samples
}

// Survey reads some trials once. With dropUninformative, it leaves out those in which all classes are the same.
func (c *Comparer) Survey(ctx context.Context, trials []int, dropUninformative bool) (*Survey, error) {
	if err := c.compile(trials); err != nil {
		return nil, err
	}
	var signs warningSigns
	survey, err := c.survey(ctx, trials, dropUninformative, &signs)
	if err != nil {
		return nil, err
	}
	return survey, c.heed(&signs, survey)
}

func (c *Comparer) survey(ctx context.Context, trials []int, dropUninformative bool, signs *warningSigns) (*Survey, error) {
	survey := &Survey{Similarity: c.name, Shape: c.runs.Store.Shape(), Keys: c.runs.Keys, Examples: c.examples}
	watched := watchPairs(len(c.runs.Keys))
	advance, finish := c.observer.Begin("reading trials", len(trials))
	defer finish()
	for group := range slices.Chunk(trials, c.fitting()) {
		summaries := make([]trialSummary, len(group))
		err := parallel.For(ctx, c.workers, len(group), func(_, i int) error {
			defer advance(1)
			responses, prepared, err := c.read(group[i])
			if err != nil {
				return err
			}
			summaries[i] = summarise(group[i], responses)
			summaries[i].z, err = prepared.Among(ctx, watched.samples)
			return c.explain(err)
		})
		if err != nil {
			return nil, err
		}
		for i, seen := range summaries {
			signs.add(seen)
			survey.add(group[i], seen, watched, dropUninformative)
		}
	}
	return survey, nil
}

func summarise(trial int, responses *Responses) (seen trialSummary) {
	seen.tally = tallyOf(trial, responses)
	seen.alike = len(responses.Failures) == 0
	for run := 1; seen.alike && run < responses.Len(); run++ {
		seen.alike = slices.Equal(responses.CurvesOf(run), responses.CurvesOf(0)) &&
			(!responses.Shape.HasOutcome || responses.Outcome(run) == responses.Outcome(0))
	}
	seen.lowest, seen.highest = extremes(responses)
	seen.fractional = slices.ContainsFunc(responses.Outcomes, func(x float64) bool { return x != math.Trunc(x) })
	return seen
}

func (s *Survey) add(trial int, seen trialSummary, watched *watchedPairs, dropUninformative bool) {
	s.Tally.add(seen.tally)
	if seen.alike {
		s.Uninformative = append(s.Uninformative, trial)
		if dropUninformative && s.Shape.Values() == 0 {
			return
		}
	}
	s.Trials, s.StandardErrors = append(s.Trials, trial), append(s.StandardErrors, watched.add(seen.z))
	const traces = 12
	for t := range min(traces, len(watched.pairs)) {
		p := t * len(watched.pairs) / min(traces, len(watched.pairs))
		if t == len(s.Traces) {
			s.Traces = append(s.Traces, Trace{Rows: [2]int{watched.samples[watched.pairs[p].J], watched.samples[watched.pairs[p].I]}})
		}
		s.Traces[t].Means = append(s.Traces[t].Means, watched.sums[p]/watched.counts[p])
	}
}

// watchedPairs keeps the running moments of some pairs' similarities.
type watchedPairs struct {
	samples               []int
	pairs                 []kernel.Pair // of positions among the samples
	counts, sums, squares []float64
}

func watchPairs(samples int) *watchedPairs {
	w := &watchedPairs{samples: spacedRows(samples, 32)}
	for i := range w.samples {
		for j := range i {
			w.pairs = append(w.pairs, kernel.Pair{I: i, J: j})
		}
	}
	w.counts, w.sums, w.squares = make([]float64, len(w.pairs)), make([]float64, len(w.pairs)), make([]float64, len(w.pairs))
	return w
}

// add takes one trial, and returns the standard error so far.
func (w *watchedPairs) add(z [][]float64) float64 {
	variance, known := 0.0, 0.0
	for p, pair := range w.pairs {
		if value := z[pair.I][pair.J]; !math.IsNaN(value) {
			w.counts[p], w.sums[p], w.squares[p] = w.counts[p]+1, w.sums[p]+value, w.squares[p]+float64(value*value)
		}
		if n := w.counts[p]; n > 1 {
			variance, known = variance+max(0, w.squares[p]-w.sums[p]*w.sums[p]/n)/(n*(n-1)), known+1
		}
	}
	return math.Sqrt(variance / known)
}

// Counts tells how many of the kernel's trials each pair shares.
func (s *Survey) Counts() *kernel.Counts {
	counts := kernel.NewCounts(len(s.Keys), len(s.Trials))
	for _, failure := range s.Failures {
		if position, used := slices.BinarySearch(s.Trials, failure.Trial); used {
			counts.Fail(failure.Row, position)
		}
	}
	return counts
}

// check makes sure that every pair has a similarity.
func (s *Survey) check(ids []string) error {
	if len(s.Trials) == 0 {
		return errors.New("all samples responded alike in every trial, so no trial is left; the features may not affect the response")
	}
	counts, fewest := s.Counts(), len(s.Trials)
	var suspects []models.Failure // the first failure of each sample
	seen := map[int]bool{}
	for _, failure := range s.Failures {
		own := counts.Shared(failure.Row, failure.Row)
		if own == 0 {
			return fmt.Errorf("sample %s failed in every trial; %s. Leave that row out, or narrow the draws that lead to it", ids[failure.Row], Describe(failure, ids))
		}
		fewest = min(fewest, own)
		if !seen[failure.Row] {
			seen[failure.Row], suspects = true, append(suspects, failure)
		}
	}
	suspects = slices.DeleteFunc(suspects, func(f models.Failure) bool { return counts.Shared(f.Row, f.Row)+fewest > len(s.Trials) })
	for i, one := range suspects {
		for _, other := range suspects[:i] {
			if counts.Shared(one.Row, other.Row) == 0 {
				return fmt.Errorf("samples %s and %s share no trial in which both ran; %s", ids[other.Row], ids[one.Row], Describe(one, ids))
			}
		}
	}
	return nil
}
