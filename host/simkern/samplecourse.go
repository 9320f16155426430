package simkern

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// sampleCourse follows the sample r.Row through SIM1, and adds its subject's doses and measurements.
func (r *CourseRequest) sampleCourse(ctx context.Context, observer Observer) (*Course, error) {
	j, table, err := r.readSamples(ctx, observer)
	if err != nil {
		return nil, err
	}
	rows, title, err := subjectRows(table, r.Row)
	if err != nil {
		return nil, err
	}
	simulation, incomplete, err := r.compileNominal(ctx, j, table)
	if err != nil {
		return nil, err
	}
	if cause, left := incomplete[rows[0]]; left {
		return nil, cause
	}
	times, end := rowTimes(simulation, table, incomplete), r.End
	rows = slices.DeleteFunc(rows, func(row int) bool { return incomplete[row] != nil })
	if end != 0 && table.History.HasRecords() {
		return nil, badRequest("--end cannot go with event records, whose course ends with the subject's last record")
	}
	if !table.History.HasRecords() {
		rows = sameRun(table, simulation, rows)
	}
	followed, stage := j.source.Study.Study, *j.source.Sim1
	followed.Sim1 = &stage
	if len(r.Columns) > 0 {
		stage.Observe = nil
	}
	for _, name := range r.Columns {
		stage.Observe = append(stage.Observe, equations.Named(name))
	}
	if err := r.fits(len(simulation.Shape().Entities) + len(r.Columns) + 1); err != nil {
		return nil, err
	}
	last := slices.MaxFunc(rows, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	run, err := followed.Course(ctx, table, last, r.Steps+1, end, r.nominalSettings(observer))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", title, err)
	}
	course := newCourse(title, run.Entities, run.Times, run.Curves)
	course.predicts, course.Doses = stage.Predict != nil && len(r.Columns) == 0, doseTimes(table.History, last, run.Times)
	course.Doses = append(course.Doses, ownDoseTimes(ctx, followed, table, last, slices.Max(run.Times), r.nominalSettings(Observer{}))...)
	slices.Sort(course.Doses)
	for _, row := range rows {
		if value := j.measured(row); stage.Predict != nil && finite(value) && finite(times[row]) {
			course.Measurements = append(course.Measurements, Measurement{times[row], value})
		}
	}
	return course, nil
}

// subjectRows finds the sample or else the subject with an id. It lists that sample first, and
// then the others of its subject. In event records, where a sample's id is a line, a subject comes first.
func subjectRows(table *frame.Table, id string) (rows []int, title string, err error) {
	first, title := slices.Index(table.IDs, id), "sample "+id
	if subject := slices.Index(table.Groups, id); subject >= 0 && (first < 0 || table.History.HasRecords()) {
		first, title = subject, "subject "+id
	}
	if first < 0 {
		return nil, "", fmt.Errorf("--row: %w", text.Unknown("sample", id, slices.Concat(table.IDs, slices.Compact(slices.Clone(table.Groups)))))
	}
	rows = []int{first}
	for row, group := range table.Groups {
		if group == table.Groups[first] && group != "" && row != first {
			rows = append(rows, row)
		}
	}
	return rows, title, nil
}

// rowTimes gives the time at which each of the table's complete rows is read.
func rowTimes(simulation *study.Simulation, table *frame.Table, incomplete map[int]error) map[int]float64 {
	times, complete := map[int]float64{}, simulation.Times()
	for row := range table.Len() {
		if incomplete[row] == nil {
			times[row] = complete[len(times)]
		}
	}
	return times
}

// sameRun keeps the rows that differ from the first in nothing that the model reads but their time.
// A group may be a site, whose other rows are other subjects.
func sameRun(table *frame.Table, simulation *study.Simulation, rows []int) []int {
	var inputs []string
	for _, binding := range simulation.Bindings() {
		if binding.Input != study.TimeBinding {
			inputs = append(inputs, binding.Columns...)
		}
	}
	keys := table.Keys(inputs)
	first := keys[rows[0]]
	return slices.DeleteFunc(rows, func(row int) bool { return keys[row] != first })
}

// doseTimes lists the times within a course at which a row's records give a dose.
func doseTimes(history *frame.History, row int, course []float64) (times []float64) {
	if !history.HasRecords() {
		return nil
	}
	subject, end := history.Subjects[history.Subject[row]], slices.Max(course)
	for _, record := range history.Records[subject.First:subject.End] {
		for repeat := 0; record.Doses && repeat <= record.Dose.Additional; repeat++ {
			time := record.Time + float64(repeat)*record.Dose.Every
			if time > end {
				break
			}
			times = append(times, time)
		}
	}
	return times
}

// ownDoseTimes lists the times until the end at which the model's own doses fall, for one row.
// There are none under conditions, each of which may have its own.
func ownDoseTimes(ctx context.Context, followed study.Study, table *frame.Table, row int, end float64, settings study.Settings) (times []float64) {
	const mostMarked = 1000
	stage := *followed.Sim1
	model, ok := stage.Model.(*equations.Model)
	if !ok || stage.Conditions != nil || model.DoseTimings() == nil {
		return nil
	}
	stage.Observe, stage.Predict, followed.Sim1 = model.DoseTimings(), nil, &stage
	run, err := followed.Course(ctx, table, row, 2, 0, settings)
	for first := 0; err == nil && first < len(stage.Observe); first += 3 {
		timing := func(part int) float64 { return run.Curves[(first+part)*len(run.Times)] }
		for dose := 0.0; dose < min(timing(2), mostMarked) && timing(0)+dose*timing(1) <= end; dose++ {
			times = append(times, timing(0)+dose*timing(1))
		}
	}
	return times
}
