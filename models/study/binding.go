package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/simkern/simkern/models/history"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// Binding says which columns decide one of the model's inputs.
type Binding struct {
	Input   string   `json:"input"`
	Columns []string `json:"columns"`
}

// TimeBinding stands in place of an input for the rows' own times.
const TimeBinding = "sim1.at"

func (b Binding) String() string { return b.Input + " from " + strings.Join(b.Columns, " and ") }

// Bindings lists the inputs that depend on columns, and then an experiment's times and
// readings that do. An opaque model, or a perturbation that is interpreted, may read other columns too.
func (s *Simulation) Bindings() (bindings []Binding) {
	listed := map[string]bool{}
	add := func(input string, columns ...string) {
		if index, ok := s.after.index[input]; ok {
			input = history.ColumnOf(s.after.declared[index]) // one name for all the tests of a column's text
		}
		if columns != nil && !listed[input] {
			bindings, listed[input] = append(bindings, Binding{input, columns}), true
		}
	}
	for _, binding := range s.first.bindings {
		add(binding.Input, binding.Columns...)
	}
	if e := s.experiment; e != nil {
		for i := 0; e.history != nil && i < len(e.history.Changing); i++ {
			add(e.history.Changing[i].Name, e.history.Columns[i])
		}
		add(TimeBinding, e.atColumns...)
		add("the response", e.readout.columns...)
	}
	return bindings
}

// fromOwnColumns sets the inputs that stand for a column, as a name in the model's own formulas does.
func (in *inputs) fromOwnColumns() *inputs {
	after := in.clone()
	for _, input := range in.declared {
		if input.Column == "" {
			continue
		}
		var node graph.Node
		_, err := in.features.column(input.Column)
		switch {
		case changes(in.features.table, input.Column):
			after.changing[input.Name] = true
			continue
		case err != nil:
			continue // the model says what it lacks
		case input.Level != "":
			node, err = in.features.is(input.Column, input.Level)
		default:
			node, err = in.features.number(input.Column)
		}
		after.bind(input.Name, node, err)
	}
	return after
}

func (in *inputs) bind(name string, node graph.Node, err error) {
	if err != nil {
		in.unusable[name] = fmt.Errorf("the model's input %q cannot be set: %w", name, err)
	} else {
		in.set[name] = node
	}
}

// changes reports whether a name is that of a series, or of a covariate that changes within a subject.
func changes(table *frame.Table, name string) bool {
	return table.History != nil && (history.IsSeries(table.History, name) || history.Changes(table.History, name) > 0)
}

func (in *inputs) changingInputs() []models.Input {
	return slices.DeleteFunc(slices.Clone(in.declared), func(input models.Input) bool { return !in.changing[input.Name] })
}

// checkFixed refuses an input whose value, which is worked out once for a run, follows
// from something that has no one value in it.
func (in *inputs) checkFixed(name string, value graph.Node) error {
	g, table := in.features.g, in.features.table
	var sources []string
	for _, variable := range g.Variables(value) {
		if bank, index, _ := g.Variable(variable); bank == unknownBank {
			sources = append(sources, history.ColumnOf(in.declared[index]))
		}
	}
	if sources != nil && !changes(table, sources[0]) {
		_, err := table.Column(sources[0])
		return fmt.Errorf("the input %q needs a column: %w", name, err)
	}
	for _, source := range slices.Concat(sources, in.features.columns(value)) {
		if changes(table, source) {
			return fmt.Errorf("the input %q is set once for a run, but follows from %q, which changes in time; "+
				"use %[2]q in the model's own rates or terms, and vary a plain parameter", name, source)
		}
	}
	return nil
}

// fromColumns sets each input that a column is named after.
func (in *inputs) fromColumns() *inputs {
	after, table := in.clone(), in.features.table
	names := in.names()
	inputs, columns := frame.NewIndex(names), frame.NewIndex(table.Names())
	for index, name := range names {
		if in.declared[index].Column != "" {
			continue
		}
		if changes(table, name) {
			after.changing[name] = true
			continue
		}
		// A column belongs to the inputs that are closest to it, as where a model has both Vmax and vmax.
		named := slices.DeleteFunc(columns.Matches(name), func(column int) bool {
			return !slices.Contains(inputs.Matches(table.Columns[column].Name), index)
		})
		if len(named) == 0 {
			continue
		}
		column := table.Columns[named[0]].Name
		node, err := in.features.number(column)
		if rivals := inputs.Matches(column); len(rivals) > 1 {
			err = fmt.Errorf("the column %q could be %q or %q; spell it as one of them", column, names[rivals[0]], names[rivals[1]])
		}
		if len(named) > 1 {
			err = frame.Ambiguous(name, column, table.Columns[named[1]].Name)
		}
		after.bind(name, node, err)
	}
	return after
}

// CheckNames refuses a column that was surely meant to set an input and does not, as
// Dose_mg does not set dose. Where a function might be reading the column, it only warns.
func (s *Simulation) CheckNames() error {
	if !s.bindsColumns {
		return nil
	}
	bound := map[string]bool{}
	for _, binding := range s.first.bindings {
		bound[binding.Input] = true
	}
	free := slices.DeleteFunc(s.before.names(), func(name string) bool {
		_, assigned := s.after.set[name]
		return bound[name] || s.after.changing[name] || assigned && !s.before.mentioned[name]
	})
	inputs, isRead := frame.NewIndex(free), among(s.reads)
	for _, column := range s.table.Names() {
		input, missed := nearMiss(column, inputs, free)
		if !missed || isRead(column) || s.isListed(column) {
			continue
		}
		err := fmt.Errorf("the column %[1]q does not set the input %[2]q, though it looks meant to. If their units agree, "+
			"rename it %[2]q, or add %[2]q: \"feature('%[1]s')\" to sim1.set. If it is not meant to, add features: { %[1]q: {} } to the study", column, input)
		if !s.first.interpreted {
			return s.stage.Where.Wrap(err)
		}
		s.noteOnce("unless perturb reads it, " + err.Error())
	}
	return nil
}

func (s *Simulation) isListed(column string) bool {
	return slices.ContainsFunc(s.listed, func(name string) bool {
		_, matches := frame.MatchPattern(name, column)
		return matches || frame.SameName(name, column)
	})
}

// nearMiss finds an input of which the column has the name, followed by a unit.
func nearMiss(column string, inputs *frame.Index, names []string) (string, bool) {
	for at, r := range column {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			continue
		}
		for _, input := range inputs.Matches(column[:at]) {
			if frame.NearMiss(column, names[input]) {
				return names[input], true
			}
		}
	}
	return "", false
}

// unreached is the error for a SIM1 in which no column has any effect.
func (s *Simulation) unreached() error {
	if err := s.CheckNames(); err != nil {
		return err
	}
	explanation := "no feature reaches the model, so every sample would respond alike; name a column after an input, or use it in a formula of sim1.set"
	for _, column := range s.table.Names() {
		if input, ok := text.Nearest(column, s.before.names()); ok && input != column {
			explanation += fmt.Sprintf(" (is the column %q meant for the input %q?)", column, input)
			break
		}
	}
	return s.stage.Where.Wrap(errors.New(explanation))
}
