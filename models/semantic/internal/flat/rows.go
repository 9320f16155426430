package flat

import "iter"

// Rows is a list of lists in one block.
type Rows[T any] struct {
	items []T
	ends  []uint32
}

// Len returns the number of rows.
func (r *Rows[T]) Len() int { return len(r.ends) }

// Row returns row i. Rows past the last are empty.
func (r *Rows[T]) Row(i int) []T {
	switch {
	case i >= len(r.ends):
		return nil
	case i == 0:
		return r.items[:r.ends[0]]
	}
	return r.items[r.ends[i-1]:r.ends[i]]
}

// Append adds a row.
func (r *Rows[T]) Append(row []T) {
	r.items = append(Grow(r.items, len(row)), row...)
	r.ends = append(r.ends, uint32(len(r.items)))
}

// Group puts items into the rows that they name, keeping their order. It goes
// through pairs twice.
func Group[T any](rows int, pairs iter.Seq2[int, T]) Rows[T] {
	next := make([]uint32, rows)
	for row := range pairs {
		next[row]++
	}
	var total uint32
	for row, count := range next {
		next[row] = total
		total += count
	}
	items := make([]T, total)
	for row, item := range pairs {
		items[next[row]] = item
		next[row]++
	}
	return Rows[T]{items, next}
}

// Shrink replaces each row, in place, by the prefix of it that keep returns.
func (r *Rows[T]) Shrink(keep func(row []T) []T) {
	var start, kept uint32
	for i, end := range r.ends {
		kept += uint32(copy(r.items[kept:], keep(r.items[start:end])))
		start, r.ends[i] = end, kept
	}
	r.items = r.items[:kept]
}

// Columns writes or reads the rows.
func (r *Rows[T]) Columns(c *Codec) {
	Column(c, &r.items)
	Column(c, &r.ends)
	c.Require(reaches(r.ends, len(r.items)))
}
