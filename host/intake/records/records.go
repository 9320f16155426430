// Package records reads what happened to subjects in time: event records as NONMEM takes
// them, and a time series for each sample. Both become a [frame.History].
package records

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
)

// Measured is the column of outcomes.
const Measured = "DV"

// The other columns that have a meaning of their own. All the rest are covariates.
const (
	columnID, columnTime, columnAmount             = "ID", "TIME", "AMT"
	columnEvent, columnUnscored, columnCompartment = "EVID", "MDV", "CMT"
	columnRate, columnDuration                     = "RATE", "DUR"
	columnEvery, columnAdditional, columnSteady    = "II", "ADDL", "SS"
	columnCensored, columnLimit, columnSkip        = "CENS", "LIMIT", "C"
	columnBelow, columnBelowToo, columnLowest      = "BLQ", "BQL", "LLOQ"
)

// reserved are the columns that only describe events. TIME and CMT describe observations too.
var reserved = []string{
	columnAmount, columnEvent, columnUnscored, columnRate, columnDuration,
	columnEvery, columnAdditional, columnSteady, columnCensored, columnLimit,
	columnBelow, columnBelowToo, columnLowest,
}

// Are reports whether a table is event records. Where they are expected, as for new subjects, they need no DV.
func Are(t *table.Table, expected bool) bool {
	has := func(name string) bool {
		_, ok := t.Find(name)
		return ok
	}
	return has(columnID) && has(columnTime) && has(columnAmount) && (expected || has(Measured) || has(columnEvent))
}

// Observations are the samples in a table of event records.
type Observations struct {
	// Table has their rows, without the columns that only describe events. DV is empty where
	// MDV says that it is no outcome, and is written as "<0.5" or ">9" where it is censored.
	Table *table.Table
	ID    *table.Column
	// IDs are the lines in the file, and Groups the subjects.
	IDs, Groups []string
	// Dosing sums up the doses before each row, for learners that cannot simulate.
	Dosing  []frame.Column
	History *frame.History
}

// Read reads event records. A covariate that cannot be read is an error only if it is needed.
func Read(t *table.Table, isNeeded func(column string) bool) (*Observations, error) {
	r := &reader{table: withoutSkippedRows(t), history: &frame.History{File: t.Path}}
	if r.table.Len() > 0 {
		r.readColumns()
	}
	for row := 0; r.err == nil && row < r.table.Len(); row++ {
		r.readRecord(row)
	}
	if r.err != nil {
		return nil, r.err
	}
	r.listObservations()
	if len(r.history.Record) == 0 {
		return nil, fmt.Errorf("%s: the event records hold no observation; add a row with no dose (EVID 0) for each time to predict", t.Path)
	}
	for _, column := range r.table.Columns {
		if r.isReserved(column) || column == r.id || r.is(column, columnTime) || r.is(column, Measured) {
			continue
		}
		values, err := column.Values()
		if err != nil && isNeeded(column.Name) {
			return nil, err
		}
		if err == nil {
			fillConstants(values.Column, r.history.Subjects)
			r.history.Covariates = append(r.history.Covariates, values.Column)
		}
	}
	observations := r.observations()
	return observations, r.err
}

// On returns the observations that are left in a table, which has some of the rows of o.Table in their order.
func (o *Observations) On(t *table.Table) *Observations {
	var rows []int
	for row := range o.Table.Len() {
		if len(rows) < t.Len() && t.Line(len(rows)) == o.Table.Line(row) {
			rows = append(rows, row)
		}
	}
	left := &Observations{Table: t, IDs: arrays.Pick(o.IDs, rows), Groups: arrays.Pick(o.Groups, rows), History: o.History.Pick(rows)}
	for _, column := range o.Dosing {
		left.Dosing = append(left.Dosing, column.Pick(rows))
	}
	return left
}

// withoutSkippedRows drops the rows that begin with "#", or with "C" in a first column of that name.
func withoutSkippedRows(t *table.Table) *table.Table {
	first := t.Columns[0]
	var kept []int
	for row, cell := range first.Cells {
		isMarked := strings.EqualFold(first.Name, columnSkip) && strings.EqualFold(cell, columnSkip)
		if !isMarked && !strings.HasPrefix(cell, "#") {
			kept = append(kept, row)
		}
	}
	if len(kept) == t.Len() {
		return t
	}
	return t.Pick(kept)
}

func (r *reader) is(column *table.Column, name string) bool {
	found, ok := r.table.Find(name)
	return ok && found == column
}

func (r *reader) isReserved(column *table.Column) bool {
	marksSkips := column == r.table.Columns[0] && strings.EqualFold(column.Name, columnSkip)
	return marksSkips || column == r.dates && column != r.time.column || slices.ContainsFunc(reserved, func(name string) bool { return r.is(column, name) })
}

func (r *reader) observations() *Observations {
	h := r.history
	o := &Observations{History: h, Dosing: summariseDoses(h)}
	for row, record := range h.Record {
		o.IDs = append(o.IDs, strconv.Itoa(h.Records[record].Line))
		o.Groups = append(o.Groups, h.Subjects[h.Subject[row]].ID)
	}
	described := slices.DeleteFunc(slices.Clone(r.table.Columns), r.isReserved)
	o.Table = r.table.With(described).Pick(h.Record)
	o.ID, _ = o.Table.Find(columnID)
	for _, column := range o.Table.Columns {
		if column != o.ID {
			r.completeCells(column)
		}
	}
	r.noteFarLimits()
	o.Table.Notes = slices.Concat(o.Table.Notes, r.notes)
	return o
}

// completeCells writes into the observations' cells what the other columns and records say of them.
func (r *reader) completeCells(column *table.Column) {
	h := r.history
	if frame.SameName(column.Name, Measured) {
		for row, record := range h.Record {
			column.Cells[row] = r.outcome(record, column.Cells[row])
		}
		return
	}
	if r.translated && column.Name == r.time.column.Name {
		for row, record := range h.Record {
			column.Cells[row] = strconv.FormatFloat(h.Records[record].Time, 'e', -1, 64) // 1.125 could be read as thousands
		}
		return
	}
	at := slices.IndexFunc(h.Covariates, func(covariate frame.Column) bool { return covariate.Name == column.Name })
	if at < 0 {
		return
	}
	// A value that was written only on the first line is a feature of all the subject's rows.
	whole, _ := r.table.Find(column.Name)
	for row, record := range h.Record {
		first := h.Subjects[h.Subject[row]].First
		if isEmpty(column.Cells[row]) && !math.IsNaN(h.Covariates[at].Values[record]) {
			column.Cells[row] = whole.Cells[first]
		}
	}
}

func isEmpty(cell string) bool { return cell == "" || cell == "." }

// fillConstants fills a subject's empty cells if all the others agree, as when a weight
// is written on the first line alone.
func fillConstants(covariate frame.Column, subjects []frame.Subject) {
	for _, subject := range subjects {
		values := covariate.Values[subject.First:subject.End]
		first := slices.IndexFunc(values, func(value float64) bool { return !math.IsNaN(value) })
		if first < 0 {
			continue
		}
		constant := values[first]
		if slices.ContainsFunc(values, func(value float64) bool { return value != constant && !math.IsNaN(value) }) {
			continue
		}
		for i := range values {
			values[i] = constant
		}
	}
}
