package starter

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/intake/midas"
	"github.com/simkern/simkern/host/intake/records"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/progress"
)

// forTable writes the study that a model file and its table stand for.
func forTable(ctx context.Context, path, studyFolder string, data intake.Data, begin progress.Begin) ([]byte, error) {
	if filepath.Ext(path) == "" {
		return nil, errors.New("--data goes with a model file in --from")
	}
	k, err := kindOf(path)
	if err != nil {
		return nil, err
	}
	var tables []*table.Table
	for _, file := range data.Paths() {
		t, err := data.Format.ReadUnchecked(file)
		if err != nil {
			return nil, intake.WithEncodingHint(err)
		}
		tables = append(tables, t)
	}
	if k.constructor != booleanKind.constructor || !logic.IsGraph(path) && !slices.ContainsFunc(tables, midas.Is) {
		return forModel(ctx, path, studyFolder, tables[0], begin)
	}
	written, err := pathFrom(studyFolder, path)
	if err != nil {
		return nil, err
	}
	source, err := intake.NetworkStudy(path, written, data)
	return []byte(source), err
}

var timeName = regexp.MustCompile(`(?i)^(time|time ?point|sec(ond)?s?|min(ute)?s?|hours?|days?|weeks?)$`)

// measurementKeys reads each row at its own time, if the table has a column of sampling times.
// Those repeat, which tells them from an outcome such as the days survived.
func measurementKeys(samples *table.Table, found effects) (keys string) {
	at := slices.IndexFunc(samples.Columns, func(column *table.Column) bool {
		stem, _ := frame.SplitUnit(column.Name)
		distinct := len(slices.Compact(slices.Sorted(slices.Values(column.Cells))))
		return timeName.MatchString(stem) && 2*distinct <= samples.Len()
	})
	if at >= 0 && !records.Are(samples, false) {
		keys = fmt.Sprintf("    at: %s, // each row's own time, which must be in the model's unit\n", quote("feature("+strconv.Quote(samples.Columns[at].Name)+")"))
	}
	if len(found.entities) > 0 {
		keys += fmt.Sprintf("    // predict: %s, // if the outcome measures one of the model's quantities, name it here\n", quote(found.entities[0]))
	}
	return keys
}

// keptFromText gives an input its own value if a column of text has its name, as the column KRAS
// of "mutant" and "WT" has. That column would otherwise set it, and cannot.
func keptFromText(samples *table.Table, inputs []models.Input) (lines string) {
	for _, input := range inputs {
		if column, found := samples.Find(input.Name); found && !math.IsNaN(input.Nominal) {
			if values, err := column.Values(); err == nil && values.Categorical() {
				lines += fmt.Sprintf("      %s: \"%g\", // the column of this name holds text\n", quote(input.Name), input.Nominal)
			}
		}
	}
	return lines
}

// NeedsOutcome reports whether a run on this table must be told its column of outcomes.
func NeedsOutcome(data intake.Data) bool {
	return data.Tables != nil && !slices.ContainsFunc(data.Paths(), func(file string) bool {
		t, err := data.Format.ReadUnchecked(file)
		return err == nil && (midas.Is(t) || records.Are(t, false) || frame.HasName(t.Names(), "outcome"))
	})
}
