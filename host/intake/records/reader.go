package records

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/schedule"
	"github.com/simkern/simkern/solvers/text"
)

// mostAdditional bounds ADDL, and mostCourses the rows with ADDL whose doses go on at one time.
const mostAdditional, mostCourses = 100_000, 100

// The values of EVID.
const (
	observationEvent = iota
	doseEvent
	otherEvent
	resetEvent
	resetAndDoseEvent
)

// reader turns rows into records. It keeps the first error, and goes on harmlessly after it.
type reader struct {
	table   *table.Table
	history *frame.History
	err     error
	notes   []string

	id, compartment                     *table.Column
	time, amount, event, rate, duration numbers
	every, additional, steady           numbers
	unscored                            numbers
	censoring                           censoring
	// If TIME was translated from a clock, dates is the column of its days, or nil.
	translated bool
	dates      *table.Column
	courseEnds []float64      // the last times of the additional doses that still go on
	firstRow   map[string]int // of each subject
}

// numbers is a column that may be absent.
type numbers struct {
	column *table.Column
	values []float64
}

// at reads an absent column and an empty cell as zero.
func (n numbers) at(row int) float64 {
	if n.column == nil || math.IsNaN(n.values[row]) {
		return 0
	}
	return n.values[row]
}

func (r *reader) fail(column *table.Column, row int, format string, args ...any) {
	if r.err == nil {
		r.err = column.Errorf(row, format, args...)
	}
}

func (r *reader) keep(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) note(format string, args ...any) {
	r.notes = append(r.notes, r.table.Path+": "+fmt.Sprintf(format, args...))
}

func (r *reader) readColumns() {
	r.id, _ = r.table.Find(columnID)
	r.compartment, _ = r.table.Find(columnCompartment)
	r.firstRow = map[string]int{}
	r.amount, r.event, r.unscored = r.numbers(columnAmount), r.numbers(columnEvent), r.numbers(columnUnscored)
	r.rate, r.additional, r.steady = r.numbers(columnRate), r.numbers(columnAdditional), r.numbers(columnSteady)
	r.every, _ = r.hours(columnEvery)
	r.duration, _ = r.hours(columnDuration)
	r.censoring = r.readCensoring()
	r.readTimes()
}

func (r *reader) numbers(name string) numbers {
	column, ok := r.table.Find(name)
	if !ok || r.err != nil {
		return numbers{}
	}
	var values []float64
	values, r.err = column.Numbers()
	return numbers{column, values}
}

// code reads a whole number between two bounds.
func (r *reader) code(n numbers, row, least, most int) int {
	value := n.at(row)
	if value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		r.fail(n.column, row, "expected a whole number from %d to %d, not %g", least, most, value)
		return 0
	}
	return int(value)
}

func (r *reader) notNegative(n numbers, row int) float64 {
	value := n.at(row)
	if value < 0 {
		r.fail(n.column, row, "%g is negative", value)
	}
	return value
}

func (r *reader) readRecord(row int) {
	h := r.history
	event := r.eventOf(row)
	record := frame.Record{
		Line: r.table.Line(row), Time: r.time.values[row],
		Observes: event == observationEvent, Resets: event >= resetEvent, Doses: event == doseEvent || event == resetAndDoseEvent,
	}
	isFirst := r.placeInSubject(row)
	switch {
	case math.IsNaN(record.Time):
		r.fail(r.time.column, row, "the time is missing")
	case !isFirst && !record.Resets && record.Time < h.Records[row-1].Time:
		r.fail(r.time.column, row, "time falls %s", r.fallAdvice(row))
	case !record.Doses && r.amount.at(row) != 0:
		r.fail(r.amount.column, row, "a row with EVID %d is no dose, but has the amount %g; give the dose a row of its own, with EVID 1", event, r.amount.at(row))
	case r.compartment != nil && strings.HasPrefix(r.compartment.Cells[row], "-") && len(r.compartment.Cells[row]) > 1:
		r.fail(r.compartment, row, "a negative CMT switches a state off, which is not supported")
	}
	if record.Doses {
		record.Dose, record.Compartment = r.readDose(row), r.readCompartment(row)
	}
	r.countCourses(row, record, isFirst)
	h.Records = append(h.Records, record)
}

func (r *reader) countCourses(row int, record frame.Record, isFirst bool) {
	anew := isFirst || record.Resets || record.Dose.Steady == schedule.Replacing
	r.courseEnds = slices.DeleteFunc(r.courseEnds, func(end float64) bool { return anew || end <= record.Time })
	if record.Dose.Additional > 0 {
		r.courseEnds = append(r.courseEnds, record.Time+float64(float64(record.Dose.Additional)*record.Dose.Every))
	}
	if len(r.courseEnds) > mostCourses {
		r.fail(r.additional.column, row, "the additional doses of more than the limit of %d rows overlap here; ADDL should count only the doses that have no row of their own", mostCourses)
	}
}

// listObservations makes the samples. EVID 2 either carries covariates or asks for a prediction,
// and only the latter is of use to a subject with no other observation.
func (r *reader) listObservations() {
	h, passed := r.history, 0
	for i, subject := range h.Subjects {
		observed := slices.ContainsFunc(h.Records[subject.First:subject.End], func(record frame.Record) bool { return record.Observes })
		for row := subject.First; row < subject.End; row++ {
			if isOther := r.eventOf(row) == otherEvent; isOther && observed {
				passed++
			} else if isOther {
				h.Records[row].Observes = true
			}
			if h.Records[row].Observes {
				h.Subject, h.Record = append(h.Subject, i), append(h.Record, row)
			}
		}
	}
	if passed > 0 {
		r.note("EVID 2 only sets covariates, in %s; for a prediction there, give the row EVID 0 and MDV 1", text.Count(passed, "row"))
	}
}

func (r *reader) eventOf(row int) int {
	switch {
	case r.event.column != nil:
		return r.code(r.event, row, observationEvent, resetAndDoseEvent)
	case r.amount.at(row) != 0, r.steady.at(row) != 0 && r.rate.at(row) != 0:
		return doseEvent
	}
	return observationEvent
}

// placeInSubject adds a row to the last subject, or begins a new one.
func (r *reader) placeInSubject(row int) (isFirst bool) {
	h, id := r.history, r.id.Cells[row]
	if last := len(h.Subjects) - 1; last >= 0 && h.Subjects[last].ID == id {
		h.Subjects[last].End++
		return false
	}
	if id == "" || id == "." {
		r.fail(r.id, row, "the subject is missing")
	} else if earlier, seen := r.firstRow[id]; seen {
		r.fail(r.id, row, "subject %s began on line %d, and comes back after another; keep a subject's rows together", id, r.table.Line(earlier))
	}
	r.firstRow[id] = row
	h.Subjects = append(h.Subjects, frame.Subject{ID: id, First: row, End: row + 1})
	return true
}

func (r *reader) readDose(row int) schedule.Dose {
	const modelledRate, modelledDuration = -1, -2
	dose := schedule.Dose{
		Amount: r.notNegative(r.amount, row), Duration: r.notNegative(r.duration, row), Every: r.notNegative(r.every, row),
		Additional: r.code(r.additional, row, 0, mostAdditional),
		// SS 3 differs from 1 only in NONMEM's first guess.
		Steady: [...]schedule.Steady{schedule.NotSteady, schedule.Replacing, schedule.Adding, schedule.Replacing}[r.code(r.steady, row, 0, 3)],
	}
	switch rate := r.rate.at(row); {
	case rate != 0 && dose.Duration != 0:
		r.fail(r.duration.column, row, "the dose has both a RATE and a DUR; give one of them")
	case rate == modelledRate:
		dose.Rate = schedule.FromModel
	case rate == modelledDuration:
		dose.Duration = schedule.FromModel
	case rate < 0:
		r.fail(r.rate.column, row, "%g is no rate; give 0 for a bolus, a rate above 0, -1 for the model's rate or -2 for its duration", rate)
	default:
		dose.Rate = rate
	}
	r.checkRepeats(row, dose)
	if dose.Steady != schedule.NotSteady {
		dose.Source = fmt.Sprintf("%s: column %q", r.table.Where(row), r.steady.column.Name)
	}
	return dose
}

func (r *reader) checkRepeats(row int, dose schedule.Dose) {
	switch {
	case dose.Additional > 0 && dose.Every == 0:
		r.fail(r.additional.column, row, "%d additional doses need the time between them, in the column II", dose.Additional)
	case dose.Steady == schedule.NotSteady:
	case dose.Amount > 0 && dose.Every == 0:
		r.fail(r.steady.column, row, "a dose at steady state needs the time between doses, in the column II")
	case dose.Amount == 0 && (dose.Rate == 0 || dose.Every != 0):
		r.fail(r.steady.column, row, "a steady state with no amount is an endless infusion, which needs a RATE and no II")
	}
}

func (r *reader) readCompartment(row int) int {
	name := ""
	if r.compartment != nil && r.compartment.Cells[row] != "." {
		name = r.compartment.Cells[row]
	}
	if number, err := strconv.ParseFloat(name, 64); err == nil && number == 0 {
		name = ""
	}
	const mostCompartments = 1000
	h := r.history
	at := slices.Index(h.Compartments, name)
	if at >= 0 {
		return at
	}
	if len(h.Compartments) == mostCompartments {
		r.fail(r.compartment, row, "doses go to more than the limit of %d compartments", mostCompartments)
	}
	h.Compartments = append(h.Compartments, name)
	return len(h.Compartments) - 1
}
