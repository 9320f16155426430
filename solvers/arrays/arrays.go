// Package arrays holds the ways of making slices that many packages share.
package arrays

// Pick returns the items at the given positions, in that order.
func Pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// Head returns the first items, and at most so many.
func Head[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// Matrix returns rows of zeros that share one allocation.
func Matrix(rows, columns int) [][]float64 {
	matrix, cells := make([][]float64, rows), make([]float64, rows*columns)
	for i := range matrix {
		matrix[i], cells = cells[:columns:columns], cells[columns:]
	}
	return matrix
}

// PickRows is [Pick] for rows that lie one after another, each width long. A nil table stays nil.
func PickRows[T any](table []T, width int, rows []int) []T {
	if table == nil {
		return nil
	}
	picked := make([]T, 0, width*len(rows))
	for _, row := range rows {
		picked = append(picked, table[row*width:][:width]...)
	}
	return picked
}
