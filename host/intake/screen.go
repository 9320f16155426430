package intake

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/text"
)

// Some columns would give a score that no new subject could get. They are no features,
// unless the study lists them or the model reads them.

const (
	isLate         = "blank in just the rows that have no outcome"
	isSecondResult = "a second result"
)

// leaveOutResults drops the features that were filled in together with the outcome. That
// shows only while some outcomes are unknown, so it is settled when the table is read.
func (s *Samples) leaveOutResults(labels *Labels, shapes *shapes, r *request) {
	outcomes := labels.Outcomes[0].Column
	sameRows := func(a, b float64) bool { return math.IsNaN(a) == math.IsNaN(b) }
	someUnknown, isFeature := outcomes.Filled() < s.Len(), setOf(s.Features)
	for _, column := range s.Table.Columns {
		if !isFeature[column.Name] {
			continue
		}
		_, asked := shapes.of(column.Name)
		asked = asked || r.isFeature(column.Name)
		switch late := someUnknown && slices.EqualFunc(column.Values, outcomes.Values, sameRows); {
		case asked && late:
			r.note(fmt.Sprintf("the feature %q is %s; if it is a result too, it flatters the scores: %s", column.Name, isLate, howToIgnore(column.Name)))
		case late && !slices.Contains(s.Mutations, column.Name):
			s.leaveOut(LeftOut{column.Name, isLate})
		case !asked && frame.SameName(column.Name, "outcome"):
			s.leaveOut(LeftOut{column.Name, isSecondResult})
		}
	}
}

// screen returns the features that remain for these labels, and all that were left out.
func (s *Samples) screen(labels *Labels, shapes *shapes) (kept []string, leftOut []LeftOut) {
	leftOut = slices.Clone(s.LeftOut)
	isFeature, isRead, results := setOf(s.Features), setOf(s.Read), labels.Names()
	for _, outcome := range labels.Outcomes {
		results = append(results, outcome.Event)
	}
	others := s.otherResultsOf(labels)
	isResult, replicates := frame.NewIndex(results), s.replicatesOf(labels)
	for _, column := range s.Table.Columns {
		if !isFeature[column.Name] {
			continue
		}
		_, asked := shapes.of(column.Name)
		reason := ""
		switch {
		case len(isResult.Matches(column.Name)) > 0:
			continue
		case asked || isRead[column.Name]:
		case column.Name == s.Grouping.By:
			reason = "names the groups"
		case s.Drawn || s.Revision == 0:
		case replicates[column.Name]:
			reason = "replicates of the outcome"
		default:
			reason = whyNoFeature(column, labels, others)
		}
		if reason == "" {
			kept = append(kept, column.Name)
		} else {
			leftOut = append(leftOut, LeftOut{column.Name, reason})
		}
	}
	return kept, leftOut
}

// whyNoFeature returns "" for a column that can be trusted.
func whyNoFeature(column frame.Column, labels *Labels, others []otherResults) string {
	switch {
	case isRecordNumber(column):
		return "a record number"
	case isCounter(column):
		return "a counter"
	case isOrderingDate(column):
		return "a date that only orders the rows"
	}
	for _, outcome := range labels.Outcomes {
		if reason := followUp(column, outcome); reason != "" {
			return reason
		}
		if isSpreadOf(column.Name, outcome.Column.Name) {
			return "the spread of the outcome"
		}
		if isNearCopy(column, outcome.Column) {
			return "a near copy of the outcome"
		}
	}
	for _, result := range others {
		if reason := result.reason(column); reason != "" {
			return reason
		}
	}
	return ""
}

var (
	spreadSuffix = text.Pattern(`(?i)[\W_](sd|std|stdev|sem|se|cv|var|err|error)$`)
	meanSuffix   = text.Pattern(`(?i)[\W_](avg|average|mean|median)$`)
)

// isSpreadOf knows GR_STD beside GR_AVG, and growth_sd beside growth.
func isSpreadOf(name, outcome string) bool {
	stem := spreadSuffix().ReplaceAllString(name, "")
	return stem != name && frame.SameName(stem, meanSuffix().ReplaceAllString(outcome, ""))
}

func isRecordNumber(column frame.Column) bool {
	const leastRows = 5
	return areWhole(column.Values) && column.Filled() >= leastRows && idHeader().MatchString(column.Name) &&
		10*len(column.Distinct()) >= 9*column.Filled()
}

const endpoints = `(os|dfs|pfs|dss|rfs|efs|(overall[\W_]*)?survival|follow[\W_]*up)[\W_]*`

var (
	eventHeader = text.Pattern(`(?i)^(event|died|dead|death\d*|deceased|cens(or(ed)?)?|vital[\W_]*status|` + endpoints + `(status|event))$`)
	timeHeader  = text.Pattern(`(?i)^((` + endpoints + `)?(time|days|weeks|months|years)|` + endpoints + `|futime|days[\W_]*to[\W_]*(death|event|last.*))$`)
)

// followUp spots the other half of a time to an event. Neither is known before the outcome is.
func followUp(column frame.Column, outcome Outcome) string {
	stem := func(name string) string {
		stem, _ := frame.SplitUnit(name)
		return stem
	}
	isTime := outcome.Event != "" || timeHeader().MatchString(stem(outcome.Column.Name))
	if !isTime && !eventHeader().MatchString(outcome.Column.Name) {
		return ""
	}
	isEvent := (eventHeader().MatchString(column.Name) || isTime && frame.SameName(column.Name, "status")) && len(column.Distinct()) == 2
	isEndpoint := timeHeader().MatchString(stem(column.Name)) && (!isTime || !bareTime().MatchString(stem(column.Name)))
	switch {
	case isEvent && isTime && outcome.Event == "":
		return "says whether an event was seen; see --event"
	case isEvent || isEndpoint:
		return "known only at the end of the follow-up"
	}
	return ""
}

var bareTime = text.Pattern(`(?i)^(time|days|weeks|months|years)$`)

// isNearCopy reports whether a column gives the outcome away all alone: it correlates above
// 0.97, or has the very same order, as its logarithm does. Of categories, only two have a correlation.
func isNearCopy(column, outcome frame.Column) bool {
	const leastRows, leastCorrelation = 12, 0.97
	x, y := paired(column.Values, outcome.Values)
	if len(x) < leastRows || 2*len(x) < outcome.Filled() {
		return false
	}
	if len(column.Levels) > 2 || len(outcome.Levels) > 2 {
		return column.Categorical() && sameText(column, outcome, int((1-leastCorrelation)*float64(len(x))))
	}
	correlation := math.Abs(portable.Correlation(x, y))
	if isRare(y, leastRows/4) { // among many columns, one would match a class of two rows by chance
		return false
	}
	return correlation > leastCorrelation || correlation > 0.5 && sameOrder(x, y)
}

func paired(a, b []float64) (x, y []float64) {
	x, y = make([]float64, 0, len(a)), make([]float64, 0, len(a))
	for row := range a {
		if !math.IsNaN(a[row]) && !math.IsNaN(b[row]) {
			x, y = append(x, a[row]), append(y, b[row])
		}
	}
	return x, y
}

// sameText reports whether two columns differ in at most so many of the rows that both have.
func sameText(a, b frame.Column, allowed int) bool {
	for row := 0; row < len(a.Values) && allowed >= 0; row++ {
		if x, y := a.Text(row), b.Text(row); x != "" && y != "" && frame.Fold(x) != frame.Fold(y) {
			allowed--
		}
	}
	return allowed >= 0
}

// isRare reports whether all but a few values are the same.
func isRare(values []float64, few int) bool {
	for _, common := range values[:few] {
		others := 0
		for _, value := range values {
			if value != common {
				others++
			}
		}
		if others < few {
			return true
		}
	}
	return false
}

// sameOrder reports whether y is a function of x that only rises or only falls, over many
// values. A designed series, such as of doses, has few values or is in order, and stays.
func sameOrder(x, y []float64) bool {
	const leastValues = 20
	if slices.IsSorted(x) {
		return false
	}
	stat.SortWeighted(x, y)
	rises, falls := 0, 0
	for i := 1; i < len(x); i++ {
		switch {
		case x[i] == x[i-1] != (y[i] == y[i-1]):
			return false
		case y[i] > y[i-1]:
			rises++
		case y[i] < y[i-1]:
			falls++
		}
	}
	return min(rises, falls) == 0 && max(rises, falls) >= leastValues
}

// replicatesOf finds the numbered sets of columns, such as GR_1 to GR_8, of which an outcome is the mean.
func (s *Samples) replicatesOf(labels *Labels) map[string]bool {
	sets := map[string][]frame.Column{}
	for _, column := range s.Table.Columns {
		if stem := withoutDigits(column.Name); stem != column.Name && !column.Categorical() {
			sets[stem] = append(sets[stem], column)
		}
	}
	replicates := map[string]bool{}
	for _, set := range sets {
		isMean := func(outcome Outcome) bool {
			return !outcome.Column.Categorical() && isMeanOf(set, outcome.Column.Values)
		}
		if len(set) < 2 || !slices.ContainsFunc(labels.Outcomes, isMean) {
			continue
		}
		for _, column := range set {
			replicates[column.Name] = true
		}
	}
	return replicates
}

// isMeanOf allows for rounding, and for an outlier that was left out of a few means.
func isMeanOf(set []frame.Column, outcomes []float64) bool {
	means, counts := make([]float64, len(outcomes)), make([]float64, len(outcomes))
	for _, column := range set {
		for row, value := range column.Values {
			if !math.IsNaN(value) {
				means[row] += value
				counts[row]++
			}
		}
	}
	floats.Div(means, counts)
	x, y := paired(means, outcomes)
	const leastRows = 5
	if len(x) < leastRows {
		return false
	}
	tolerance, agree := 0.05*stat.StdDev(y, nil), 0
	for i := range x {
		if math.Abs(x[i]-y[i]) < tolerance {
			agree++
		}
	}
	return 5*agree >= 4*len(x)
}
