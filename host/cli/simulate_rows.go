package cli

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/parallel"
)

// coursePrinter writes the pieces of a course. Its workers share the making of the text, which
// takes longer than the simulation.
type coursePrinter struct {
	out     io.Writer
	workers int
	started bool
	blocks  [16]bytes.Buffer
}

func (p *coursePrinter) print(ctx context.Context, piece *simkern.Course) error {
	const blockValues = 1 << 15
	rows, blockRows := len(piece.Times), 1+blockValues/(1+len(piece.Curves))
	for first := 0; first < rows; first += blockRows * len(p.blocks) {
		count := min(len(p.blocks), (rows-first+blockRows-1)/blockRows)
		err := parallel.For(ctx, p.workers, count, func(_, block int) error {
			w, from := table.NewWriter(&p.blocks[block]), first+block*blockRows
			if block == 0 && !p.started {
				writeCourseHeader(w, piece)
				p.started = true
			}
			writeCourseRows(w, piece, from, min(from+blockRows, rows))
			return w.Flush()
		})
		for block := 0; err == nil && block < count; block++ {
			_, err = p.blocks[block].WriteTo(p.out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeCourse(w *table.Writer, course *simkern.Course) {
	writeCourseHeader(w, course)
	writeCourseRows(w, course, 0, len(course.Times))
}

func writeCourseHeader(w *table.Writer, course *simkern.Course) {
	w.Text("time")
	for _, curve := range course.Curves {
		w.Text(curve.Name)
	}
	w.EndRow()
}

func writeCourseRows(w *table.Writer, course *simkern.Course, from, to int) {
	row := make([]float64, 1+len(course.Curves))
	for k := from; k < to; k++ {
		row[0] = course.Times[k]
		for c := range course.Curves {
			row[1+c] = course.Curves[c].Values[k]
		}
		rest := row
		for at := slices.IndexFunc(rest, math.IsNaN); at >= 0; at = slices.IndexFunc(rest, math.IsNaN) {
			w.Number(rest[:at]...)
			w.Text("NaN") // a result, not a missing value
			rest = rest[at+1:]
		}
		w.Number(rest...)
		w.EndRow()
	}
}
