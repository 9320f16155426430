package forest

import "slices"

// entry is a row of a column: its bin in the high half, and its number in the low half.
type entry uint32

const mostEntries = 1 << 16

func (e entry) bin() uint16 { return uint16(e >> 16) }
func (e entry) row() uint16 { return uint16(e) }

// ordered keeps the rows of each node in the order of every column, one column after another.
// That pays where a node tries a good share of the columns, as it then need not rank its rows.
type ordered struct {
	entries, spare []entry
	tallies        [mostEntries]uint64 // by row, with its copies
	goesLeft       [mostEntries]uint8
}

// newOrdered returns nil if keeping the order would not pay.
func newOrdered(table *Table, target *target, tries int) *ordered {
	const mostColumnsPerTry, fewestCells = 5, 2000
	columns := len(table.columns)
	if table.rows > mostEntries || table.rows*columns < fewestCells || columns > mostColumnsPerTry*tries || target.classes > fewClasses {
		return nil
	}
	return &ordered{}
}

// root returns the entries of the rows that a tree has drawn.
func (o *ordered) root(table *Table, target *target, copies []uint64, drawn int) []entry {
	for row, count := range copies {
		o.tallies[row] = target.tallies[row] * count
	}
	size := drawn*len(table.columns) + 1 // the last is written, but not kept
	o.entries, o.spare = slices.Grow(o.entries[:0], size)[:size], slices.Grow(o.spare[:0], size)[:size]
	entries, kept := o.entries, 0
	for j := range table.columns {
		for _, e := range table.columns[j].ascending {
			entries[kept] = e
			kept += oneIf(o.tallies[e.row()] != 0)
		}
	}
	return entries[:kept]
}

// divide parts a node's entries between its children.
func (o *ordered) divide(entries []entry, leftRows, rightRows []int32) (left, right []entry) {
	for _, row := range leftRows {
		o.goesLeft[row] = 1
	}
	for _, row := range rightRows {
		o.goesLeft[row] = 0
	}
	spare, count := o.spare, 0
	for i, e := range entries {
		entries[count], spare[i-count] = e, e
		count += int(o.goesLeft[e.row()])
	}
	copy(entries[count:], spare)
	return entries[:count], entries[count:]
}

// accumulate lists the bins of one column's entries, and the tally up to the end of each. It returns their number.
func (o *ordered) accumulate(entries []entry, present []uint16, running []uint64) int {
	at, before, sum := 0, entries[0].bin(), uint64(0)
	running = running[:len(present)]
	for _, e := range entries {
		at += oneIf(e.bin() != before)
		before, sum = e.bin(), sum+o.tallies[e.row()]
		present[at], running[at] = before, sum
	}
	return at + 1
}
