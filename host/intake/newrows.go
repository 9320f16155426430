package intake

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// openLike opens tables that have the layout of the samples' own.
func (s *Samples) openLike(data Data, study Study, outcomes []string) (*sheet, error) {
	return openSheet(&request{Data: data, study: study, features: frame.NewIndex(s.Table.Names()), usualOutcomes: outcomes, known: s})
}

// ReadLike reads new rows, with the samples' columns. Needed names those that must be there.
// Any other may be absent, and one that the samples lack is passed over.
func (s *Samples) ReadLike(data Data, study Study, needed []string) (*frame.Table, error) {
	if data.isProblem() {
		return s.readMeasurementsLike(data)
	}
	from, err := s.openLike(data, study, nil)
	if err != nil {
		return nil, err
	}
	fresh := &Samples{Table: frame.Table{Where: from.Where}}
	if fresh.Table.IDs, fresh.Table.Groups, err = from.rowNames(); err != nil {
		return nil, err
	}
	if err := s.addHistoryLike(&fresh.Table, from, data, study); err != nil {
		return nil, err
	}
	found, err := s.takeColumns(from, study.Tokens)
	if err != nil {
		return nil, err
	}
	isNeeded, isMutation, isPercent := setOf(needed), setOf(s.Mutations), setOf(s.Percent)
	for i, known := range s.Table.Columns {
		column := frame.Empty(known.Name, from.Len())
		column.Levels = known.Levels
		switch {
		case from.dosing(known.Name) != nil:
			column = *from.dosing(known.Name)
		case found[i] != nil:
			read, err := s.readLike(known, isPercent[known.Name], found[i])
			if err == nil {
				column = read
			} else if isNeeded[known.Name] || slices.Contains(s.Read, known.Name) {
				return nil, err
			}
		case isMutation[known.Name] && from.listsMutations: // no new sample has it
		case isNeeded[known.Name]:
			return nil, s.lacking(from, known.Name)
		}
		if len(column.Levels) > len(known.Levels) && len(known.Levels) < s.Len()/2 && slices.Contains(s.Read, known.Name) {
			study.note(fmt.Sprintf("the simulation reads %q, in which the new rows have an %v", known.Name,
				text.Unknown("value", column.Levels[len(known.Levels)], known.Levels)))
		}
		fresh.Table.Columns = append(fresh.Table.Columns, column)
	}
	return &fresh.Table, fresh.FillMissing(study.Learning)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// takeColumns returns the sheet's column for each of the samples', or nil.
func (s *Samples) takeColumns(from *sheet, tokens []Token) ([]*table.Column, error) {
	aliases := map[string]string{}
	for _, token := range tokens {
		aliases[token.Name] = token.Alias
	}
	var wanted []Token
	for _, name := range s.Table.Names() {
		wanted = append(wanted, Token{name, aliases[name]})
	}
	if from.id != nil && s.subjectsNamed(from.id.Name) != nil {
		delete(from.taken, from.id)
	}
	return from.takeWanted(wanted)
}

// subjectsNamed returns the samples' column of subjects, if a table has that for its ids, and else nil.
func (s *Samples) subjectsNamed(idHeader string) *frame.Column {
	column, ok := s.Table.Find(idHeader)
	if !ok || !subjectHeader().MatchString(idHeader) {
		return nil
	}
	return column
}

func (s *Samples) lacking(from *sheet, name string) error {
	for _, prefix := range s.Prefixes {
		if strings.HasPrefix(name, prefix+"_") && !slices.Contains(from.prefixes, prefix) {
			return fmt.Errorf("the run learned from %q, of a table with the prefix %s; name that table as in --data %[2]s=TABLE", name, prefix)
		}
	}
	return fmt.Errorf("%w. The run learned from that column; %s", from.absent(name), howToIgnore(name))
}

func howToIgnore(name string) string {
	return fmt.Sprintf("to learn without it, add features: { %q: { ignore: true } } to the study and run it again", name)
}

// readLike reads a column as the known one's kind, with its spelling of each level.
func (s *Samples) readLike(known frame.Column, percent bool, given *table.Column) (frame.Column, error) {
	if known.Categorical() {
		values, err := given.CategoriesLike(known.Levels)
		if err != nil {
			return frame.Column{}, err
		}
		if values.Levels, err = inDatesOf(known.Levels, values.Levels); err != nil {
			return frame.Column{}, given.Errorf(0, "%w", err)
		}
		return s.inLevelsOf(known, values.Column), nil
	}
	values, err := given.AsNumbers()
	if err != nil {
		return frame.Column{}, err
	}
	values.Name = known.Name
	if s.Revision == 0 && !s.Drawn { // the notation was not stored, so the sizes must tell
		percent = values.Percent && !slices.ContainsFunc(known.Values, func(value float64) bool { return value > 5 })
	}
	return values.Column, samePercent(percent, values, given)
}

// samePercent refuses 56% where the run had 56, and 56 where it had 56%.
func samePercent(percent bool, values table.Values, given *table.Column) error {
	row := slices.IndexFunc(values.Values, func(value float64) bool { return value != 0 && !math.IsNaN(value) })
	switch {
	case row < 0 || percent == values.Percent:
		return nil
	case percent:
		return given.Errorf(row, "%q has no %% sign, but the run's values had one; write it as they were", given.Cells[row])
	}
	return given.Errorf(row, "%q has a %% sign, but the run's values had none; write it as they were", given.Cells[row])
}

// inLevelsOf codes a column by the levels of a known one. New levels come after those.
func (s *Samples) inLevelsOf(known, fresh frame.Column) frame.Column {
	coded := frame.Column{Name: known.Name, Values: slices.Clone(fresh.Values), Levels: slices.Clone(known.Levels)}
	exact := make(map[string]int, len(known.Levels))
	for level, name := range known.Levels {
		exact[name] = level
	}
	const mostLevels = 1000 // more are notes or ids, for which spelling does not matter
	codes := make([]float64, len(fresh.Levels))
	for i, name := range fresh.Levels {
		level, ok := exact[name]
		if !ok && len(known.Levels) <= mostLevels {
			level = s.levelOf(known.Levels, name)
			ok = level >= 0
		}
		if !ok {
			level = len(coded.Levels)
			coded.Levels = append(coded.Levels, name)
		}
		codes[i] = float64(level)
	}
	for row, code := range fresh.Values {
		if !math.IsNaN(code) {
			coded.Values[row] = codes[int(code)]
		}
	}
	return coded
}

func (s *Samples) levelOf(levels []string, name string) int {
	if s.Revision == 0 {
		return slices.IndexFunc(levels, func(level string) bool { return frame.Fold(level) == frame.Fold(name) })
	}
	return frame.Level(levels, name)
}
