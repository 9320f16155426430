package study

import (
	"context"
	"fmt"
	"math"
)

// Trials says which trials of SIM1 to run, and how to compare them.
type Trials struct {
	Count int
	// Share, if not nil, lists the part of so many trials that falls to this job.
	Share func(count int) []int
	// UntilSE, if not 0, adds trials until the kernel's standard error is this small.
	UntilSE float64
	// Exhaustive, if not 0, is the count at which the trials are all that there can be.
	Exhaustive int
	// OnlyStored is set if nothing may be simulated.
	OnlyStored bool
	// Drawn is set if SIM0 drew the samples, which are then in no order.
	Drawn bool

	Similarity        Similarity
	DropUninformative bool
}

// Surveyed is SIM1, ready for its kernel to be summed.
type Surveyed struct {
	*Comparer
	Survey *Survey
	// Count is the number of trials, with any that were added.
	Count int
}

// RunTrials makes the runs that are missing, and surveys them all.
func (s *Simulation) RunTrials(ctx context.Context, runs *Runs, trials Trials) (*Surveyed, error) {
	for {
		surveyed, err := s.surveyTrials(ctx, runs, trials)
		if err != nil {
			return nil, err
		}
		standardError := surveyed.Survey.StandardError()
		if trials.UntilSE == 0 || standardError <= trials.UntilSE {
			if trials.Share == nil {
				err = surveyed.Survey.check(runs.IDs)
			}
			return surveyed, err
		}
		if err := trials.grow(standardError); err != nil {
			return nil, err
		}
	}
}

func (s *Simulation) surveyTrials(ctx context.Context, runs *Runs, trials Trials) (*Surveyed, error) {
	numbers := Numbered(trials.Count)
	if trials.Share != nil {
		numbers = trials.Share(trials.Count)
	}
	if !trials.OnlyStored {
		if err := s.fill(ctx, runs, numbers, s.settings.Workers, true); err != nil {
			return nil, err
		}
	}
	if !runs.anySucceeded(numbers) {
		return nil, s.allFailed(runs, numbers[0])
	}
	comparer, err := s.comparer(ctx, runs, trials)
	if err != nil {
		return nil, err
	}
	survey, err := comparer.Survey(ctx, numbers, trials.DropUninformative)
	if err != nil {
		return nil, err
	}
	survey.Exact = trials.Share == nil && trials.Count == trials.Exhaustive
	return &Surveyed{comparer, survey, trials.Count}, nil
}

// comparer gives the similarity its examples, if it needs some.
func (s *Simulation) comparer(ctx context.Context, runs *Runs, trials Trials) (_ *Comparer, err error) {
	similarity := trials.Similarity
	if similarity.SetsUp && similarity.Examples == nil {
		if similarity.Examples, err = s.examples(ctx, runs, trials.Drawn); err != nil {
			return nil, err
		}
	}
	return NewComparer(runs, similarity, s.settings)
}

// grow raises the count to what the standard error so far calls for. It at most
// doubles it, as an early estimate is rough.
func (t *Trials) grow(standardError float64) error {
	wanted := math.Ceil(float64(t.Count) * (standardError / t.UntilSE) * (standardError / t.UntilSE))
	if math.IsNaN(wanted) {
		wanted = 2 * float64(t.Count)
	}
	if wanted > MaxTrials {
		return fmt.Errorf("the standard error is %.3g after %d trials, so %g would take about %.3g, and the limit is %d",
			standardError, t.Count, t.UntilSE, wanted, MaxTrials)
	}
	t.Count = min(max(int(wanted), t.Count+1), 2*t.Count)
	return nil
}

// OwnTrials are those that the study itself asks for.
func (study *Study) OwnTrials() Trials {
	trials := Trials{Count: study.Trials, Similarity: study.Similarity}
	if study.Exhaustive {
		trials.Exhaustive = study.Trials
	}
	return trials
}
