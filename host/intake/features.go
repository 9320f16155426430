package intake

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

// shapes finds what a study says of a column, under its name or under a pattern.
type shapes struct {
	listed, patterns []scripting.FeatureShape
	index            *frame.Index
}

func newShapes(learning scripting.Learning) *shapes {
	s := &shapes{listed: learning.Features}
	var names []string
	for _, shape := range s.listed {
		names = append(names, shape.Name)
		if frame.IsPattern(shape.Name) {
			s.patterns = append(s.patterns, shape)
		}
	}
	slices.SortStableFunc(s.patterns, func(a, b scripting.FeatureShape) int { return len(b.Name) - len(a.Name) })
	s.index = frame.NewIndex(names)
	return s
}

// of returns a column's own entry or else that of the longest pattern. Asked is set if the
// study wants the column as a feature, whatever it looks like: a pattern does not say that.
func (s *shapes) of(name string) (shape scripting.FeatureShape, asked bool) {
	if at, ok := s.index.Find(name); ok {
		return s.listed[at], true
	}
	for _, pattern := range s.patterns {
		if _, ok := frame.MatchPattern(pattern.Name, name); ok {
			return pattern, pattern.Name != "*"
		}
	}
	return scripting.FeatureShape{}, false
}

// hasColumns reports whether a name or a pattern stands for any column.
func (s *Samples) hasColumns(name string) bool {
	return slices.ContainsFunc(s.Table.Columns, func(column frame.Column) bool {
		_, matches := frame.MatchPattern(name, column.Name)
		return matches || frame.SameName(name, column.Name)
	})
}

// FillMissing puts into each empty cell what the study says that it means.
func (s *Samples) FillMissing(learning scripting.Learning) error {
	shapes := newShapes(learning)
	for i := range s.Table.Columns {
		column := &s.Table.Columns[i]
		shape, _ := shapes.of(column.Name)
		if shape.Missing == "" || column.Filled() == len(column.Values) {
			continue
		}
		value, err := strconv.ParseFloat(shape.Missing, 64)
		if bit, isBit := table.Bit(shape.Missing); isBit && !column.Categorical() {
			value = float64(bit)
		} else if column.Categorical() || err != nil && (column.Filled() == 0 || shape.Categorical) {
			*column = column.AsCategories()
			if frame.Level(column.Levels, shape.Missing) < 0 {
				column.Levels = append(slices.Clip(column.Levels), shape.Missing)
			}
			value = float64(frame.Level(column.Levels, shape.Missing))
		} else if err != nil {
			return fmt.Errorf("features.%s.missing: the column %q holds numbers, and %q is none", shape.Name, column.Name, shape.Missing)
		}
		column.Values = filled(column.Values, value)
	}
	return nil
}

func filled(values []float64, with float64) []float64 {
	values = slices.Clone(values)
	for row, value := range values {
		if math.IsNaN(value) {
			values[row] = with
		}
	}
	return values
}

// Dataset returns what learners see, short of the simulation, and the columns that were left out of it.
func (s *Samples) Dataset(labels *Labels, learning scripting.Learning) (*learn.Dataset, []LeftOut, error) {
	outcomes, err := labels.ForLearning(learning)
	if err != nil {
		return nil, nil, err
	}
	names, leftOut := s.screen(labels, newShapes(learning))
	features, err := s.Shape(&s.Table, names, learning)
	if err != nil {
		return nil, nil, err
	}
	groups := learn.Groups{By: s.Grouping.By, Stated: s.Grouping.Stated}
	numbers := map[string]int{}
	for _, group := range s.Table.Groups {
		if _, seen := numbers[group]; !seen {
			numbers[group] = len(numbers)
		}
		groups.Of = append(groups.Of, numbers[group])
	}
	return &learn.Dataset{IDs: s.Table.IDs, Features: features, Outcomes: outcomes[0], Further: outcomes[1:], Groups: groups}, leftOut, nil
}

// Shape returns the named columns of the samples' table, or of new rows, as the study
// shapes them, and after them the features that it derives.
func (s *Samples) Shape(rows *frame.Table, names []string, learning scripting.Learning) (features []frame.Column, err error) {
	names = slices.Clone(names)
	for _, shape := range learning.Features {
		switch {
		case s.hasColumns(shape.Name) || shape.Ignore:
		case shape.From == "":
			_, err := s.Table.Column(shape.Name)
			return nil, fmt.Errorf("features: %w", err)
		case !slices.Contains(names, shape.Name):
			names = append(names, shape.Name)
		}
	}
	shapes, index, isMutation := newShapes(learning), frame.NewIndex(rows.Names()), setOf(s.Mutations)
	for _, name := range names {
		shape, _ := shapes.of(name)
		if shape.Ignore {
			continue
		}
		feature := frame.Column{Name: name}
		if at, ok := index.Find(name); ok && shape.From == "" {
			feature = rows.Columns[at]
		} else if feature.Values, err = shape.Derive(rows); err != nil {
			return nil, fmt.Errorf("features.%s.from: %w", name, err)
		}
		if _, isMutated := frame.MatchPattern(learning.Mutated, name); (isMutated || isMutation[name]) && !feature.Categorical() {
			feature.Values = filled(feature.Values, 0)
		}
		// Left as gaps, free genes would look like mutated ones, and the features alone would be scored unfairly.
		if _, isClamp := frame.MatchPattern(learning.Clamps, name); isClamp && !feature.Categorical() {
			feature.Values = filled(feature.Values, 0.5)
		}
		if shape.Categorical {
			feature = feature.AsCategories()
		}
		features = append(features, feature)
	}
	return features, nil
}
