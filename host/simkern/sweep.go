package simkern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/solvers/learn"
)

const (
	// DefaultSeeds is how many seeds a sweep tries at each value, unless it is told.
	DefaultSeeds = 5
	mostSwept    = 10_000
)

// SweepRequest asks for a study's scores at several values of one setting. Its Seed is the first
// of Seeds in a row. Out is the folder for the table and the figure; if it is empty, nothing is written.
type SweepRequest struct {
	SimulateRequest
	// Key is as for [SimulateRequest.With].
	Key    string
	Values []string
	Seeds  int
}

// SweepResult has the scores, and the paths of the files if there are any.
type SweepResult struct {
	report.Sweep
	Table string `json:"table,omitempty"`
	Plot  string `json:"figure,omitempty"`
}

// Sweep scores a study as [Run] does, for each value and seed, in memory. A value whose outcomes
// cannot be learned gets no score. If it stops or fails, the result has the scores so far, or is nil.
func Sweep(ctx context.Context, request SweepRequest, observer Observer) (*SweepResult, error) {
	request.Seeds = cmp.Or(request.Seeds, DefaultSeeds)
	variants, err := request.variants()
	if err != nil {
		return nil, err
	}
	if request.Out != "" {
		if err := checkSweepFolder(request.Out); err != nil {
			return nil, err
		}
	}
	s := sweeper{SweepRequest: request, observer: observer, noted: map[string]bool{}}
	s.result.Key = request.Key
	err = s.run(ctx, variants)
	if s.result.Measure == "" {
		return nil, cmp.Or(err, s.unlearned)
	}
	if request.Out != "" {
		err = errors.Join(err, s.result.save(request.Out, observer))
	}
	return &s.result, err
}

// variants makes a request of each value, and loads it, so that a slip in the last costs no wait.
func (r *SweepRequest) variants() (variants []SimulateRequest, err error) {
	if len(r.Values) == 0 || r.Seeds < 1 || r.Seeds > mostSwept/len(r.Values) {
		return nil, badRequest("a sweep takes from 1 to %d values and seeds in all", mostSwept)
	}
	for i, value := range r.Values {
		if slices.Contains(r.Values[:i], value) {
			return nil, badRequest("the value %q is given twice", value)
		}
		variant, err := r.With(map[string]string{r.Key: value})
		if err != nil {
			return nil, err
		}
		variant.Out = ""
		variants = append(variants, variant)
		variant.Scripts.Console = nil
		if _, err := NewExploration(variant, Observer{}); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

type sweeper struct {
	SweepRequest
	observer  Observer
	noted     map[string]bool
	unlearned error
	result    SweepResult
}

func (s *sweeper) run(ctx context.Context, variants []SimulateRequest) error {
	advance, finish := s.observer.Begin("sweep", len(variants)*s.Seeds)
	defer finish()
	for i, variant := range variants {
		for seed := s.Seed; seed < s.Seed+s.Seeds; seed++ {
			variant.Seed = seed
			err := s.score(ctx, variant, s.Values[i])
			if ctx.Err() != nil {
				return fmt.Errorf("stopped after %d of %d scores: %w", len(s.result.Points), len(variants)*s.Seeds, context.Cause(ctx))
			} else if err != nil {
				return fmt.Errorf("at %s=%s and seed %d: %w", s.Key, s.Values[i], seed, err)
			}
			advance(1)
		}
	}
	return nil
}

func (s *sweeper) score(ctx context.Context, variant SimulateRequest, value string) error {
	observer := Observer{Notify: func(note string) { s.noteOnce(value, note) }}
	explored, err := Explore(ctx, variant, observer)
	if err != nil {
		return err
	}
	point := report.SweepPoint{Value: value, Seed: variant.Seed}
	switch scores, err := learn.Scores(ctx, explored.Dataset, learn.Options{Seed: uint64(variant.Seed), Workers: variant.Workers}); {
	case errors.Is(err, learn.ErrUnlearnable):
		s.unlearned = err
		observer.Note("there is no score: " + err.Error())
	case err != nil:
		return err
	case s.result.Measure != "" && s.result.Measure != scores.Measure:
		return fmt.Errorf("the score is %s here and was %s before, so the two cannot be compared", scores.Measure, s.result.Measure)
	default:
		s.result.Measure = scores.Measure
		point.Score, point.KernelAlone, point.WithoutKernel = &scores.Score, scores.KernelAlone, &scores.WithoutKernel
	}
	s.result.Points = append(s.result.Points, point)
	return nil
}

// noteOnce says at which value a note first came up.
func (s *sweeper) noteOnce(value, note string) {
	if !s.noted[note] {
		s.observer.Note(fmt.Sprintf("at %s=%s: %s", s.Key, value, note))
	}
	s.noted[note] = true
}
