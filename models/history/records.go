package history

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/schedule"
	"github.com/simkern/simkern/solvers/text"
)

// findDosed finds the state of each dose, and checks that the model has what the dose leaves to it.
func (b *binder) findDosed() error {
	states := b.model.States()
	for _, dosed := range b.Doses {
		if !slices.Contains(states, dosed.State) {
			return fmt.Errorf("records.doses: %w", text.Unknown("state", dosed.State, states))
		}
	}
	b.plan.Dosed = slices.Clone(b.Doses)
	b.targets = slices.Repeat([]int{-1}, len(b.Compartments))
	for i, record := range b.Records {
		if !record.Doses {
			continue
		}
		if b.targets[record.Compartment] < 0 {
			state, err := stateOf(b.Compartments[record.Compartment], states)
			if err != nil {
				return b.Errorf(i, "CMT", "%w", err)
			}
			b.targets[record.Compartment] = b.target(state)
		}
		dose, dosed := record.Dose, &b.plan.Dosed[b.targets[record.Compartment]]
		if dose.Rate == schedule.FromModel && dosed.Rate == nil {
			return b.Errorf(i, "RATE", "-1 leaves the rate to the model; give it in the study, as records: { doses: { %s: { rate: ... } } }", dosed.State)
		}
		if dose.Duration == schedule.FromModel && dosed.Duration == nil {
			return b.Errorf(i, "RATE", "-2 leaves the duration to the model; give it in the study, as records: { doses: { %s: { duration: ... } } }", dosed.State)
		}
		dosed.Infused = dosed.Infused || dose.Rate != 0 || dose.Duration != 0
	}
	return nil
}

func (b *binder) target(state string) int {
	at := slices.IndexFunc(b.plan.Dosed, func(dosed models.Dosed) bool { return dosed.State == state })
	if at < 0 {
		at = len(b.plan.Dosed)
		b.plan.Dosed = append(b.plan.Dosed, models.Dosed{State: state})
	}
	return at
}

// stateOf reads a compartment: a state's name, its number from 1, or nothing for the first.
func stateOf(compartment string, states []string) (string, error) {
	if len(states) == 0 {
		return "", errors.New("the model has no state to give the dose to")
	}
	if compartment == "" {
		return states[0], nil
	}
	number, err := strconv.ParseFloat(compartment, 64)
	if err != nil {
		if at, ok := frame.NewIndex(states).Find(compartment); ok {
			return states[at], nil
		}
		return "", text.Unknown("compartment", compartment, states)
	}
	if number != math.Trunc(number) || number < 1 || number > float64(len(states)) {
		const shown = 10
		return "", fmt.Errorf("unknown compartment %s; the model has %s, counted from 1: %s",
			compartment, text.Count(len(states), "state"), strings.Join(states[:min(shown, len(states))], ", "))
	}
	return states[int(number)-1], nil
}

// readByDoses finds the covariates that only the doses' formulas read. Their mistakes are
// left for the model to report.
func (b *binder) readByDoses() []models.Input {
	names := &covariateFinder{graph: graph.New(), history: b.History, own: b.model.Names()}
	for _, dosed := range b.Doses {
		for _, formula := range []*models.Quantity{dosed.Lag, dosed.Bioavailability, dosed.Rate, dosed.Duration} {
			if formula != nil {
				_, _ = formula.Lower(names)
			}
		}
	}
	return names.found
}

// covariateFinder is a scope that notes the covariates that a formula reads.
type covariateFinder struct {
	graph   *graph.Graph
	history *frame.History
	own     []string // the model's names
	found   []models.Input
}

var _ models.ColumnScope = (*covariateFinder)(nil)

func (f *covariateFinder) Graph() *graph.Graph { return f.graph }
func (f *covariateFinder) Names() []string     { return f.own }

func (f *covariateFinder) Lookup(name string) (graph.Node, bool) {
	return graph.One, slices.Contains(f.own, name)
}

func (f *covariateFinder) Column(name, level string, absent func() error) (graph.Node, error) {
	if !IsCovariate(f.history, name) {
		return 0, absent()
	}
	f.found = append(f.found, models.ColumnInput(name, level))
	return graph.One, nil
}

// addRecords writes a subject's records as entries. Unless the model's own span is needed,
// the run ends with the last observation.
func (b *binder) addRecords(s *schedule.Schedule, subject frame.Subject) error {
	end, hasSpan := subject.End, s.End > s.Start && !b.OnlyReadings
	for !hasSpan && end > subject.First+1 && !b.Records[end-1].Observes {
		end--
	}
	s.Start = b.Records[subject.First].Time
	if last := b.Records[end-1].Time; !hasSpan || last > s.End {
		s.End = last
	}
	s.Entries = make([]schedule.Entry, 0, end-subject.First+len(b.sources))
	for i := subject.First; i < end; i++ {
		record := &b.Records[i]
		if err := b.addCovariates(s, i, i == subject.First); err != nil {
			return err
		}
		if record.Resets {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Reset, Time: record.Time})
		}
		if record.Doses {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Give, Time: record.Time, Target: int32(b.targets[record.Compartment]), Dose: &record.Dose})
		}
		if record.Observes {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Read, Time: record.Time})
		}
	}
	return nil
}

// addCovariates sets those that differ from the record before.
func (b *binder) addCovariates(s *schedule.Schedule, record int, isFirst bool) error {
	time := b.Records[record].Time
	if !isFirst && (!b.CarryForward || b.Records[record].Resets) {
		time = b.Records[record-1].Time
	}
	for target, from := range b.sources {
		if from.covariate == nil {
			continue
		}
		value := from.covariate[record]
		if math.IsNaN(value) {
			return b.Errorf(record, from.column, "the value is missing, and the model needs it")
		}
		if isFirst || value != from.covariate[record-1] {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Set, Time: time, Target: int32(target), Value: value})
		}
	}
	return nil
}

// numberReadings gives each row the number of its subject's observations before it.
func (b *binder) numberReadings() []int {
	before := make([]int, len(b.Records))
	for _, subject := range b.Subjects {
		count := 0
		for record := subject.First; record < subject.End; record++ {
			before[record] = count
			if b.Records[record].Observes {
				count++
			}
		}
	}
	readings := make([]int, len(b.Record))
	for row, record := range b.Record {
		readings[row] = before[record]
	}
	return readings
}
