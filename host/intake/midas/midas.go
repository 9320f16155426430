// Package midas reads perturbation experiments in the MIDAS layout (Saez-Rodriguez et al. 2008):
// a row for each condition and time, with treatments under TR:, times under DA: and values under DV:.
package midas

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// The names that [Spread] gives, beside those of the treatments.
const (
	Readout = "readout"
	// Conditions is the pattern of the columns that tell conditions apart.
	Conditions = "TR:*"
)

// header is a column's name in its parts, as in TR:meki:Inhibitors.
type header struct{ prefix, name, kind string }

func parseHeader(written string) header {
	prefix, rest, hasPrefix := strings.Cut(written, ":")
	if !hasPrefix {
		return header{}
	}
	name, kind, _ := strings.Cut(rest, ":")
	return header{strings.ToUpper(prefix), strings.TrimSpace(name), strings.ToLower(strings.TrimSpace(kind))}
}

func under(t *table.Table, prefix string) []*table.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column *table.Column) bool { return parseHeader(column.Name).prefix != prefix })
}

// Is reports whether a table has the layout.
func Is(t *table.Table) bool { return len(under(t, "TR")) > 0 && len(under(t, "DV")) > 0 }

// treatments leaves out the markers of controls.
func treatments(t *table.Table) []*table.Column {
	return slices.DeleteFunc(under(t, "TR"), func(column *table.Column) bool {
		name := parseHeader(column.Name).name
		return frame.SameName(name, "NOCYTO") || frame.SameName(name, "NOINHIB")
	})
}

// measurement is one cell under DV:.
type measurement struct {
	row         int
	value, time *table.Column
}

// Spread returns a table with a row for each measurement after time 0, and the columns id, the
// treatments, readout, time and outcome. Values that are missing have rows only with keepMissing.
// known, if not nil, names the columns of the samples that the table must be like.
func Spread(t *table.Table, known []string, keepMissing bool, maxRows int) (*table.Table, error) {
	taken, baseline, err := measurements(t, keepMissing, maxRows)
	if err != nil {
		return nil, err
	}
	rows := make([]int, len(taken))
	for i, m := range taken {
		rows[i] = m.row
	}
	picked := t.With(append([]*table.Column{t.Columns[0]}, treatments(t)...)).Pick(rows) // without the readouts, which may be thousands
	derived := func(name string, cell func(measurement) string) *table.Column {
		column := *picked.Columns[0]
		column.Name, column.Cells = name, make([]string, len(taken))
		for i, m := range taken {
			column.Cells[i] = cell(m)
		}
		return &column
	}
	readout := func(m measurement) string { return parseHeader(m.value.Name).name }
	columns := []*table.Column{derived("id", func(m measurement) string { return fmt.Sprintf("line%d_%s", t.Line(m.row), readout(m)) })}
	for _, column := range picked.Columns[1:] {
		if err := fillDoses(column, known); err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	for _, name := range known {
		if _, present := t.Find(name); !present && parseHeader(name).prefix == "TR" {
			columns = append(columns, derived(name, func(measurement) string { return "0" }))
		}
	}
	spread := picked.With(append(columns,
		derived(Readout, readout),
		derived("time", func(m measurement) string { return m.time.Cells[m.row] }),
		derived("outcome", func(m measurement) string { return m.value.Cells[m.row] })))
	spread.Notes = append(slices.Clone(t.Notes), fmt.Sprintf("%s is a MIDAS table: its %s after time 0 are the samples, and %d at time 0 are left out",
		t.Path, text.Count(len(taken), "measurement"), baseline))
	for _, column := range t.Columns {
		if !slices.Contains([]string{"TR", "DA", "DV"}, parseHeader(column.Name).prefix) {
			spread.Notes = append(spread.Notes, fmt.Sprintf("%s: left out the column %q", t.Path, column.Name))
		}
	}
	return spread, nil
}

// fillDoses writes 0 where a treatment's cell is missing.
func fillDoses(column *table.Column, known []string) error {
	doses, err := column.Numbers()
	for row, dose := range doses {
		switch {
		case math.IsNaN(dose):
			column.Cells[row] = "0"
		case dose < 0:
			return column.Errorf(row, "a treatment is 1 or a dose where it is given, and otherwise 0, but this is %g", dose)
		case dose > 0 && known != nil && !frame.HasName(known, column.Name):
			return column.Errorf(row, "the run's table had no such column, so the run cannot tell what it does; add the column there, and run again")
		}
	}
	return err
}

// measurements lists those after time 0, row by row, and counts the others.
func measurements(t *table.Table, keepMissing bool, maxRows int) (taken []measurement, baseline int, err error) {
	readouts := under(t, "DV")
	for _, column := range readouts {
		timeColumn, err := timesOf(t, column)
		if err != nil {
			return nil, 0, err
		}
		times, timeErr := timeColumn.Numbers()
		values, valueErr := column.Numbers()
		if err := cmp.Or(timeErr, valueErr); err != nil {
			return nil, 0, err
		}
		for row, time := range times {
			switch missing := math.IsNaN(values[row]); {
			case missing && !(keepMissing && time > 0):
			case time == 0:
				baseline++
			case time > 0:
				taken = append(taken, measurement{row, column, timeColumn})
			default:
				return nil, 0, timeColumn.Errorf(row, "the value of %s needs a time of 0 or more", column.Name)
			}
		}
		if len(taken) > maxRows {
			return nil, 0, fmt.Errorf("%s has more than the limit of %d measurements", t.Path, maxRows)
		}
	}
	if taken == nil {
		return nil, 0, fmt.Errorf("%s is a MIDAS table with no value after time 0", t.Path)
	}
	slices.SortStableFunc(taken, func(a, b measurement) int { return a.row - b.row })
	return taken, baseline, nil
}

func timesOf(t *table.Table, values *table.Column) (*table.Column, error) {
	if strings.Contains(values.Name, "#") {
		if first, _, _ := strings.Cut(values.Name, "#"); slices.Contains(t.Names(), first) {
			return nil, fmt.Errorf("%s: two columns are named %q; put replicates in rows of their own", t.Path, first)
		}
	}
	name := parseHeader(values.Name).name
	for _, wanted := range []string{name, "ALL"} {
		if column, ok := t.Find("DA:" + wanted); ok {
			return column, nil
		}
	}
	return nil, fmt.Errorf("%s: the column %q needs its times, in a column DA:%s or DA:ALL", t.Path, values.Name, name)
}

// Treatment is a column that stimulates or inhibits a node.
type Treatment struct {
	Column, Node string
	Inhibits     bool
}

// cutInhibitorMark takes the i off "meki", or off "MEKI" in a header that is all in capitals.
func cutInhibitorMark(name string) (stem string, found bool) {
	if name == strings.ToUpper(name) {
		return strings.CutSuffix(name, "I")
	}
	return strings.CutSuffix(name, "i")
}

// Treatments says what each treatment of a table does to the nodes of a network.
func Treatments(t *table.Table, nodes []string) (found []Treatment, err error) {
	index := frame.NewIndex(nodes)
	for _, column := range treatments(t) {
		h := parseHeader(column.Name)
		if h.kind == "cellline" || h.kind == "celltype" {
			continue
		}
		itself, isNode := index.Find(h.name)
		stem, endsInI := cutInhibitorMark(h.name)
		inhibited, stemIsNode := index.Find(stem)
		isOwnName := isNode && strings.HasSuffix(h.name, "I") // TGFBRI is no inhibitor of TGFBR
		inhibits := endsInI && stemIsNode && !isOwnName
		switch {
		case h.kind == "stimuli":
			inhibits = false
		case h.kind == "inhibitors" && !inhibits:
			inhibited, inhibits, isNode = itself, isNode, false
		case h.kind == "inhibitors":
		case h.kind != "":
			return nil, fmt.Errorf("%s: column %q: a treatment's kind is Stimuli, Inhibitors, CellLine or CellType", t.Path, column.Name)
		case inhibits && isNode:
			return nil, fmt.Errorf("%s: the column %q could stimulate %s or inhibit %s; name it %[2]s:Stimuli or %[2]s:Inhibitors",
				t.Path, column.Name, nodes[itself], nodes[inhibited])
		}
		switch {
		case inhibits:
			found = append(found, Treatment{column.Name, nodes[inhibited], true})
		case isNode:
			found = append(found, Treatment{column.Name, nodes[itself], false})
		default:
			return nil, fmt.Errorf("%s: column %q: %w", t.Path, column.Name, text.Unknown("node", h.name, nodes))
		}
	}
	return found, nil
}
