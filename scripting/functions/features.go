package functions

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// features shows a table's cells to a script.
type features struct {
	table  *frame.Table
	names  []string
	places map[string]int // by their exact names
	index  *frame.Index
	// words are those that the script spells out.
	words  []string
	found  map[string]*frame.Column // by the script's spelling; nil if there is none
	levels map[*frame.Column][]string
}

func newFeatures(source *script.Function, table *frame.Table) *features {
	return &features{
		table: table, names: table.Names(), places: text.Places(table.Names()), index: frame.NewIndex(table.Names()), words: source.Bundle.Words(),
		found: map[string]*frame.Column{}, levels: map[*frame.Column][]string{},
	}
}

func (f *features) column(name string) *frame.Column {
	column, known := f.found[name]
	if !known {
		if at, ok := f.index.Find(name); ok {
			column = &f.table.Columns[at]
		}
		f.found[name] = column
	}
	return column
}

func (f *features) hasExactly(name string) bool {
	_, has := f.places[name]
	return has
}

// spelling gives a column's categories as the script spells them, so that sample.sex === "male"
// holds where the table has Male. If the script has the table's own spelling, or none, that stands.
func (f *features) spelling(column *frame.Column) []string {
	if levels, known := f.levels[column]; known {
		return levels
	}
	levels, folded := slices.Clone(column.Levels), map[string]bool{}
	for _, level := range levels {
		folded[frame.Fold(level)] = true
	}
	for _, word := range f.words {
		if !folded[frame.Fold(word)] {
			continue
		}
		if level := frame.Level(column.Levels, word); level >= 0 && !slices.Contains(f.words, levels[level]) {
			levels[level] = word
		}
	}
	f.levels[column] = levels
	return levels
}

// lowered gives a feature as a variable.
func (f *features) lowered(column *frame.Column, symbols study.Symbols) lower.Value {
	if column.Categorical() {
		return lower.Category(symbols.Feature(column), f.spelling(column))
	}
	return lower.Number(symbols.Feature(column))
}

// get gives one feature of one sample, or nil if there is no such column.
func (f *features) get(r *script.Runtime, name string, row int) goja.Value {
	column := f.column(name)
	if column == nil {
		return nil
	}
	switch value := column.Values[row]; {
	case notFinite(value):
		r.Throw(study.Missing(f.table, row, column))
	case column.Categorical():
		return r.VM.ToValue(f.spelling(column)[int(value)])
	}
	return r.VM.ToValue(column.Values[row])
}
