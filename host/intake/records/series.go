package records

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// mostValues bounds a table of series.
const mostValues = 100_000_000

// The usual names of a series' first two columns.
var (
	idNames   = []string{"id", "sample", "subject", "patient"}
	timeNames = []string{"time", "t", "day", "days", "hour", "hours", "minute", "minutes", "week", "weeks", "month", "months", "year", "years"}
)

// AddSeries gives the samples the series in a long table of ids, times and values. A series
// belongs to the sample with its id, or else to all the samples of the group with that name.
// idColumn, if not empty, is the name of the samples' column of ids. The notes say what was left out.
func AddSeries(samples *frame.Table, stream *table.Stream, idColumn string, isWanted func(column string) bool) (notes []string, err error) {
	l, err := newLongTable(stream.Head, idColumn)
	if err != nil {
		return nil, err
	}
	var others []string
	l.values = slices.DeleteFunc(l.values, func(at int) bool {
		name := l.Columns[at].Name
		if !isWanted(name) {
			others = append(others, name)
		}
		return !isWanted(name)
	})
	if len(l.values) == 0 {
		return nil, fmt.Errorf("%s: the model reads none of the series %s; use a column's name in its formulas", l.Path, strings.Join(others, ", "))
	}
	if err := stream.EachPart(l.collect); err != nil {
		return nil, err
	}
	if err := l.addTo(samples); err != nil {
		return nil, err
	}
	notes = stream.Head.Notes
	if others != nil {
		notes = append(notes, fmt.Sprintf("%s: the model has no name for these series, which are left out: %s", l.Path, strings.Join(others, ", ")))
	}
	for _, owner := range l.owners {
		delete(l.rows, owner)
	}
	if len(l.rows) > 0 {
		id := slices.Min(slices.Collect(maps.Keys(l.rows)))
		notes = append(notes, fmt.Sprintf("%s: left out the rows of %s that no sample has, such as %q on line %d", l.Path, text.Count(len(l.rows), "id"), id, l.rows[id].lines[0]))
	}
	return notes, nil
}

// longTable is a table of series, which is too long to be held as text.
type longTable struct {
	*table.Table // its first rows
	// These are places among the columns.
	id, time int
	values   []int

	rows   map[string]*idRows
	count  int      // of the values
	owners []string // the id whose series each subject gets
}

// idRows are the rows of one id.
type idRows struct {
	lines  []int32
	times  []float64
	values [][]float64 // by column
}

func newLongTable(head *table.Table, idColumn string) (*longTable, error) {
	if !head.Named || len(head.Columns) < 3 {
		return nil, fmt.Errorf("%s: a table of series needs a header, and columns for the sample's id, the time and at least one value", head.Path)
	}
	l := &longTable{Table: head, rows: map[string]*idRows{}}
	for at := range head.Columns {
		l.values = append(l.values, at)
	}
	l.id = l.takeColumn(append([]string{idColumn}, idNames...))
	l.time = l.takeColumn(timeNames)
	if time := head.Columns[l.time]; hasClock(time) {
		return nil, time.Errorf(0, "these are dates or clock times; give the time that has passed as a number, in the model's unit")
	}
	return l, nil
}

// takeColumn takes out of the values the first of these names that is there, or else the first column.
func (l *longTable) takeColumn(names []string) int {
	place := 0
	for _, name := range names {
		if found := slices.IndexFunc(l.values, func(at int) bool { return frame.SameName(l.Columns[at].Name, name) }); found >= 0 {
			place = found
			break
		}
	}
	column := l.values[place]
	l.values = slices.Delete(l.values, place, place+1)
	return column
}

// collect sorts some rows by their ids.
func (l *longTable) collect(part *table.Table) error {
	l.count += part.Len() * len(l.values)
	if l.count > mostValues {
		return fmt.Errorf("%s: the series have more than the limit of %d values", l.Path, mostValues)
	}
	times, err := part.Columns[l.time].Numbers()
	if err != nil {
		return err
	}
	values := make([][]float64, len(l.values))
	for k, at := range l.values {
		if values[k], err = part.Columns[at].Numbers(); err != nil {
			return err
		}
	}
	for row, id := range part.Columns[l.id].Cells {
		if math.IsNaN(times[row]) {
			return part.Columns[l.time].Errorf(row, "the time is missing")
		}
		own := l.rows[id]
		if own == nil {
			own = &idRows{values: make([][]float64, len(values))}
			l.rows[strings.Clone(id)] = own
		}
		own.lines, own.times = append(own.lines, int32(part.Line(row))), append(own.times, times[row])
		for k := range values {
			own.values[k] = append(own.values[k], values[k][row])
		}
	}
	return nil
}

func (l *longTable) addTo(samples *frame.Table) error {
	if err := l.splitSubjects(samples); err != nil {
		return err
	}
	h := samples.History
	for _, at := range l.values {
		name := l.Columns[at].Name
		if frame.HasName(h.Series, name) || frame.HasName(samples.Names(), name) {
			return fmt.Errorf("%s: the column %q is also in another table, so a model could not tell which is meant; rename one", l.Path, name)
		}
		h.Series = append(h.Series, name)
	}
	for i, owner := range l.owners {
		l.rows[owner].sortByTime()
		for k := range l.values {
			series, err := l.series(owner, k)
			if err != nil {
				return err
			}
			h.Subjects[i].Series = append(h.Subjects[i].Series, series)
		}
	}
	return nil
}

// splitSubjects finds whose series each sample gets, and makes a subject of all the samples
// that are alike in this and in the history that they already have.
func (l *longTable) splitSubjects(samples *frame.Table) error {
	type kind struct {
		earlier int
		owner   string
	}
	earlier, split := samples.History, frame.History{}
	if earlier != nil {
		split = *earlier
	}
	split.Subjects, split.Subject, split.Series = nil, make([]int, samples.Len()), slices.Clone(split.Series)
	places := map[kind]int{}
	for row, id := range samples.IDs {
		// The id of a record is its line, which names no series.
		if samples.Groups != nil && (earlier.HasRecords() || l.rows[id] == nil) {
			id = samples.Groups[row]
		}
		if l.rows[id] == nil {
			return l.noSeries(samples, row)
		}
		key, subject := kind{owner: id}, frame.Subject{ID: id}
		if earlier != nil {
			key.earlier = earlier.Subject[row]
			subject = earlier.Subjects[key.earlier]
			subject.Series = slices.Clone(subject.Series)
		}
		if _, known := places[key]; !known {
			places[key] = len(split.Subjects)
			split.Subjects, l.owners = append(split.Subjects, subject), append(l.owners, id)
		}
		split.Subject[row] = places[key]
	}
	samples.History = &split
	return nil
}

func (l *longTable) noSeries(samples *frame.Table, row int) error {
	id := "sample " + samples.IDs[row]
	if samples.History.HasRecords() {
		id = "subject " + samples.Groups[row]
	}
	err := fmt.Errorf("%s has no series: no row of %s has its id in the column %q", id, l.Path, l.Columns[l.id].Name)
	if samples.Where != nil {
		return fmt.Errorf("%s: %w", samples.Where(row), err)
	}
	return err
}

func (r *idRows) sortByTime() {
	if slices.IsSorted(r.times) {
		return
	}
	order := make([]int, len(r.times))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.times[a], r.times[b]) })
	r.lines, r.times = arrays.Pick(r.lines, order), arrays.Pick(r.times, order)
	for k, values := range r.values {
		r.values[k] = arrays.Pick(values, order)
	}
}

// series gives the filled cells of an id's rows in one column of values.
func (l *longTable) series(id string, column int) (frame.Series, error) {
	own := l.rows[id]
	series, lines := frame.Series{Times: own.times, Values: own.values[column]}, own.lines
	if slices.ContainsFunc(series.Values, math.IsNaN) {
		var filled []int
		for i, value := range series.Values {
			if !math.IsNaN(value) {
				filled = append(filled, i)
			}
		}
		series, lines = frame.Series{Times: arrays.Pick(series.Times, filled), Values: arrays.Pick(series.Values, filled)}, arrays.Pick(lines, filled)
	}
	for i := 1; i < len(series.Times); i++ {
		if series.Times[i] == series.Times[i-1] {
			return series, fmt.Errorf("%s:%d: column %q: %s already has a value of %q at time %g, on line %d",
				l.Path, lines[i], l.Columns[l.time].Name, id, l.Columns[l.values[column]].Name, series.Times[i], lines[i-1])
		}
	}
	return series, nil
}
