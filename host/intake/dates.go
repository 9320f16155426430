package intake

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// Dates are categories. Their spelling matters only where new rows must meet known ones.

var (
	dateLayouts = []string{"2006 1 2", "2 1 2006", "1 2 2006", "2 1 06", "1 2 06", "2 Jan 2006", "2 Jan 06", "2 January 2006", "Jan 2 2006", "January 2 2006"}
	dateMarks   = text.Pattern(`[-/., ]+`)
	timeOfDay   = text.Pattern(`[ T]\d\d?:\d\d.*$`)
)

// The days from 1990 to 2060, as a spreadsheet counts them from sheetEpoch.
const firstSerial, lastSerial = 32874, 58441

var sheetEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// readingsAsDates returns each way in which all the cells can be read as days. 01/02/2024 has two.
func readingsAsDates(cells []string) (readings [][]time.Time) {
	parsers := []func(cell string) (time.Time, error){func(cell string) (time.Time, error) {
		days, err := strconv.Atoi(cell)
		if days < firstSerial || days > lastSerial {
			err = strconv.ErrRange
		}
		return sheetEpoch.AddDate(0, 0, days), err
	}}
	for _, layout := range dateLayouts {
		parsers = append(parsers, func(cell string) (time.Time, error) {
			return time.Parse(layout, dateMarks().ReplaceAllString(cell, " "))
		})
	}
	for _, parse := range parsers {
		var days []time.Time
		for _, cell := range cells {
			day, err := parse(cell)
			if err != nil {
				break
			}
			days = append(days, day)
		}
		if len(days) == len(cells) && len(days) > 0 {
			readings = append(readings, days)
		}
	}
	return readings
}

// inDatesOf respells new dates as the known ones are spelt.
func inDatesOf(known, fresh []string) ([]string, error) {
	knownReadings := readingsAsDates(known)
	// Where both are spelt alike, 2024-01-02 is simply another day than 2024-02-01.
	if knownReadings == nil || len(fresh) == 0 || slices.Contains(known, fresh[0]) || sameSpelling(known[0], fresh[0]) {
		return fresh, nil
	}
	var agreed []string
	for _, knownDays := range knownReadings {
		for _, days := range readingsAsDates(fresh) {
			respelt := slices.Clone(fresh)
			for i, day := range days {
				if level := slices.IndexFunc(knownDays, day.Equal); level >= 0 {
					respelt[i] = known[level]
				}
			}
			if agreed != nil && !slices.Equal(respelt, agreed) {
				return nil, fmt.Errorf("a date such as %q could have the day or the month first; write it as the run's are, such as %q", fresh[0], known[0])
			}
			agreed = respelt
		}
	}
	if agreed == nil {
		return fresh, nil
	}
	return agreed, nil
}

func sameSpelling(a, b string) bool {
	shape := func(date string) string { return digit().ReplaceAllString(date, "0") }
	return shape(a) == shape(b)
}

var digit = text.Pattern(`\d`)

var dateHeader = text.Pattern(`(?i)(^|[\W_])(date|datum|timestamp|datetime)($|[\W_])|(?-i:[a-z]Date$)`)

// isOrderingDate reports whether dates follow the order of the rows. As text they do if no
// date comes back after another.
func isOrderingDate(column frame.Column) bool {
	if !areDates(column) {
		return false
	}
	runs := slices.Compact(slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN))
	if column.Categorical() {
		return len(runs) > 1 && len(runs) == len(column.Distinct())
	}
	rises := slices.IsSorted(runs)
	slices.Reverse(runs)
	return len(runs) > 1 && (rises || slices.IsSorted(runs))
}

func areDates(column frame.Column) bool {
	if column.Categorical() {
		days := make([]string, len(column.Levels))
		for i, level := range column.Levels {
			days[i] = timeOfDay().ReplaceAllString(strings.TrimSpace(level), "")
		}
		return readingsAsDates(days) != nil
	}
	within := func(first, last float64) bool {
		return !slices.ContainsFunc(column.Values, func(value float64) bool { return value < first || value > last })
	}
	return dateHeader().MatchString(column.Name) ||
		(within(firstSerial, lastSerial) || within(19900101, 20601231)) && areWhole(column.Values) && !quantityHeader().MatchString(column.Name)
}
