package workbench

import (
	"cmp"
	"strconv"

	"github.com/simkern/simkern/host/workbench/amend"
)

// correction changes how a column is read. It is written into the study's source, so the
// command line reads the table just as the page does.
type correction struct {
	Source, Column string
	// Change is numbers, categories or ignore; task or missing, with the value in Argument; or sets,
	// multiplies, scales, holds or unlink, with the model's input in Argument.
	Change, Argument string
	// Scales and holds apply their Number where the column has this Level or, with none, is not 0.
	Level  string
	Number float64
}

// correct returns the study's new source.
func (c *call) correct(q correction) (string, error) {
	switch q.Change {
	case "numbers", "categories", "ignore":
		return q.shape()
	case "task":
		return amend.Set(q.Source, amend.Quote(q.Argument), "task")
	case "missing":
		value := q.Argument
		if number, err := strconv.ParseFloat(value, 64); err != nil || number-number != 0 {
			value = amend.Quote(value)
		} else {
			value = strconv.FormatFloat(number, 'g', -1, 64)
		}
		return amend.Set(q.Source, value, "features", q.Column, "missing")
	}
	return q.link()
}

// shape lists the column under features, which alone makes it one.
func (q correction) shape() (source string, err error) {
	source = q.Source
	for _, flag := range []string{"ignore", "categorical"} {
		if source, err = amend.Delete(source, "features", q.Column, flag); err != nil {
			return "", err
		}
	}
	if flag, ok := map[string]string{"ignore": "ignore", "categories": "categorical"}[q.Change]; ok {
		return amend.Set(source, "true", "features", q.Column, flag)
	}
	listed, err := amend.Get(source, "features", q.Column)
	if err != nil {
		return "", err
	}
	return amend.Set(source, cmp.Or(listed, "{}"), "features", q.Column)
}
