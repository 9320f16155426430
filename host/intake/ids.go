package intake

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

const subjects = `patient|subject|participant|donor|individual|person|volunteer|animal|mouse|rat|infant|subj|pt`

var (
	idHeader = text.Pattern(`(?i)^(sample|` + subjects + `|case|record|mrn|accession|barcode|plant|name|row|index|serial|no|nr|#)s?\W*(_?(id|no|nr|number|name|code))?\W*$` +
		`|(^|[\W_])(id|barcode)$|(?-i:[a-z]I[Dd])$|^unnamed: \d+$`)
	subjectHeader = text.Pattern(`(?i)^#?((` + subjects + `)[\W_]*(id|no|nr|number|name|code|barcode)?|(case|plant|sample|pat)[\W_]*(id|no|nr|number)|usubjid|pid|mrn)\W*$`)
	// quantityHeader names what is measured or set, even if it goes up by 1 from row to row.
	quantityHeader = text.Pattern(`(?i)(^|[\W_])(time|sec(ond)?|min(ute)?|h|hr|hour|day|week|month|year|age|dose|conc\w*|temp\w*|ph|passage|cycle|generation|depth|distance|weight)s?($|[\W_])|[)\]]$`)
)

// findID returns the column of a table that names its rows, or nil.
func findID(t *table.Table, r *request) *table.Column {
	results := frame.NewIndex(r.results())
	free := func(column *table.Column) bool {
		_, isResult := results.Find(column.Name)
		number := strconv.Itoa(slices.Index(t.Columns, column) + 1)
		isKnownSubject := r.known != nil && subjectHeader().MatchString(column.Name)
		return !isResult && (!r.isFeature(column.Name) || isKnownSubject) && !slices.Contains(r.Outcomes, number)
	}
	if r.known != nil && r.known.IDColumn != "" {
		if column, ok := t.Find(r.known.IDColumn); ok {
			return column
		}
	}
	if column, ok := t.Find("id"); ok && free(column) {
		return column
	}
	first := t.Columns[0]
	if column, ok := t.Find("sample id"); ok && free(column) && subjectHeader().MatchString(first.Name) && areDistinct(column) {
		return column // a patient may have several samples
	}
	if free(first) && looksLikeIDs(first) {
		return first
	}
	for _, column := range t.Columns {
		if subjectHeader().MatchString(column.Name) && free(column) && looksLikeIDs(column) {
			return column
		}
	}
	return nil
}

func areDistinct(column *table.Column) bool {
	_, err := column.IDs()
	return err == nil
}

// looksLikeIDs judges a column by its header and its cells.
func looksLikeIDs(column *table.Column) bool {
	if !areDistinct(column) {
		return false
	}
	values, err := column.Values()
	if err != nil || values.Kind == table.Text || idHeader().MatchString(column.Name) {
		return true
	}
	return isCounter(values.Column) && values.Values[0] <= 1 && slices.IsSorted(values.Values)
}

// isCounter reports whether a column numbers the rows, in any order.
func isCounter(column frame.Column) bool {
	const leastRows = 10
	if column.Categorical() || len(column.Values) < leastRows || !areWhole(column.Values) || quantityHeader().MatchString(column.Name) {
		return false
	}
	span := slices.Max(column.Values) - slices.Min(column.Values)
	return span == float64(len(column.Values)-1) && len(column.Distinct()) == len(column.Values)
}

func areWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return value != math.Trunc(value) && !math.IsNaN(value) })
}

// IDColumn returns the column that a run would take for a table's ids, or nil.
func IDColumn(t *table.Table) *table.Column {
	if !t.Named || len(t.Columns) == 1 {
		return nil
	}
	return findID(t, &request{features: frame.NewIndex(nil)})
}

// rowNames gives each row an id of its own. Where the table's ids repeat, they name groups,
// and each row gets its count within its group, as in 7#2.
func (s *sheet) rowNames() (ids, groups []string, err error) {
	if s.observations != nil {
		return s.observations.IDs, s.observations.Groups, nil
	}
	column := s.id
	if column == nil && s.Named && namesSubjects(s.Columns[0]) && !slices.Contains(s.Columns[0].Cells, "") {
		column = s.Columns[0]
	}
	if column == nil {
		ids = make([]string, s.Len())
		for row := range ids {
			ids[row] = strconv.Itoa(row + 1)
		}
		return ids, nil, nil
	}
	labels, err := column.Labels()
	if err != nil || countDistinct(labels) == len(labels) {
		return labels, groupsOfCounted(labels), err
	}
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
		ids = append(ids, fmt.Sprintf("%s#%d", label, counts[label]))
	}
	return ids, labels, nil
}

// groupsOfCounted returns the groups of ids such as 7#2, or nil if they are not all so.
func groupsOfCounted(ids []string) (groups []string) {
	for _, id := range ids {
		at := strings.LastIndexByte(id, '#')
		if _, err := strconv.Atoi(id[at+1:]); at <= 0 || err != nil {
			return nil
		}
		groups = append(groups, id[:at])
	}
	const leastGroups = 3 // "mouse#1" to "mouse#30" are not one group
	if count := countDistinct(groups); count < leastGroups || count == len(ids) {
		return nil
	}
	return groups
}

func countDistinct(labels []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(labels))))
}
