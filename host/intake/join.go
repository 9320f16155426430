package intake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
)

// join puts the tables side by side. A sample is a row of the finest table that every
// table of measurements has too.
func join(parts []*part, r *request) (*sheet, error) {
	base := finest(parts, r)
	if len(parts) > 1 {
		if err := align(parts, base, r); err != nil {
			return nil, err
		}
	}
	s := &sheet{id: base.id, mutations: map[*table.Column]bool{}}
	if err := s.keepRecords(parts, base); err != nil {
		return nil, err
	}
	roles := frame.NewIndex(append(r.results(), r.Group))
	var columns []*table.Column
	owners := map[*table.Column]*part{}
	for _, p := range parts {
		s.listsMutations = s.listsMutations || p.listsMutations
		for _, column := range p.Columns {
			hasRole := len(roles.Matches(column.Name)) > 0
			isCopy := func(other *table.Column) bool {
				return frame.SameName(other.Name, column.Name) && slices.Equal(other.Cells, column.Cells)
			}
			if p != base && column == p.id || p != parts[0] && hasRole && column != base.id && slices.ContainsFunc(columns, isCopy) {
				continue
			}
			columns = append(columns, column)
			if column != base.id {
				owners[column] = p
			}
			if p.listsMutations && column != p.id {
				s.mutations[column] = true
			}
		}
	}
	s.prefixes = addPrefixes(columns, owners, roles, r.known)
	s.Table = base.With(columns)
	if countDistinct(s.Names()) < len(columns) {
		return nil, fmt.Errorf("the tables share names of columns, and their files' names do not tell them apart; give each a prefix, as in --data first=%s", parts[0].Path)
	}
	return s, nil
}

// optional reports whether a sample may be absent from the table: it then has no mutation, or no outcome yet.
func (p *part) optional(r *request) bool {
	results := r.results()
	isFeature := func(column *table.Column) bool { return column != p.id && !frame.HasName(results, column.Name) }
	return p.listsMutations && !p.namesSequenced || !slices.ContainsFunc(p.Columns, isFeature)
}

// finest returns the table whose rows are the samples: one whose ids repeat, or one that has
// another's ids as a column, as a table of samples has the patients, or else the first.
func finest(parts []*part, r *request) *part {
	rank := func(p *part) int {
		refers := func(other *part) bool {
			return other.id != nil && p.firstOf(other.id.Name) != nil && p.firstOf(other.id.Name) != p.id
		}
		switch {
		case len(parts) == 1 || p.listsMutations:
			return 0
		case p.observations != nil:
			return 5
		case p.id == nil || countDistinct(p.id.Cells) < p.Len():
			return 4
		case slices.ContainsFunc(parts, refers):
			return 3
		case p.optional(r):
			return 1
		}
		return 2
	}
	return slices.MaxFunc(parts, func(a, b *part) int { return rank(a) - rank(b) })
}

// align leaves each table one row for each sample, and says how many rows did not match.
func align(parts []*part, base *part, r *request) error {
	matches, kept := make([][]int, len(parts)), make([]int, base.Len())
	for row := range kept {
		kept[row] = row
	}
	for i, p := range parts {
		if p == base {
			matches[i] = slices.Clone(kept)
			continue
		}
		var err error
		if matches[i], err = matchRows(base, p); err != nil {
			return err
		}
	}
	for i, p := range parts {
		if !p.optional(r) {
			kept = slices.DeleteFunc(kept, func(row int) bool { return matches[i][row] < 0 })
		}
	}
	if len(kept) == 0 {
		return fmt.Errorf("no sample is in all of %s", strings.Join(r.Paths(), ", "))
	}
	for i, p := range parts {
		rows := arrays.Pick(matches[i], kept)
		p.noteUnmatched(rows, r.note)
		id := slices.Index(p.Columns, p.id)
		p.Table = p.Pick(rows)
		if id >= 0 {
			p.id = p.Columns[id]
		}
	}
	return nil
}

// matchRows returns, for each row of base, the row of p that has its id, or -1.
func matchRows(base, p *part) ([]int, error) {
	if p.id == nil {
		return nil, fmt.Errorf("%s has no column of distinct ids by which to join it; name one id, or say which with --id", p.Path)
	}
	if base.id != nil && slices.Equal(base.id.Cells, p.id.Cells) {
		rows := make([]int, p.Len())
		for row := range rows {
			rows[row] = row
		}
		return rows, nil
	}
	ids, err := p.id.IDs()
	if err != nil {
		return nil, fmt.Errorf("%w; of the tables that are joined, only one may repeat its ids", err)
	}
	rowOf := make(map[string]int, len(ids))
	for row, id := range p.id.Cells {
		rowOf[id] = row + 1
	}
	keys := keyColumns(base)
	if named := base.firstOf(p.id.Name); named != nil {
		keys = []*table.Column{named}
	} else if base.id == nil && !idHeader().MatchString(keys[0].Name) {
		return nil, fmt.Errorf("%s has no column of ids by which to join it; name one id, or say which with --id", base.Path)
	}
	matched := func(key *table.Column) int {
		return countFunc(key.Cells, func(id string) bool { return rowOf[id] > 0 })
	}
	best := slices.MaxFunc(keys, func(a, b *table.Column) int { return matched(a) - matched(b) })
	if matched(best) == 0 && !p.listsMutations || matched(best) == 0 && base.Len() > fewSamples {
		return nil, fmt.Errorf("%s and %s have no id in common: the first has ids such as %q, and the second such as %q", base.Path, p.Path, best.Cells[0], ids[0])
	}
	rows := make([]int, base.Len())
	for row, id := range best.Cells {
		rows[row] = rowOf[id] - 1
	}
	return rows, nil
}

// fewSamples may all lack mutations by chance.
const fewSamples = 3

func (p *part) noteUnmatched(rows []int, note func(string)) {
	used, absent := make([]bool, p.Len()), 0
	for _, row := range rows {
		if row < 0 {
			absent++
		} else {
			used[row] = true
		}
	}
	if first := slices.Index(used, false); first >= 0 {
		unmatched := len(slices.DeleteFunc(used, func(used bool) bool { return used }))
		note(fmt.Sprintf("%s: %d of %d rows did not match the other tables, and are left out; the first is %q",
			p.Path, unmatched, p.Len(), cmp.Or(p.id, p.Columns[0]).Cells[first]))
	}
	if absent > 0 && p.listsMutations {
		note(fmt.Sprintf("%s does not list %d of the %d samples, which are taken to have no mutation", p.Path, absent, len(rows)))
	} else if absent > 0 {
		note(fmt.Sprintf("%s: %d of the %d samples did not match a row, and have no outcome", p.Path, absent, len(rows)))
	}
}

// addPrefixes renames the columns of a table that was given a prefix, and those whose name
// another table has too. New rows get the names that the known samples have. It returns the prefixes used.
func addPrefixes(columns []*table.Column, owners map[*table.Column]*part, roles *frame.Index, known *Samples) (used []string) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	index, prefixes := frame.NewIndex(names), map[*part]string{}
	var knownNames *frame.Index
	var isMutation map[string]bool
	if known != nil {
		knownNames, isMutation = frame.NewIndex(known.Table.Names()), setOf(known.Mutations)
	}
	for _, column := range columns {
		p := owners[column]
		if p == nil {
			continue
		}
		if _, ok := prefixes[p]; !ok {
			prefixes[p] = p.prefixLike(known)
		}
		// A column that another table has under a prefix given by the user is alike, but not shared.
		alike, shared := false, false
		for _, other := range index.Alike(column.Name) {
			owner := owners[columns[other]]
			alike = alike || owner != p
			shared = shared || owner != p && (owner == nil || owner.prefix == "")
		}
		renamed := prefixes[p] + "_" + column.Name
		wanted := shared || p.prefix != "" && len(roles.Matches(column.Name)) == 0
		if known != nil {
			at, isKnown := knownNames.Find(column.Name)
			fits := isKnown && isMutation[known.Table.Columns[at].Name] == p.listsMutations
			strayMutation := p.listsMutations && !fits && known.Mutations != nil
			wanted = len(knownNames.Matches(renamed)) > 0 || strayMutation || alike && !fits || shared && p.prefix != "" && !p.listsMutations
		}
		if !wanted {
			continue
		}
		column.Name = renamed
		if !slices.Contains(used, prefixes[p]) {
			used = append(used, prefixes[p])
		}
	}
	return used
}

// prefixLike returns the table's prefix: the one given, or the one of the known samples that is
// in its file's name, as mut is in new_mut.csv, or else that name.
func (p *part) prefixLike(known *Samples) string {
	if p.prefix != "" {
		return strings.TrimSuffix(p.prefix, "_")
	}
	name, _, _ := strings.Cut(filepath.Base(p.Path), ".")
	if _, sheet, isBook := strings.Cut(filepath.Base(p.Path), "#"); isBook {
		name = sheet
	}
	if known == nil || slices.Contains(known.Prefixes, name) {
		return name
	}
	words := func(name string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	}
	within := slices.DeleteFunc(slices.Clone(known.Prefixes), func(prefix string) bool { return !strings.Contains(words(name), words(prefix)) })
	if len(within) == 1 {
		return within[0]
	}
	return name
}
