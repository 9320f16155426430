package records

import (
	"math"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// censoring has the columns that say where a value lay beyond what could be measured: CENS and
// LIMIT as in nlmixr2 and Monolix, or a flag BLQ with LLOQ, as is the custom with NONMEM.
type censoring struct {
	side, farLimit, below, lowest numbers
	// bounded lists the lines whose LIMIT says more than that a value is not negative.
	bounded []int
}

func (r *reader) readCensoring() censoring {
	c := censoring{side: r.numbers(columnCensored), farLimit: r.numbers(columnLimit), below: r.numbers(columnBelow), lowest: r.numbers(columnLowest)}
	if c.below.column == nil {
		c.below = r.numbers(columnBelowToo)
	}
	return c
}

// outcome writes an observation's DV as a table of samples would: "<0.5" if it is censored, and empty if it is not to be scored.
func (r *reader) outcome(row int, written string) string {
	c := &r.censoring
	side, limit := r.code(c.side, row, -1, 1), strings.TrimLeft(written, "<>=≤≥ ")
	value, err := strconv.ParseFloat(strings.Replace(limit, ",", ".", 1), 64)
	switch {
	case r.code(r.unscored, row, 0, 1) == 1, r.eventOf(row) != observationEvent:
		return ""
	case side == 0 && c.below.at(row) == 0 && isEmpty(written):
		return ""
	case side == 0 && c.below.at(row) == 0:
		return written
	case side >= 0 && c.lowest.at(row) > 0 && (side == 0 || err != nil):
		return "<" + c.lowest.column.Cells[row]
	case side == 0 && !(value > 0): // below a limit that is not given
		return ""
	case isEmpty(written):
		r.fail(c.side.column, row, "a censored value needs its limit in DV; if that is not known, give the row MDV 1")
	case err == nil:
		r.checkFarLimit(row, side, value)
	}
	if side < 0 {
		return ">" + limit
	}
	return "<" + limit
}

func (r *reader) checkFarLimit(row, side int, value float64) {
	c := &r.censoring
	if c.farLimit.column == nil {
		return
	}
	switch far := c.farLimit.values[row]; {
	case math.IsNaN(far), far <= 0 && value > 0:
	case side > 0 && far > value:
		r.fail(c.farLimit.column, row, "with CENS 1 the true value lies from LIMIT up to DV, but %g is above %g; DV should hold the limit of quantification", far, value)
	case side < 0 && far < value:
		r.fail(c.farLimit.column, row, "with CENS -1 the true value lies from DV up to LIMIT, but %g is below %g", far, value)
	default:
		c.bounded = append(c.bounded, r.table.Line(row))
	}
}

func (r *reader) noteFarLimits() {
	if lines := r.censoring.bounded; lines != nil {
		r.note("learning takes a censored value as anywhere beyond its DV, and does not use the LIMIT of %s, the first on line %d", text.Count(len(lines), "row"), lines[0])
	}
}
