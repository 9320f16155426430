package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/parallel"
	"github.com/simkern/simkern/solvers/text"
)

// LeastRows is the fewest outcomes that [Learn] accepts.
const LeastRows = 6

// Options are the settings of [Learn]. The workers do not affect the result.
type Options struct {
	Seed    uint64
	Workers int // default: all cores
	// Progress, if set, starts a step of so many units. advance is called from several goroutines.
	Progress func(step string, units int) (advance func(units int), finish func())
}

// Learn fits the learner to all of data's outcomes, and assesses it by cross-validation.
// If they are too few or too alike, the error matches [ErrUnlearnable]; such a further outcome only gets a note.
func Learn(ctx context.Context, data *Dataset, options Options) (*Model, *Assessment, error) {
	if err := data.Check(LeastRows); err != nil {
		return nil, nil, err
	}
	_, finish := options.begin("preparing to learn", 0)
	space, err := NewSpace(ctx, data, options.Workers)
	finish()
	if err != nil {
		return nil, nil, err
	}
	groups, copies := data.FindGroups()
	first := newLesson(space, data.Outcomes, groups, options.Seed)
	first.noteCopiesAndNoise(copies)
	lessons, jobs := []*lesson{first}, append([]job{{min(len(first.rows), mostExplained), first.explain}}, first.jobs()...)
	for _, outcomes := range data.Further {
		if err := outcomes.check(LeastRows); err != nil {
			first.note("The outcome %q is left out: simkern %v.", outcomes.Name, err)
			continue
		}
		l := newLesson(space.withoutPrediction(), outcomes, groups, options.Seed)
		lessons, jobs = append(lessons, l), slices.Concat(jobs, l.jobs())
	}
	if err := options.run(ctx, jobs); err != nil {
		return nil, nil, err
	}
	model := &Model{fitted{Coder: space.coder}}
	for _, l := range lessons {
		l.conclude()
		model.saved.Outcomes = append(model.saved.Outcomes, l.fitted)
	}
	assessment := &first.assessment
	for _, l := range lessons[1:] {
		assessment.Further = append(assessment.Further, l.assessment.Summary)
	}
	assessment.Map = space.Map()
	return model, assessment, nil
}

func (o Options) begin(step string, units int) (advance func(units int), finish func()) {
	if o.Progress == nil {
		return func(int) {}, func() {}
	}
	return o.Progress(step, units)
}

// job is a fit to so many rows.
type job struct {
	rows int
	do   func(context.Context) error
}

// cost is about in proportion to the time, so that progress is steady. The first rows cost most.
func (j job) cost() int { return 30 + j.rows + min(j.rows, 200) }

func (o Options) run(ctx context.Context, jobs []job) error {
	total := 0
	for _, j := range jobs {
		total += j.cost()
	}
	advance, finish := o.begin("learning", total)
	defer finish()
	return parallel.For(ctx, o.Workers, len(jobs), func(_, i int) error {
		defer advance(jobs[i].cost())
		return jobs[i].do(ctx)
	})
}

// lesson is the learning of one outcome.
type lesson struct {
	*validation
	fitted     fittedOutcome
	assessment Assessment
}

func newLesson(space *Space, outcomes Outcomes, groups []int, seed uint64) *lesson {
	task, rows := NewTask(outcomes), outcomes.Labelled()
	l := &lesson{fitted: fittedOutcome{Name: outcomes.Name, Task: outcomes.Task, Classes: outcomes.Classes, Labelled: rows}}
	l.assessment = Assessment{Summary: Summary{Outcome: outcomes.Name, Task: outcomes.Task}, Seed: seed}
	splitter := NewSplitter(task, groups)
	if len(splitter.Groups(rows)) == 1 {
		splitter = NewSplitter(task, nil)
		l.note("All rows with an outcome are one group, so the scores hold for more rows of that group, and say nothing of a new one.")
	}
	l.validation = newValidation(space, task, splitter, rows, seed)
	return l
}

func (l *lesson) noteCopiesAndNoise(copies bool) {
	if copies && l.groups < len(l.rows) {
		l.note("Some rows are copies or near copies of each other, as if a subject were measured more than once, so the %d rows are held out in %d groups. "+
			"To choose the groups yourself, use --group; --group none keeps every row apart.", len(l.rows), l.groups)
	}
	if l.space.coder.Doubted {
		l.note("The simulation's results hardly follow from the columns that the model reads. They may be mostly noise, or their rows may be out of order.")
	}
}

func (l *lesson) note(format string, values ...any) {
	l.assessment.Notes = append(l.assessment.Notes, fmt.Sprintf(format, values...))
}

// jobs each fill in a part of their own. The longest come first.
func (l *lesson) jobs() []job {
	a := &l.assessment
	jobs := []job{{min(len(l.rows), mostTested), func(ctx context.Context) (err error) {
		a.Chance, err = l.space.chance(ctx, l.task, l.splitter, l.rows, a.Seed)
		return err
	}}}
	for view := range l.fitted.Ensembles {
		jobs = append(jobs, job{len(l.rows), func(ctx context.Context) (err error) {
			l.fitted.Ensembles[view], err = l.space.fit(ctx, l.task, l.splitter, View(view), l.rows, a.Seed)
			return err
		}})
	}
	return append(jobs, l.validation.jobs(a.Seed)...)
}

func (l *lesson) conclude() {
	a := &l.assessment
	l.assess(a)
	a.Verdict, a.Words = a.judge()
	used := Everything
	if a.Verdict == Hurts {
		used = FeaturesAlone
	}
	l.fitted.View = used
	for view := range l.fitted.Calibrations {
		l.fitted.Calibrations[view] = l.calibrate(View(view))
	}
	if odd := l.fitted.Ensembles[used].SetAside; len(odd) > 0 {
		const mostNamed = 10
		a.SetAside = arrays.Pick(l.space.data.IDs, odd)
		l.note("The learner sets aside %s whose outcome lies far from the rest, for no reason that it can find: %s. Such rows still count in the scores.",
			text.Count(len(odd), "row"), strings.Join(arrays.Head(a.SetAside, mostNamed), ", "))
	}
}
