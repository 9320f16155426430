package intake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
)

// namesSubjects reports whether a column plainly says whose each row is. The species under
// "animal", or yes and no under "patient", are too few to be subjects.
func namesSubjects(column *table.Column) bool {
	if !subjectHeader().MatchString(column.Name) {
		return false
	}
	leastSubjects := 3
	if name := frame.Fold(column.Name); strings.HasSuffix(name, "id") {
		leastSubjects = 2
	} else if name == "animal" || name == "mouse" || name == "rat" {
		leastSubjects = 6
	}
	filled := slices.DeleteFunc(slices.Clone(column.Cells), func(cell string) bool { return cell == "" })
	count := countDistinct(filled)
	return count >= leastSubjects && count < len(filled)
}

// Grouping says where a table's groups come from.
type Grouping struct {
	// By is the column that names them.
	By string
	// Stated is set if the user chose them, or chose to have none.
	Stated bool
}

// findGroups sets the samples' groups from the column chosen, or else from one that names
// subjects. It leaves those of repeated ids if there is neither.
func (s *Samples) findGroups(from *sheet, chosen string) error {
	if s.Table.Groups != nil {
		s.Grouping.By = cmp.Or(s.IDColumn, from.Columns[0].Name)
	}
	if _, isColumn := from.Find(chosen); chosen == NoGroups && !isColumn {
		s.Table.Groups, s.Grouping = nil, Grouping{Stated: true}
		return nil
	}
	if frame.IsPattern(chosen) {
		s.Grouping = Grouping{By: chosen, Stated: true} // the columns are not yet read
		return nil
	}
	var column *table.Column
	if chosen != "" {
		var err error
		if column, err = from.chosen(chosen); err != nil {
			return fmt.Errorf("group: %w", err)
		}
	} else {
		column = coarsestSubjects(from.rest(), s.Table.Groups)
	}
	if column == nil {
		return nil
	}
	s.Grouping = Grouping{By: column.Name, Stated: chosen != ""}
	if column == from.id && s.Table.Groups != nil {
		return nil
	}
	values, err := column.Categories()
	if err != nil {
		return err
	}
	s.Table.Groups = groupsFrom(values.Column, s.Table.IDs)
	return nil
}

// coarsestSubjects returns the column of subjects that has the fewest, if that is fewer than the present groups.
func coarsestSubjects(columns []*table.Column, groups []string) (coarsest *table.Column) {
	fewest := math.MaxInt
	if groups != nil {
		fewest = countDistinct(groups)
	}
	for _, column := range columns {
		if namesSubjects(column) && countDistinct(column.Cells) < fewest {
			coarsest, fewest = column, countDistinct(column.Cells)
		}
	}
	return coarsest
}

// groupsFrom puts a row with no value in a group of its own.
func groupsFrom(column frame.Column, ids []string) []string {
	groups := make([]string, len(ids))
	for row, id := range ids {
		groups[row] = cmp.Or(column.Text(row), "sample "+id)
	}
	return groups
}

// Regroup takes the groups from the samples' own columns, or removes them.
func (s *Samples) Regroup(name string) error {
	column, err := s.Table.Column(name)
	switch {
	case err == nil:
		s.Table.Groups, s.Grouping = groupsFrom(*column, s.Table.IDs), Grouping{By: column.Name, Stated: true}
	case frame.IsPattern(name) && s.hasColumns(name):
		s.Table.Groups, s.Grouping = s.groupsByPattern(name), Grouping{By: name, Stated: true}
	case name == NoGroups:
		s.Table.Groups, s.Grouping = nil, Grouping{Stated: true}
	case frame.SameName(name, cmp.Or(s.IDColumn, "id")):
		s.Table.Groups, s.Grouping = groupsOfCounted(s.Table.IDs), Grouping{By: name, Stated: true}
	default:
		return fmt.Errorf("group: %w", err)
	}
	return nil
}

// groupsByPattern puts together the rows that agree in all the columns of a pattern, such as the drugs of a pair.
func (s *Samples) groupsByPattern(pattern string) (groups []string) {
	columns := slices.DeleteFunc(s.Table.Names(), func(name string) bool {
		_, matches := frame.MatchPattern(pattern, name)
		return !matches
	})
	numbers := map[uint64]int{}
	for _, key := range s.Table.Keys(columns) {
		numbers[key] = cmp.Or(numbers[key], len(numbers)+1)
		groups = append(groups, strconv.Itoa(numbers[key]))
	}
	return groups
}
