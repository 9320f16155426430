package simkern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/internal/capacity"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripting/similarity"
)

// Findings are what a few runs show of a study.
type Findings struct {
	Columns
	*study.Findings
	// Unfinished says which slow script ended the check early, if one did. There are then no other findings.
	Unfinished string `json:"unfinished,omitempty"`
}

// checkTime is how long a check lets scripts run in all, unless the request sets a limit of its own.
const checkTime = 4 * time.Second

// Check validates a study on a few of its samples and trials, and estimates the whole. It leaves
// the run folder alone. The request may name a plugin in place of a study.
func Check(ctx context.Context, request SimulateRequest, observer Observer) (found *Findings, err error) {
	err = request.briefly(ctx, observer, func(j *job) (err error) {
		found, err = j.check(ctx)
		return err
	})
	if overrun, ok := errors.AsType[*script.Overrun](err); ok && !overrun.MayBeEndless || errors.Is(err, similarity.ErrStillCompiling) {
		return &Findings{Unfinished: err.Error()}, nil
	}
	return found, err
}

// CheckPair compares two samples, given by their ids, and shows all that a plugin prints for them.
func CheckPair(ctx context.Context, request SimulateRequest, ids []string, observer Observer) (found *study.PairFindings, err error) {
	if len(ids) != 2 {
		return nil, badRequest("--pair takes the ids of two samples, such as --pair 1,2")
	}
	err = request.briefly(ctx, observer, func(j *job) (err error) {
		found, err = j.sim1.TryPair(ctx, [2]string(ids), j.trials())
		return err
	})
	return found, err
}

// briefly works on the request's job, until its scripts have had their time.
func (r *SimulateRequest) briefly(ctx context.Context, observer Observer, work func(*job) error) error {
	allowance := &script.Allowance{Time: checkTime}
	if r.Scripts.Timeout == 0 {
		r.Scripts.allowance = allowance
	}
	j, done, err := r.jobToCheck(ctx, observer)
	if err == nil {
		defer done()
		err = work(j)
	}
	if overrun := allowance.Overrun(); overrun != nil {
		err = overrun
	} else if !errors.Is(err, similarity.ErrStillCompiling) {
		return err
	}
	return fmt.Errorf("%w. A check gives scripts %g s in all; to wait for the end, set a limit for each call, such as --script-timeout 30", err, checkTime.Seconds())
}

// jobToCheck is prepared, and has no folder. The caller must call done after the job.
func (r *SimulateRequest) jobToCheck(ctx context.Context, observer Observer) (j *job, done func(), err error) {
	done = func() {}
	if isPlugin(r.Study, r.Scripts.host()) {
		j, err = pluginJob(*r, observer)
	} else {
		j, done, err = r.job(observer)
	}
	if err != nil {
		return nil, nil, err
	}
	j.Stages, j.folder = Sim1, &runfolder.Folder{}
	if err := j.prepare(ctx); err != nil {
		done()
		return nil, nil, err
	}
	return j, done, nil
}

// pluginJob tries a lone plugin on a study of made-up responses.
func pluginJob(request SimulateRequest, observer Observer) (*job, error) {
	request.Similarity, request.Out = request.Study, "."
	source, err := request.loadWith(func(r *SimulateRequest) (*Source, error) {
		return loadFiles("plugin", script.BuiltIn("templates/plugin-check.js"), r.Options, r.Scripts.host())
	})
	if err != nil {
		return nil, err
	}
	observer.Note("a plugin alone is tried on made-up curves, some of them flat; for real ones, use `simkern check STUDY --similarity " + request.Study + "`")
	return request.jobOf(source, observer)
}

func (j *job) check(ctx context.Context) (found *Findings, err error) {
	found = &Findings{}
	labels := cmp.Or(j.labels, intake.NewLabels(frame.Empty("outcome", j.samples.Len())))
	if _, found.Columns, err = describeColumns(j.samples, labels, j.source.Learning); err != nil {
		return nil, err
	}
	var sim0 *study.Simulation
	if j.sim0 != nil {
		sim0 = j.sim0.Simulation
	}
	if found.Findings, err = study.Check(ctx, sim0, j.sim1.Simulation, j.trials()); err != nil {
		return nil, err
	}
	return found, capacity.Check(found.Cost, j.Out)
}
