package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
)

// Samples is a study's table. Run folders store it by the names of its fields.
type Samples struct {
	Table frame.Table
	// Features names the columns that learners may see; [Samples.Dataset] has the last word.
	Features []string
	// IDColumn is the header of the ids in the user's table, if it had any.
	IDColumn string
	// Drawn is set if SIM0 drew the table, and so could draw it again.
	Drawn bool

	// Revision is of the rules by which the table was read. Under 0, letter case told nothing apart.
	Revision int
	Grouping Grouping
	// Read names the columns that the model reads, once it is compiled.
	Read []string
	// Percent names the columns that were written as 56%, and Mutations those made of a list.
	Percent, Mutations []string
	// Prefixes are those that joined tables put before their columns' names.
	Prefixes []string
	LeftOut  []LeftOut
	Merged   []Merged
}

const revision = 1

// LeftOut is a column that is no feature, though the study does not say so.
type LeftOut struct {
	Column string `json:"column"`
	Reason string `json:"reason"`
}

// Merged is a category that was spelt in several ways. The first spelling is the one kept.
type Merged struct {
	Column    string   `json:"column"`
	Spellings []string `json:"spellings"`
}

// Read reads a study's samples. The labels are nil if the tables have none. Earlier names the
// outcomes that the run has had so far: as features, they would give the outcomes away.
func Read(data Data, study Study, earlier ...string) (*Samples, *Labels, error) {
	data.Group, data.Event = cmp.Or(data.Group, study.Learning.Group), cmp.Or(data.Event, study.Learning.Event)
	if data.isProblem() {
		return readMeasurements(data, study)
	}
	r := &request{Data: data, study: study, features: frame.NewIndex(study.modelNames()), usualOutcomes: earlier}
	from, err := openSheet(r)
	if err != nil {
		return nil, nil, err
	}
	data.Group = r.Group // a table's layout may name its groups
	s := &Samples{Table: frame.Table{Where: from.Where}, Revision: revision, Prefixes: from.prefixes}
	if s.Table.IDs, s.Table.Groups, err = from.rowNames(); err != nil {
		return nil, nil, err
	}
	if from.id != nil {
		s.IDColumn = from.id.Name
	}
	labels, merged, err := from.readLabels(data.Event, study)
	if err != nil {
		return nil, nil, err
	}
	s.Merged = merged
	if err := s.findGroups(from, data.Group); err != nil {
		return nil, nil, err
	}
	if err := s.addTokenColumns(from, study.Tokens); err != nil {
		return nil, nil, err
	}
	shapes := newShapes(study.Learning)
	if err := s.addOtherColumns(from, shapes, r); err != nil {
		return nil, nil, err
	}
	if err := s.addHistory(from, data, study); err != nil {
		return nil, nil, err
	}
	if frame.IsPattern(data.Group) {
		if err := s.Regroup(data.Group); err != nil {
			return nil, nil, err
		}
	}
	for _, shape := range study.Learning.Features {
		if _, err := from.Column(shape.Name); err != nil && shape.Ignore && !s.hasColumns(shape.Name) {
			study.note("there is nothing to ignore: " + err.Error())
		}
	}
	if labels != nil {
		s.leaveOutResults(labels, shapes, r)
	}
	return s, labels, s.FillMissing(study.Learning)
}

func (s *Samples) addTokenColumns(from *sheet, tokens []Token) error {
	if len(tokens) == 0 {
		return nil
	}
	found, err := from.takeWanted(tokens)
	if err != nil {
		return err
	}
	for i, token := range tokens {
		if found[i] == nil {
			return from.absent(token.Name)
		}
		values, err := found[i].AsNumbers()
		if err := cmp.Or(err, from.onlyOne(found[i])); err != nil {
			return err
		}
		values.Name = token.Name
		s.add(values)
		s.Features = append(s.Features, token.Name)
	}
	return nil
}

// addOtherColumns keeps the rest of the table for formulas. They are features if SIM0 has
// none of its own, or if the study lists them.
func (s *Samples) addOtherColumns(from *sheet, shapes *shapes, r *request) error {
	allAreFeatures := len(s.Features) == 0
	for _, given := range from.rest() {
		shape, listed := shapes.of(given.Name)
		isFeature := (allAreFeatures || listed) && !shape.Ignore
		namesRows := given.Name == s.Grouping.By || idHeader().MatchString(given.Name) && countDistinct(given.Cells) > from.Len()/2
		values, err := given.Values()
		if err != nil && (!isFeature || shape.Categorical || namesRows) {
			values, err = given.Categories()
		}
		if err == nil && r.isFeature(given.Name) {
			err = from.onlyOne(given)
		}
		if err != nil {
			return err
		}
		s.add(values)
		if from.mutations[given] {
			s.Mutations = append(s.Mutations, given.Name)
		}
		const fewLevels = 20
		switch {
		case shape.Ignore:
		case !isFeature:
			s.LeftOut = append(s.LeftOut, LeftOut{given.Name, "not drawn by sim0"})
		case !listed && len(values.Levels) > max(fewLevels, from.Len()/2) && given.Name != s.Grouping.By:
			s.LeftOut = append(s.LeftOut, LeftOut{given.Name, "text that differs in most rows"})
		default:
			s.Features = append(s.Features, given.Name)
		}
	}
	return nil
}

func (s *Samples) add(values table.Values) {
	s.Table.Columns = append(s.Table.Columns, values.Column)
	s.Merged = append(s.Merged, mergedIn(values)...)
	if values.Percent {
		s.Percent = append(s.Percent, values.Name)
	}
}

func mergedIn(values table.Values) (merged []Merged) {
	for _, spellings := range values.Merged {
		merged = append(merged, Merged{values.Name, spellings})
	}
	return merged
}

func (m Merged) String() string {
	return fmt.Sprintf("%s: %s as %s", m.Column, strings.Join(m.Spellings[1:], ", "), m.Spellings[0])
}

// Len is the number of samples.
func (s *Samples) Len() int { return s.Table.Len() }

// Keep drops all other rows from the samples and their labels, which may be nil.
func (s *Samples) Keep(wanted func(row int) bool, labels *Labels) {
	var rows []int
	for row := range s.Len() {
		if wanted(row) {
			rows = append(rows, row)
		}
	}
	s.Table = *s.Table.Pick(rows)
	if labels != nil {
		*labels = *labels.pick(rows)
	}
}

// Inherit restores what [Samples.Write] does not keep, to samples that were read from such a file.
func (s *Samples) Inherit(earlier *Samples) error {
	s.IDColumn, s.Percent, s.Mutations, s.Prefixes = earlier.IDColumn, earlier.Percent, earlier.Mutations, earlier.Prefixes
	if history := earlier.Table.History; history.HasRecords() || history != nil && s.Table.History == nil {
		return errors.New("the run's own table of samples lacks their doses and series, so it cannot stand for them; correct your own files, and give them with --data and --series")
	}
	for _, left := range earlier.LeftOut {
		if left.Reason == isLate || left.Reason == isSecondResult {
			s.leaveOut(left)
		}
	}
	if !earlier.Grouping.Stated || s.Grouping.Stated {
		return nil
	}
	err := s.Regroup(cmp.Or(earlier.Grouping.By, NoGroups))
	if err != nil && slices.Equal(s.Table.IDs, earlier.Table.IDs) { // the groups came with a table of outcomes
		s.Table.Groups, s.Grouping, err = earlier.Table.Groups, earlier.Grouping, nil
	}
	return err
}

func (s *Samples) leaveOut(left LeftOut) {
	if at := slices.Index(s.Features, left.Column); at >= 0 {
		s.Features = slices.Delete(s.Features, at, at+1)
		s.LeftOut = append(s.LeftOut, left)
	}
}

// Write writes the samples as a table that [Read] takes.
func (s *Samples) Write(w *table.Writer) {
	w.Text("id")
	w.Text(s.Table.Names()...)
	w.EndRow()
	// Rows are gathered a few at a time, as a wide table's columns lie far apart in memory.
	const atOnce = 16
	columns, values := s.Table.Columns, arrays.Matrix(atOnce, len(s.Table.Columns))
	for first := 0; first < s.Len(); first += atOnce {
		ids := arrays.Head(s.Table.IDs[first:], atOnce)
		for j := range columns {
			for i := range ids {
				values[i][j] = columns[j].Values[first+i]
			}
		}
		for i, id := range ids {
			w.Text(id)
			for j, value := range values[i] {
				if columns[j].Categorical() {
					w.Text(columns[j].Text(first + i))
				} else {
					w.Number(value)
				}
			}
			w.EndRow()
		}
	}
}
