package intake

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/text"
)

// A table often holds the result in several forms: measured again, by another assay, or cut into classes.
// None of them is known for a new subject. This file finds them by their names and their values together.

// otherResults judges columns against one outcome.
type otherResults struct {
	outcome frame.Column
	name    resultName
	columns int // that are judged, among which one might match by chance
	classes bool
}

func newOtherResults(outcome frame.Column, columns int) otherResults {
	return otherResults{outcome, parseResultName(outcome.Name), columns, hasFewValues(outcome)}
}

// otherResultsOf has a judge for each outcome, and for each quantity that was cut to make one, as that may have its repeats too.
func (s *Samples) otherResultsOf(labels *Labels) (judges []otherResults) {
	for _, outcome := range labels.Outcomes {
		own := newOtherResults(outcome.Column, len(s.Features))
		judges = append(judges, own)
		if !own.classes {
			continue
		}
		isCut := func(column frame.Column) bool {
			return !hasFewValues(column) && isCutFrom(own.outcome, column, own.columns)
		}
		if at := slices.IndexFunc(s.Table.Columns, isCut); at >= 0 && !slices.Contains(s.Read, s.Table.Columns[at].Name) {
			judges = append(judges, newOtherResults(s.Table.Columns[at], own.columns))
		}
	}
	return judges
}

// reason returns "" for a column that does not restate the outcome.
func (o otherResults) reason(column frame.Column) string {
	name := parseResultName(column.Name)
	if name.isEarlier(o.name) {
		return ""
	}
	if least, alike := name.kinship(o.name); alike && association(column, o.outcome) > least {
		return "another measurement of the outcome"
	}
	switch few := hasFewValues(column); {
	case few && !o.classes && isCutFrom(column, o.outcome, o.columns):
		return "the outcome cut into classes"
	case !few && o.classes && isCutFrom(o.outcome, column, o.columns):
		return "the quantity from which the outcome's classes were cut"
	}
	return ""
}

// resultName is what a header says of a measurement.
type resultName struct {
	core     []string // its words, but for those that only say how or when
	isResult bool     // whether a word is that of a result
	baseline bool
	hours    float64 // at which it was taken, or NaN
}

var (
	nameWord   = text.Pattern(`[A-Za-z]+\d*|\d+(\.\d+)?|\pL+`)
	wordBorder = text.Pattern(`([a-z]{2})([A-Z])`)
	nameTime   = text.Pattern(`(?:^| )(?:(t|h|hours?|d|days?|w|wk|weeks?|m|months?|v|visit) ?([\d.]+)|([\d.]+) ?(h|hrs?|hours?|d|days?|w|wk|weeks?|mo?|months?))(?: |$)`)

	resultWords = setOf(strings.Fields("outcome result response responder responded label target endpoint ic ec gi ld auc aac emax einf viability sensitivity sensitive resistant"))
	earlyWords  = setOf(strings.Fields("baseline base bl basal pre before initial init start starting prior previous prev past birth screening predicted expected"))
	formWords   = setOf(strings.Fields("rep replicate repeat repeated retest duplicate second other again run plate batch lab assay measured observed obs raw norm normalized normalised " +
		"scaled adjusted adj corrected log ln sqrt pct percent rank class cat category bin binary mean avg average median max min final end post after value " +
		"hr hrs hour hours day days wk week weeks mo month months visit at in of"))
	hoursIn = map[byte]float64{'t': 1, 'v': 1, 'h': 1, 'd': 24, 'w': 24 * 7, 'm': 24 * 30}
)

func parseResultName(header string) resultName {
	stem, unit := frame.SplitUnit(header)
	if formWords[strings.TrimRight(frame.Fold(stem), "0123456789")] { // as in log(dose)
		stem, unit = unit, ""
	}
	words := nameWord().FindAllString(frame.Fold(wordBorder().ReplaceAllString(stem, "$1 $2")), -1)
	name := resultName{hours: math.NaN()}
	for _, word := range words {
		letters := strings.TrimRight(word, "0123456789.")
		name.isResult = name.isResult || resultWords[letters]
		name.baseline = name.baseline || earlyWords[letters] || word[len(letters):] == "0"
		if (len(letters) > 1 || len(letters) == 1 && len(name.core) == 0) && !formWords[letters] && !earlyWords[letters] {
			name.core = append(name.core, letters)
		}
	}
	name.baseline = name.baseline || earlyWords[frame.Fold(unit)]
	if found := nameTime().FindStringSubmatch(strings.Join(append(words, frame.Fold(unit)), " ")); found != nil {
		count, _ := strconv.ParseFloat(found[2]+found[3], 64)
		name.hours = count * hoursIn[(found[1] + found[4])[0]]
	}
	return name
}

// isEarlier reports whether a measurement was known before the outcome, which makes it a fair feature.
func (n resultName) isEarlier(outcome resultName) bool {
	return n.baseline || n.hours == 0 || n.hours < outcome.hours
}

// kinship says whether two names are of one measurement, if their columns' association is above least.
func (n resultName) kinship(outcome resultName) (least float64, alike bool) {
	within := func(a, b []string) bool {
		return len(a) > 0 && !slices.ContainsFunc(a, func(word string) bool { return !slices.Contains(b, word) })
	}
	has, isIn := within(outcome.core, n.core), within(n.core, outcome.core)
	switch {
	case n.isResult && outcome.isResult:
		return 0.5, true
	case has && isIn && len(n.core[0]) > 1:
		return 0.6, true
	}
	return 0.8, has || n.isResult
}

// association is the rank correlation of two columns, or the correlation ratio if one holds categories.
// It is 0 where the rows are too few to tell it from chance.
func association(a, b frame.Column) (most float64) {
	const leastRows = 8
	if b.Categorical() && !a.Categorical() {
		a, b = b, a
	}
	x, y := paired(a.Values, b.Values)
	if len(x) < leastRows {
		return 0
	}
	x, y = ranks(x), ranks(y)
	if !a.Categorical() {
		return math.Abs(portable.Correlation(x, y))
	}
	if !b.Categorical() {
		return correlationRatio(x, y)
	}
	for class := range int(slices.Max(y)) + 1 {
		isClass := make([]float64, len(y))
		for i, value := range y {
			if int(value) == class {
				isClass[i] = 1
			}
		}
		most = max(most, correlationRatio(x, isClass))
	}
	return most
}

// ranks numbers the distinct values from 0.
func ranks(values []float64) []float64 { return frame.Column{Values: values}.AsCategories().Values }

// correlationRatio is the root of the share of the values' variance that lies between levels, beyond chance.
func correlationRatio(levels, values []float64) float64 {
	count, centred := int(slices.Max(levels))+1, portable.Centred(values)
	sums, rows, between := make([]float64, count), make([]float64, count), 0.0
	for i, level := range levels {
		sums[int(level)] += centred[i]
		rows[int(level)]++
	}
	for level, sum := range sums {
		between += sum * sum / rows[level]
	}
	left := (1 - between/portable.Dot(centred, centred)) * float64(len(values)-1) / float64(len(values)-count)
	return math.Sqrt(max(1-left, 0))
}

func hasFewValues(column frame.Column) bool {
	const few = 10
	var seen []float64
	for _, value := range column.Values {
		if !math.IsNaN(value) && !slices.Contains(seen, value) {
			if seen = append(seen, value); len(seen) > few {
				return false
			}
		}
	}
	return true
}

// isCutFrom reports whether classes are ranges of a quantity that adjoin. A treatment whose effect
// is strong enough to part the values leaves a gap between them, and so stays a feature.
func isCutFrom(classes, quantity frame.Column, tried int) bool {
	const leastRows, mostChance = 20, 1e-4
	type extent struct{ class, low, high, rows float64 }
	var extents []extent
	labels, values := paired(classes.Values, quantity.Values)
	isLadder := areWhole(values) && slices.IsSorted(values) // as of doses, along which a response may well switch once
	if len(values) < leastRows || quantity.Categorical() || isLadder {
		return false
	}
	chance := float64(tried) // that some column parts the classes by luck
	for i, value := range values {
		at := slices.IndexFunc(extents, func(e extent) bool { return e.class == labels[i] })
		if at < 0 {
			at, extents = len(extents), append(extents, extent{labels[i], value, value, 0})
			chance *= float64(len(extents))
		}
		e := &extents[at]
		e.low, e.high, e.rows = min(e.low, value), max(e.high, value), e.rows+1
		chance *= e.rows / float64(i+1)
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.low, b.low) })
	widest := max(8/float64(len(values)), 0.15) * math.Sqrt(portable.Variance(values))
	adjoin := false
	for i := 1; i < len(extents); i++ {
		gap := extents[i].low - extents[i-1].high
		if gap < 0 {
			return false
		}
		adjoin = adjoin || gap <= widest
	}
	return adjoin && chance < mostChance
}
