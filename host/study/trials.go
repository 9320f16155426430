package study

import (
	"context"
	"fmt"
	"math"

	"github.com/simkern/simkern/scripting"
)

// runTrials runs SIM1, and builds its kernel.
func (r *run) runTrials(ctx context.Context) (*trialsRecord, error) {
	compared, survey, err := r.surveyTrials(ctx)
	for err == nil && r.UntilSE > 0 && !(survey.StandardError() <= r.UntilSE) {
		if err = r.addTrials(survey.StandardError()); err == nil {
			compared, survey, err = r.surveyTrials(ctx)
		}
	}
	if err == nil && r.Shard.whole() {
		err = survey.check(r.samples.Table.IDs, r.samples.len())
	}
	if err != nil {
		return nil, err
	}
	record := r.record()
	if record.Bands, err = compared.buildBands(ctx, survey, r.Trials, r.folder.stored(record.Kernel), r.otherKernels...); err != nil {
		return nil, err
	}
	if record.Survey, err = put(r.folder, "survey", survey); err != nil {
		return nil, err
	}
	return record, r.folder.storeStudy(record, r.Source, r.similarity())
}

// record describes the kernel that the job builds, short of its files.
func (r *run) record() *trialsRecord {
	responses := r.claims[r.sim1.stage.Name].Responses
	return &trialsRecord{
		Seed: r.Seed, Accuracy: r.Accuracy, Curves: r.settings().Curves,
		Count: r.Trials, Shard: r.Shard, DropUninformative: r.DropUninformative,
		Samples: r.samples.fingerprint(), Responses: responses,
		Kernel: "kernel-" + scripting.Digest(responses, r.similarity().Identity),
	}
}

func (r *run) surveyTrials(ctx context.Context) (*comparer, *Survey, error) {
	trials := r.Shard.trials(r.Trials)
	if err := r.sim1.simulate(ctx, trials); err != nil {
		return nil, nil, err
	}
	if r.sim1.responses.AllFailed() {
		return nil, nil, r.sim1.allFailed(trials[0])
	}
	compared, err := newComparer(r.sim1, r.similarity())
	if err != nil {
		return nil, nil, err
	}
	survey, err := compared.survey(ctx, trials, r.DropUninformative)
	if err == nil {
		survey.Exact = r.Source.Exhaustive && len(trials) == r.Source.Trials && r.Shard.whole()
	}
	return compared, survey, err
}

func (s *simulator) allFailed(trial int) error {
	responses, err := s.responses.Read(trial, s.rows)
	if err != nil {
		return err
	}
	var tally Tally
	tally.add(trial, responses)
	return fmt.Errorf("every run of %s failed; %s", s.stage.Name, describe(tally.Failures[0], s.ids))
}

// addTrials raises the count to what the standard error so far calls for. It at most
// doubles it, as an early estimate is rough.
func (r *run) addTrials(standardError float64) error {
	wanted := math.Ceil(float64(r.Trials) * (standardError / r.UntilSE) * (standardError / r.UntilSE))
	if math.IsNaN(wanted) {
		wanted = 2 * float64(r.Trials)
	}
	if wanted > scripting.MaxTrials {
		return fmt.Errorf("the standard error is %.3g after %d trials, so %g would take about %.3g, and the limit is %d",
			standardError, r.Trials, r.UntilSE, wanted, scripting.MaxTrials)
	}
	r.Trials = min(max(int(wanted), r.Trials+1), 2*r.Trials)
	return nil
}
