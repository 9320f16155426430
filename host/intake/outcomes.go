package intake

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/text"
)

// ReadOutcomes reads one column as outcomes, for a command that has no study. The task may be empty.
func ReadOutcomes(given *table.Column, task learn.TaskName) (learn.Outcomes, error) {
	study := Study{Learning: scripting.Learning{Task: string(task)}}
	outcome, _, err := readOutcome(given, study)
	if err != nil {
		return learn.Outcomes{}, err
	}
	all, err := (&Labels{Outcomes: []Outcome{outcome}}).ForLearning(study.Learning)
	if err != nil {
		return learn.Outcomes{}, err
	}
	return all[0], nil
}

// readLabels returns nil if the sheet has no outcome.
func (s *sheet) readLabels(event string, study Study) (labels *Labels, merged []Merged, err error) {
	if s.outcomes == nil {
		if column, ok := s.Find(event); ok {
			s.take(column)
		}
		return nil, nil, nil
	}
	labels = &Labels{}
	for _, given := range s.outcomes {
		outcome, spellings, err := readOutcome(given, study)
		if err != nil {
			return nil, nil, err
		}
		labels.Outcomes, merged = append(labels.Outcomes, outcome), append(merged, spellings...)
	}
	if _, isColumn := s.Find(event); event != "" && (isColumn || labels.Outcomes[0].Limits == nil) {
		seen, err := s.chosen(event)
		if err != nil {
			return nil, nil, fmt.Errorf("event: %w", err)
		}
		if err := labels.Outcomes[0].addEvents(s.outcomes[0], s.take(seen), study); err != nil {
			return nil, nil, err
		}
	} else if event != "" { // the times are written as ">36"
		labels.Outcomes[0].Event = event
	}
	_, err = labels.ForLearning(study.Learning)
	return labels, merged, err
}

func readOutcome(given *table.Column, study Study) (Outcome, []Merged, error) {
	given = withoutPlaceholders(given, study)
	classify := study.Learning.Task == string(learn.Classify)
	if bounded, ok := readLimits(given); ok && !classify {
		return bounded, nil, nil
	}
	values, err := given.Values()
	if err == nil && values.Kind == table.YesNo || err != nil && classify {
		values, err = given.Categories()
	}
	return Outcome{Column: values.Column, Percent: values.Percent}, mergedIn(values), err
}

var limitSign = text.Pattern(`^(?:(<=?|≤)|>=?|≥)\s*`)

// readLimits reads numbers of which some, but not all, are bounds: "<5" and ">=5" alone are classes.
func readLimits(given *table.Column) (Outcome, bool) {
	bare, limits := *given, make([]learn.Limit, len(given.Cells))
	bare.Cells = slices.Clone(given.Cells)
	bounds := 0
	for row, cell := range given.Cells {
		sign := limitSign().FindStringSubmatch(cell)
		if sign == nil || cell == "<NA>" {
			continue
		}
		bare.Cells[row], limits[row] = cell[len(sign[0]):], learn.Above
		if sign[1] != "" {
			limits[row] = learn.Below
		}
		bounds++
	}
	if bounds == 0 {
		return Outcome{}, false
	}
	values, err := bare.AsNumbers()
	return Outcome{Column: values.Column, Limits: limits, Percent: values.Percent}, err == nil && bounds < values.Filled()
}

// placeholders say that an outcome is not known. "ND" and "-" are not among them, as they can be results.
var placeholders = []string{"pending", "tbd", "unknown", "not known", "missing", "not available"}

// withoutPlaceholders blanks the cells that stand for an outcome to come, unless they are named as classes.
func withoutPlaceholders(given *table.Column, study Study) *table.Column {
	blanked, count, example := *given, 0, ""
	blanked.Cells = slices.Clone(given.Cells)
	for row, cell := range given.Cells {
		if slices.Contains(placeholders, frame.Fold(cell)) && frame.Level(study.Learning.Classes, cell) < 0 {
			blanked.Cells[row], example = "", cell
			count++
		}
	}
	if count > 0 {
		study.note(fmt.Sprintf("words such as %q mark %s as having no outcome; if one is a class, list it in the study's `classes`",
			example, text.Count(count, "row")))
	}
	return &blanked
}

var eventWords = map[string]byte{
	"dead": 1, "deceased": 1, "died": 1, "death": 1, "event": 1, "relapse": 1, "relapsed": 1, "recurred": 1, "progressed": 1, "observed": 1,
	"alive": 0, "living": 0, "censored": 0, "no event": 0, "disease free": 0, "diseasefree": 0,
}

var (
	// censoredHeader says that 1 is a time with no event, as CDISC's CNSR does.
	censoredHeader = text.Pattern(`(?i)^(is|right|os|pfs)?[ _.-]?(censored|cnsr)\??$`)
	// censoringHeader, such as "cens", is used both ways.
	censoringHeader = text.Pattern(`(?i)(^|[^a-z])cens|censor`)
)

// addEvents makes a lower bound of each time at which the event had not yet been seen.
func (o *Outcome) addEvents(times, events *table.Column, study Study) error {
	if times == events {
		return errors.New("the event and the outcome are one column; the outcome should be the time")
	}
	if o.Column.Categorical() {
		_, err := times.Numbers()
		return cmp.Or(err, fmt.Errorf("with an event, the outcome %q must be a time", times.Name))
	}
	states, err := withoutPlaceholders(events, study).Categories()
	if err != nil {
		return err
	}
	marksCensored := censoredHeader().MatchString(events.Name)
	isAmbiguous := !marksCensored && censoringHeader().MatchString(events.Name)
	if o.Limits == nil {
		o.Limits = make([]learn.Limit, len(events.Cells))
	}
	o.Event = events.Name
	for row, time := range o.Column.Values {
		state := states.Text(row)
		code, _, _ := strings.Cut(state, ":") // cBioPortal writes 1:DECEASED
		seen, known := table.Bit(code)
		switch {
		case !known:
			seen, known = eventWords[frame.Fold(state)]
		case code != state: // a word beside the code settles its meaning
		case isAmbiguous:
			return fmt.Errorf(`in a column named %q, some tools write 1 for an event and others for none; name it "event" or "censored", for what its 1 means`, events.Name)
		case marksCensored:
			seen = 1 - seen
		}
		switch {
		case state == "":
			o.Column.Values[row] = math.NaN()
		case !known:
			return events.Errorf(row, "%q does not say whether the event was seen; write 1 if it was, and 0 if it was not", events.Cells[row])
		case time < 0:
			return times.Errorf(row, "a time cannot be negative")
		case seen == 0:
			o.Limits[row] = learn.Above
		}
	}
	return nil
}
