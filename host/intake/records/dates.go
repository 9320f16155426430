package records

import (
	"strconv"
	"time"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/text"
)

// dateColumn has a date for each row, and the layouts that they may have.
type dateColumn struct {
	*table.Column
	cells   []string
	layouts []string
}

// anyOrder is for DATE, which has the month first in NONMEM, but not in every spreadsheet.
var anyOrder = []string{"1 2 2006", "1 2 06", "2 1 2006", "2 1 06", "2006 1 2", "2 Jan 2006", "2 Jan 06", "2 January 2006", "Jan 2 2006", "January 2 2006"}

// dateNames are NONMEM's. The last three say in which order their parts stand.
var dateNames = []struct {
	name    string
	layouts []string
}{
	{"DATE", anyOrder},
	{"DAT1", []string{"2 1 2006", "2 1 06", "2 Jan 2006", "2 Jan 06", "2006 1 2"}},
	{"DAT2", []string{"2006 1 2", "06 1 2"}},
	{"DAT3", []string{"2006 2 1", "06 2 1"}},
}

var datePart = text.Pattern(`\d+|\pL+`)

func isISODate(cell string) bool {
	if len(cell) != len(time.DateOnly) || cell[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, cell)
	return err == nil
}

func (r *reader) findDates() dateColumn {
	for _, known := range dateNames {
		if column, ok := r.table.Find(known.name); ok {
			return dateColumn{column, column.Cells, known.layouts}
		}
	}
	return dateColumn{}
}

// readings returns each way to read all the dates as days. If there is none, unread is the row that none gets past.
func (d dateColumn) readings() (readings [][]int, unread int) {
	parsers := []func(string) (int, bool){dayNumber}
	for _, layout := range d.layouts {
		parsers = append(parsers, func(cell string) (int, bool) { return dayOf(layout, spaced(cell)) })
	}
	for _, parse := range parsers {
		var days []int
		for row, cell := range d.cells {
			if row > 0 && cell == d.cells[row-1] {
				days = append(days, days[row-1])
			} else if day, ok := parse(cell); ok {
				days = append(days, day)
			} else {
				break
			}
		}
		if len(days) == len(d.cells) {
			readings = append(readings, days)
		}
		unread = max(unread, len(days))
	}
	return readings, unread
}

// spaced leaves only the parts of a date, so that 02JAN2024 and 2/1/24 need no layouts of their own.
func spaced(cell string) (parts string) {
	for i, part := range datePart().FindAllString(cell, 4) {
		if i > 0 {
			parts += " "
		}
		parts += part
	}
	return parts
}

func dayOf(layout, cell string) (int, bool) {
	const secondsInDay = hoursInDay * 3600
	date, err := time.Parse(layout, cell)
	return int(date.Unix() / secondsInDay), err == nil
}

// dayNumber reads a count of days, or a date without marks, as in 20240131.
func dayNumber(cell string) (int, bool) {
	if len(cell) >= len("20060102") {
		return dayOf("20060102", cell)
	}
	day, err := strconv.Atoi(cell)
	return day, err == nil
}
