package simkern

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/host/internal/capacity"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
)

// fewSteps fit in memory with any model, and spare it a look at its columns.
const fewSteps = 1000

// pieceValues bounds one piece of a long course.
const pieceValues = 1 << 22

// pieces lists the output times of each run that a course takes, or just nil if one run serves.
// The solver may make a run again with more care, so nothing of it can be given out before its end.
// Instead it runs once for each piece, which costs little beside the writing of so many numbers.
func (r *CourseRequest) pieces(model models.Model, doc *sbml.Model, mayCut bool) ([][]float64, error) {
	timed, isTimed := model.(*equations.Model)
	if !mayCut || !isTimed || models.TraitsOf(model).Random || r.Steps <= fewSteps {
		return [][]float64{nil}, r.checkRoom(model, doc)
	}
	columns, err := r.countColumns(model, doc)
	if err != nil {
		return nil, err
	}
	start, end := timed.Span()
	times, err := equations.Spread(start, end, r.Steps+1)
	return slices.Collect(slices.Chunk(times, pieceValues/(columns+1))), err
}

// countColumns returns 0 for a model without time, as its steps cost nothing.
func (r CourseRequest) countColumns(model models.Model, doc *sbml.Model) (int, error) {
	r.Steps = 1
	simulator, _, err := r.prepare(model, doc, nil)
	if err != nil || len(simulator.Layout().Times) == 1 {
		return 0, err
	}
	return len(simulator.Layout().Entities), nil
}

// checkRoom refuses a course that must be held whole, and cannot be.
func (r *CourseRequest) checkRoom(model models.Model, doc *sbml.Model) error {
	if r.Steps <= fewSteps {
		return nil
	}
	columns, err := r.countColumns(model, doc)
	if err != nil {
		return err
	}
	return r.fits(columns)
}

func (r *CourseRequest) fits(columns int) error {
	const bytesPerValue = 128 // with the solver's copies, and the text of JSON or the points of a figure
	if err := capacity.CheckMemory(float64(columns) * float64(r.Steps) * bytesPerValue); err != nil {
		return fmt.Errorf("%w; use fewer --steps or --columns", err)
	}
	return nil
}
