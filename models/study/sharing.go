package study

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/schedule"
)

// sharing is a simulator with a result for each row of an experiment. It gives the model one
// run for each condition, and neighbouring rows with one schedule and equal inputs share those.
type sharing struct {
	*experiment
	model models.Simulator
	// width is the number of inputs of one of the model's runs. A row has those of each condition.
	width     int
	schedules [][]*schedule.Schedule // by condition
	fields    []int                  // where the model's results have the readout's
	// random is set for a stochastic model, whose rows share nothing: each has its own key.
	random bool
}

// share prepares the model for an experiment. restarts holds, for each condition, the states
// that start anew after settling.
func (e *experiment) share(model models.Model, request models.Request, restarts [][]string) (_ *sharing, err error) {
	s := &sharing{experiment: e, width: len(request.Varied), random: models.TraitsOf(model).Random}
	request.Curves, request.Observe, request.Times = false, nil, nil
	if len(e.readout.fields.items) > 0 { // there is then no judge
		request.Fields, request.Wanted = true, among(e.readout.fields.items)
	}
	if e.timed == nil {
		request.Curves, request.Observe = e.readout.quantities != nil, e.readout.quantities
	}
	if e.timed != nil || e.Before != nil {
		request.Experiment = &models.Experiment{Readings: e.readout.quantities, Before: e.Before != nil}
	}
	if e.history != nil {
		request.Experiment.Changing, request.Experiment.Dosed = e.history.Changing, e.history.Dosed
	}
	s.schedules = slices.Repeat([][]*schedule.Schedule{e.timetable.schedules}, len(e.conditions))
	if e.Before != nil {
		s.width *= 2
	}
	var restarted listing[string]
	for condition, states := range restarts {
		var entries []schedule.Entry
		for _, state := range states {
			entries = append(entries, schedule.Entry{Kind: schedule.Restart, Target: int32(restarted.place(state))})
		}
		s.schedules[condition] = e.timetable.settlingFirst(entries)
		request.Experiment.Restarted = restarted.items
	}
	if s.model, err = model.Prepare(request); err != nil {
		return nil, err
	}
	s.fields = placesIn(s.model.Layout().Fields, e.readout.fields.items)
	return s, nil
}

func (s *sharing) Layout() models.Layout {
	return models.Layout{Entities: s.readout.entities, Times: s.timetable.times, Fields: s.model.Layout().Fields, HasOutcome: s.Predict != nil}
}

func (s *sharing) NewRunner() models.Runner {
	r := &sharingRunner{sharing: s, runner: s.model.NewRunner(), values: make([]float64, len(s.readout.entities)+1)}
	r.banks[askedBank] = make([]float64, len(s.readout.asked.items))
	for position := range s.readout.features {
		r.positions = append(r.positions, position)
		r.columns = append(r.columns, s.readout.features[position])
	}
	if r.positions != nil {
		r.banks[sampleBank] = make([]float64, slices.Max(r.positions)+1)
	}
	r.curves, r.predicts = s.readout.curves.clone(), map[float64]rowFormulas{}
	for choice, formulas := range s.readout.predicts {
		r.predicts[choice] = formulas.clone()
	}
	return r
}

type sharingRunner struct {
	*sharing
	runner   models.Runner
	predicts map[float64]rowFormulas
	curves   rowFormulas
	banks    [askedBank + 1][]float64
	// positions are those in the sample bank of the values in columns.
	positions []int
	columns   [][]float64
	values    []float64

	batch   models.Batch
	firsts  []int // the first of each row's runs in batch
	results []models.Result
}

func (r *sharingRunner) Run(ctx context.Context, rows models.Batch, results []models.Result) error {
	r.gather(rows)
	r.results = slices.Grow(r.results[:0], len(r.batch.Runs))[:len(r.batch.Runs)]
	if err := r.runner.Run(ctx, r.batch, r.results); err != nil {
		return err
	}
	for i, run := range rows.Runs {
		r.read(&results[i], run.Row, r.results[r.firsts[i]:][:len(r.conditions)])
	}
	return nil
}

func (r *sharingRunner) gather(rows models.Batch) {
	r.batch.Inputs, r.batch.Runs, r.firsts = r.batch.Inputs[:0], r.batch.Runs[:0], r.firsts[:0]
	width, courses := r.width*len(r.conditions), r.timetable.course
	var inputs []float64
	for i, run := range rows.Runs {
		shared, earlier := run.Repeats, inputs
		if !shared {
			inputs, rows.Inputs = rows.Inputs[:width], rows.Inputs[width:]
			shared = !r.random && i > 0 && run.Trial == rows.Runs[i-1].Trial && courses[run.Row] == courses[rows.Runs[i-1].Row] &&
				slices.Equal(inputs, earlier)
		}
		if !shared {
			r.batch.Inputs = append(r.batch.Inputs, inputs...)
			for _, schedules := range r.schedules {
				run.Schedule = schedules[courses[run.Row]]
				r.batch.Runs = append(r.batch.Runs, run)
			}
		}
		r.firsts = append(r.firsts, len(r.batch.Runs)-len(r.conditions))
	}
}

// read fills a row's result from its run under each condition.
func (r *sharingRunner) read(result *models.Result, row int, runs []models.Result) {
	*result = models.Result{Curves: result.Curves[:0], Fields: runs[0].Fields, Key: runs[0].Key}
	for condition := range runs {
		if failure := runs[condition].Failure; failure != nil {
			result.Failure = inCondition(r.conditions[condition].Name, failure)
			return
		}
		result.Remarks |= runs[condition].Remarks
	}
	for i, position := range r.positions {
		r.banks[sampleBank][position] = r.columns[i][row]
	}
	readings, times, entities := r.timetable.readingsOf(row), len(r.timetable.times), len(r.readout.entities)
	if predict, ok := r.predicts[r.readout.choiceOf(row)]; ok {
		r.evaluate(predict, r.values[:1], runs, readings[0])
		result.Outcome = r.values[0]
	}
	result.Curves = slices.Grow(result.Curves, entities*times)[:entities*times]
	for k, reading := range readings[1:] {
		r.evaluate(r.curves, r.values[:entities], runs, reading)
		for e, value := range r.values[:entities] {
			result.Curves[e*times+k] = value
		}
		if r.readout.repeatsPrediction {
			result.Curves[(entities-1)*times+k] = result.Outcome
		}
	}
}

func (r *sharingRunner) evaluate(formulas rowFormulas, values []float64, runs []models.Result, reading int32) {
	for _, i := range formulas.asked {
		wanted := r.readout.asked.items[i]
		run := &runs[wanted.condition]
		switch {
		case wanted.isField:
			r.banks[askedBank][i] = run.Fields[r.fields[wanted.index]][0]
		case r.timed == nil:
			r.banks[askedBank][i] = run.Curves[wanted.index]
		default:
			r.banks[askedBank][i] = run.Readings[int(reading)*len(r.readout.quantities)+wanted.index]
		}
	}
	formulas.Eval(values, r.banks[:]...)
}

func inCondition(name string, cause error) error {
	if name == "" {
		return cause
	}
	failure := asFailure(cause)
	failure.Cause += " (in the condition " + name + ")"
	return failure
}
