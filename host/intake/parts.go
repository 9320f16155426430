package intake

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/simkern/simkern/host/intake/records"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// part is one of the user's tables, with a row for each of its samples.
type part struct {
	*table.Table
	prefix string // as the user gave it
	id     *table.Column
	// listsMutations is set if the table was a list, from which a sample with none is absent.
	listsMutations bool
	// namesSequenced is set if that list says which samples were sequenced, so that nothing is known of the others.
	namesSequenced bool
	// shaped is set once it is sure which way the table lies.
	shaped bool
	// observations is nil unless the table was event records.
	observations *records.Observations
}

var prefixed = text.Pattern(`^([\pL\d_.-]+)=(.+)$`)

// splitPrefix parts "mut=mutations.csv", unless a file has that very name.
func splitPrefix(argument string) (prefix, path string) {
	found := prefixed().FindStringSubmatch(argument)
	if _, err := os.Stat(argument); found == nil || err == nil {
		return "", argument
	}
	return found[1], found[2]
}

// openParts reads each table, gives it a row for each sample, and finds its ids.
func openParts(r *request) ([]*part, error) {
	var parts []*part
	for _, argument := range r.Tables {
		prefix, path := splitPrefix(argument)
		read, err := r.Format.ReadUnchecked(path)
		if err != nil {
			return nil, WithEncodingHint(err)
		}
		p := &part{Table: read, prefix: prefix}
		if err := p.spreadIfMIDAS(r); err != nil {
			return nil, err
		}
		if err := p.readRecords(r); err != nil {
			return nil, err
		}
		if err := p.spreadIfLong(r); err != nil {
			return nil, err
		}
		if !p.shaped && p.namesRows(r) {
			p.turn()
		}
		parts = append(parts, p)
	}
	turnToMatch(parts, r)
	for _, p := range parts {
		for _, note := range p.Notes {
			r.note(note)
		}
		if err := p.Check(); err != nil {
			return nil, err
		}
		if p.Len() == 0 {
			return nil, fmt.Errorf("%s lists genes, but has no column for any sample", p.Path)
		}
	}
	return parts, findIDs(parts, r)
}

// findIDs gives each table its ids. Of several tables, only some need the column that was chosen.
func findIDs(parts []*part, r *request) error {
	var absent error
	chosen := false
	for _, p := range parts {
		if p.id != nil {
			continue
		}
		if r.ID != "" {
			p.id, absent = chosenColumn(p.Table, r.ID)
			chosen = chosen || p.id != nil
		}
		if p.id == nil {
			p.id = findID(p.Table, r)
		}
	}
	if chosen {
		return nil
	}
	return absent
}

// aboutGenes are the columns of a matrix that describe its rows, and are no samples.
var aboutGenes = []string{"Hugo_Symbol", "Entrez_Gene_Id", "Description", "Cytoband", "Locus ID", "Gene ID", "NAME"}

func (p *part) turn() {
	var annotations []*table.Column
	for _, name := range aboutGenes {
		if column, ok := p.Find(name); ok {
			annotations = append(annotations, column)
		}
	}
	p.Table, p.shaped = p.Turned(annotations...), true
	p.id = p.Columns[0]
	p.Notes = append(p.Notes, p.Path+" has its samples in its columns, and was turned")
}

// namesRows reports whether the names that are looked for stand in the first column, and not in the header.
func (p *part) namesRows(r *request) bool {
	if !p.Named || len(p.Columns) < 2 {
		return false
	}
	results := frame.NewIndex(r.results())
	isResult := func(name string) bool { return name != "" && len(results.Matches(name)) > 0 }
	header, side := p.Names(), p.Columns[0].Cells
	switch {
	case slices.ContainsFunc(header[1:], isResult) || slices.ContainsFunc(header[1:], r.isFeature):
		return false
	case !isResult(header[0]) && slices.ContainsFunc(side, isResult):
		return true
	}
	// A screen of knock-outs has the model's names as its ids, but no header of numbered samples.
	plainlyGenes := frame.SameName(header[0], "Hugo_Symbol")
	return plainlyGenes || !r.isFeature(header[0]) && slices.ContainsFunc(side, r.isFeature) && (r.known != nil || areNumbered(header[1:]))
}

// areNumbered reports whether names differ only in their digits, as S1, S2 and S3 do.
func areNumbered(names []string) bool {
	return len(names) > 2 && !slices.ContainsFunc(names, func(name string) bool { return withoutDigits(name) != withoutDigits(names[0]) })
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}

// turnToMatch turns each table whose header, and not its ids, has the samples of the others.
// The table with the outcome says who those are.
func turnToMatch(parts []*part, r *request) {
	if len(parts) == 1 {
		return
	}
	samples := map[string]bool{}
	settle := func(p *part) {
		p.shaped = true
		for _, column := range keyColumns(p) {
			for _, cell := range column.Cells {
				samples[cell] = cell != ""
			}
		}
	}
	isSample := func(cell string) bool { return samples[cell] }
	settle(parts[max(0, slices.IndexFunc(parts, func(p *part) bool { return p.hasAny(r.results()) }))])
	for range parts { // one table may lead to another, as patients do to their samples
		for _, p := range parts {
			down := 0
			for _, column := range keyColumns(p) {
				down = max(down, countFunc(column.Cells, isSample))
			}
			if !p.shaped && p.Named && countFunc(p.Names()[1:], isSample) > down {
				p.turn()
			}
			if p.shaped || down > 0 {
				settle(p)
			}
		}
	}
}

func countFunc(cells []string, test func(string) bool) (count int) {
	for _, cell := range cells {
		if test(cell) {
			count++
		}
	}
	return count
}

func (p *part) hasAny(names []string) bool { return p.firstOf(names...) != nil }

func (p *part) firstOf(names ...string) *table.Column {
	for _, name := range names {
		if column, ok := p.Find(name); ok {
			return column
		}
	}
	return nil
}

// keyColumns are those by which another table might be joined: the ids first.
func keyColumns(p *part) (keys []*table.Column) {
	if p.id != nil {
		keys = append(keys, p.id)
	}
	for i, column := range p.Columns {
		if column != p.id && (i == 0 && p.id == nil || idHeader().MatchString(column.Name) || subjectHeader().MatchString(column.Name)) {
			keys = append(keys, column)
		}
	}
	return keys
}
