package simkern

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/learn"
)

// Write writes the predictions as a table.
func (p *Predictions) Write(w *table.Writer) {
	w.Text("id")
	w.Text(answerHeader(p, "")...)
	for rank := 1; rank <= learn.Neighbours; rank++ {
		w.Text(fmt.Sprint("similar_", rank), fmt.Sprint("similarity_", rank), fmt.Sprint("outcome_", rank))
	}
	for _, further := range p.Further {
		w.Text(answerHeader(further, further.Outcome+"_")...)
	}
	w.Text("note")
	w.EndRow()
	for i, row := range p.Rows {
		w.Text(row.ID)
		writeAnswer(w, p, i)
		for _, sample := range row.Similar {
			w.Text(sample.ID)
			w.Number(sample.Similarity)
			writeOutcome(w, sample.Outcome)
		}
		w.Text(make([]string, 3*(learn.Neighbours-len(row.Similar)))...)
		for _, further := range p.Further {
			writeAnswer(w, further, i)
		}
		w.Text(row.note())
		w.EndRow()
	}
}

func namesClasses(p *Predictions) bool {
	return slices.ContainsFunc(p.Classes, func(class learn.Class) bool { return class.Name != class.Label })
}

func answerHeader(p *Predictions, prefix string) []string {
	header := []string{prefix + "prediction"}
	if namesClasses(p) {
		header = append(header, prefix+"name")
	}
	for _, class := range p.Classes {
		header = append(header, prefix+"p_"+class.Label)
	}
	if len(p.Classes) == 0 {
		header = append(header, prefix+"low", prefix+"high")
	}
	return header
}

func writeAnswer(w *table.Writer, p *Predictions, i int) {
	row := p.Rows[i]
	if !row.answered() {
		w.Text(make([]string, len(answerHeader(p, "")))...)
		return
	}
	writeOutcome(w, row.Outcome)
	if namesClasses(p) {
		w.Text(row.Outcome.Class.Name)
	}
	w.Number(row.Probabilities...)
	w.Number(row.Interval...)
}

func writeOutcome(w *table.Writer, outcome Outcome) {
	if outcome.Class != nil {
		w.Text(outcome.Class.Label)
	} else {
		w.Number(outcome.Quantity)
	}
}
