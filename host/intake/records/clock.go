package records

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/text"
)

// Clock times become hours since the subject's first row, as NM-TRAN translates them.

const hoursInDay = 24

var clockTime = text.Pattern(`(?i)^(?:(.*\S)[ T]+)??(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AP]M|Z|UTC)?$`)

// splitClock reads "8:30", "8:30:15 PM" or "2024-01-02 08:30" as a date, which may be empty, and hours.
func splitClock(cell string) (date string, hours float64, ok bool) {
	found := clockTime().FindStringSubmatch(cell)
	if found == nil {
		return "", 0, false
	}
	var parts [3]float64
	for i := range parts {
		parts[i], _ = strconv.ParseFloat(found[2+i], 64) // absent seconds are 0
	}
	if half := strings.ToUpper(found[5]); half == "AM" || half == "PM" {
		if parts[0] > 12 {
			return "", 0, false
		}
		parts[0] = math.Mod(parts[0], 12)
		if half == "PM" {
			parts[0] += 12
		}
	}
	return found[1], parts[0] + parts[1]/60 + parts[2]/3600, true
}

// hasClock reports whether a column has clock times, or dates, which stand for their midnight.
func hasClock(column *table.Column) bool {
	return column.InDays || slices.ContainsFunc(column.Cells, func(cell string) bool { return strings.Contains(cell, ":") || isISODate(cell) })
}

// hours reads a column in which clock times may stand among numbers. dates has those that its cells begin with.
func (r *reader) hours(name string) (hours numbers, dates []string) {
	column, ok := r.table.Find(name)
	if !ok || !hasClock(column) {
		return r.numbers(name), nil
	}
	rest, clocks := *column, map[int]float64{}
	rest.Cells = slices.Clone(column.Cells)
	for row, cell := range column.Cells {
		date, value, isClock := splitClock(cell)
		if isISODate(cell) { // a spreadsheet leaves out midnight
			date, isClock = cell, true
		}
		if date != "" && name != columnTime || !isClock && strings.Contains(cell, ":") {
			r.fail(column, row, "%.40q is no time; write a number, or hours and minutes as in 14:30", cell)
		}
		if date != "" && dates == nil {
			dates = make([]string, len(column.Cells))
		}
		if date != "" {
			dates[row] = date
		}
		if isClock {
			rest.Cells[row], clocks[row] = "0", value
		}
	}
	values, err := rest.Numbers()
	if r.err != nil || err != nil {
		r.keep(err)
		return numbers{}, nil
	}
	for row := range values {
		if value, isClock := clocks[row]; isClock {
			values[row] = value
		} else if column.InDays {
			values[row] = math.Round(values[row]*hoursInDay*3600) / 3600
		}
	}
	return numbers{column, values}, dates
}

// readTimes reads TIME, with its dates if it is the time of day.
func (r *reader) readTimes() {
	var dates []string
	r.time, dates = r.hours(columnTime)
	if r.err != nil {
		return
	}
	from := dateColumn{r.time.column, dates, anyOrder}
	if dates == nil {
		from = r.findDates()
	}
	isClock := dates != nil || hasClock(r.time.column)
	switch {
	case from.Column != nil && (isClock || r.isTimeOfDay(from)):
		r.dates = from.Column
		r.time.values = r.addDates(from)
	case isClock:
		r.time.values = r.sinceFirstRow(nil)
	default:
		return
	}
	r.translated = true
	r.note("TIME is a clock time, and was turned into hours since each subject's first row, so the model's unit of time must be the hour")
}

func (r *reader) beginsSubject(row int) bool { return row == 0 || r.id.Cells[row] != r.id.Cells[row-1] }

// sinceFirstRow adds each row's day, if there are any, to its hours.
func (r *reader) sinceFirstRow(days []int) []float64 {
	hours, first := make([]float64, r.table.Len()), 0
	for row := range hours {
		if r.beginsSubject(row) {
			first = row
		}
		hours[row] = r.time.values[row] - r.time.values[first]
		if days != nil {
			hours[row] += float64(hoursInDay * (days[row] - days[first]))
		}
		// 8:10 to 20:10 is exactly 12, so that it ties with an additional dose.
		hours[row] = math.Round(hours[row]*3_600_000) / 3_600_000
	}
	return hours
}

// fallsAt returns the first row whose time is before the last one's for no reason, or -1.
func (r *reader) fallsAt(times []float64) int {
	for row, time := range times {
		if !r.beginsSubject(row) && time < times[row-1] && r.event.at(row) < resetEvent {
			return row
		}
	}
	return -1
}

// isTimeOfDay decides whether plain numbers in TIME are hours of each row's date, or the time that has passed.
func (r *reader) isTimeOfDay(dates dateColumn) bool {
	times := r.time.values
	if slices.ContainsFunc(times, func(time float64) bool { return !(time >= 0 && time <= hoursInDay) }) {
		return false
	}
	if row := r.fallsAt(times); row >= 0 {
		return dates.cells[row] != dates.cells[row-1]
	}
	nextDay, allFromZero := -1, true
	for row, time := range times {
		if r.beginsSubject(row) {
			allFromZero = allFromZero && time == 0
		} else if nextDay < 0 && dates.cells[row] != dates.cells[row-1] {
			nextDay = row
		}
	}
	if nextDay >= 0 && !allFromZero {
		r.fail(r.time.column, nextDay, "%g could be the hour of the day in %s, or the time that has passed; write hours of the day as in 8:00, or else rename that column",
			times[nextDay], dates.Name)
	}
	return false
}

// addDates gives the hours that have passed. Where the dates can be read in several orders, it takes those in which time never falls.
func (r *reader) addDates(dates dateColumn) []float64 {
	readings, unread := dates.readings()
	if readings == nil {
		r.fail(dates.Column, unread, "%.40q is not a date like those above; give each row one, such as 2024-01-31, or a day's number", dates.cells[unread])
		return r.time.values
	}
	var agreed []float64
	for _, days := range readings {
		hours := r.sinceFirstRow(days)
		if r.fallsAt(hours) >= 0 {
			continue
		}
		for row := range agreed {
			if agreed[row] != hours[row] && !math.IsNaN(hours[row]) {
				r.fail(dates.Column, row, "%q could have the day or the month first; write dates as in 2024-01-31", dates.cells[row])
			}
		}
		agreed = hours
	}
	if agreed == nil {
		return r.sinceFirstRow(readings[0]) // where it falls is reported with its record
	}
	return agreed
}

// fallAdvice says what to do about a time that falls.
func (r *reader) fallAdvice(row int) string {
	if r.translated && r.dates == nil {
		return fmt.Sprintf("from %s to %s; if a new day begins, add a column DATE", r.time.column.Cells[row-1], r.time.column.Cells[row])
	}
	return fmt.Sprintf("from %g to %g; put a subject's rows in order, or begin anew with EVID 3 or 4", r.time.values[row-1], r.time.values[row])
}
