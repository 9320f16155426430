package petab

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/schedule"
	"github.com/simkern/simkern/solvers/text"
)

// setup is what a measurement's conditions say, with a cell for each of the problem's targets.
type setup struct {
	settlesFirst bool
	during       []string
	before       []string
}

func (m *Model) setupOf(cells sampleReader, row int) setup {
	s := setup{settlesFirst: cells.text(settledColumn, row) != ""}
	for _, t := range m.problem.targets {
		s.during, s.before = append(s.during, cells.text(t.name, row)), append(s.before, cells.text(beforePrefix+t.name, row))
	}
	return s
}

// key is the same however a number is spelt.
func (s setup) key() string {
	words := slices.Concat([]string{strconv.FormatBool(s.settlesFirst)}, s.during, s.before)
	for i, word := range words {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			words[i] = strconv.FormatFloat(number, 'g', -1, 64)
		}
	}
	return strings.Join(words, "\t")
}

// experiment is one run, which serves all the rows that have its setup.
type experiment struct {
	schedule schedule.Schedule
	times    []float64 // of its readings, which ascend
	// inputs gives the run's row of inputs from the problem's parameters.
	inputs *graph.Evaluator
}

// sample is how one row is simulated.
type sample struct {
	experiment int
	time       float64
	formulas   *formulas
	overrides  []setting
}

// planRows sorts the rows into experiments. What is read of a run decides where it ends and
// how much care it gets, and must not depend on the table's other rows. So a run is read at
// all of the problem's own times, and any other time has a run of its own.
func (s *simulator) planRows(samples *frame.Table) error {
	type identity struct {
		setup   string
		ownTime float64 // or -1
	}
	cells, known := newSampleReader(samples), map[identity]int{}
	for row := range samples.Len() {
		planned, err := s.readSample(cells, row)
		if err != nil {
			return rowError(samples, row, err)
		}
		given := s.setupOf(cells, row)
		id := identity{given.key(), -1}
		times := s.times[id.setup]
		if _, isMeasured := slices.BinarySearch(times, planned.time); !isMeasured {
			id.ownTime, times = planned.time, []float64{planned.time}
		}
		if _, ok := known[id]; !ok {
			e := &experiment{schedule: s.scheduleOf(given, times), times: times}
			if e.inputs, err = s.inputsOf(given); err != nil {
				return rowError(samples, row, err)
			}
			known[id], s.experiments = len(s.experiments), append(s.experiments, e)
		}
		planned.experiment = known[id]
		s.samples = append(s.samples, planned)
	}
	return nil
}

func rowError(samples *frame.Table, row int, err error) error {
	if samples.Where != nil {
		return fmt.Errorf("%s: %w", samples.Where(row), err)
	}
	return fmt.Errorf("sample %s: %w", samples.IDs[row], err)
}

func (m *Model) readSample(cells sampleReader, row int) (planned sample, err error) {
	id := cells.text(observableColumn, row)
	if planned.formulas = m.observables[id]; planned.formulas == nil {
		return planned, text.Unknown("observable", id, m.problem.observableIDs())
	}
	planned.time = math.Inf(1)
	if cells.text(steadyColumn, row) == "" {
		planned.time, err = strconv.ParseFloat(cells.text(timeColumn, row), 64)
	}
	if err != nil || planned.time < 0 {
		return planned, fmt.Errorf("the column %q needs a time from 0 on", timeColumn)
	}
	planned.overrides, err = m.overrides(planned.formulas, observableBank, cells.text(observableOverrides, row))
	return planned, err
}

func (m *Model) scheduleOf(given setup, times []float64) schedule.Schedule {
	s := schedule.Schedule{SettleFirst: given.settlesFirst}
	for i, t := range m.problem.targets {
		if state := slices.Index(m.restarted, t.name); given.settlesFirst && state >= 0 && given.during[i] != "" {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Restart, Target: int32(state)})
		}
	}
	for _, time := range times {
		if math.IsInf(time, 1) {
			s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Settle, Time: s.End})
		} else {
			s.End = time
		}
		s.Entries = append(s.Entries, schedule.Entry{Kind: schedule.Read, Time: s.End})
	}
	return s
}

// inputsOf works out the varied inputs under a setup's condition, and then under the one before it.
func (m *Model) inputsOf(given setup) (*graph.Evaluator, error) {
	g, p, declared := graph.New(), m.problem, m.equations.Inputs()
	var roots []graph.Node
	for _, cells := range [][]string{given.during, given.before} {
		set := map[string]graph.Node{}
		for i, cell := range cells {
			if cell == "" {
				continue
			}
			parsed, err := p.parseSetting(cell)
			if err != nil {
				return nil, fmt.Errorf("column %q: %w", p.targets[i].name, err)
			}
			set[p.targets[i].name] = g.Const(parsed.number)
			if parsed.parameter >= 0 {
				set[p.targets[i].name] = g.Var(0, parsed.parameter)
			}
		}
		// What the tables leave alone follows the document, where it may depend on what they set.
		var valueOf func(int) graph.Node
		valueOf = func(i int) graph.Node {
			input := declared[i]
			_, known := set[input.Name]
			parameter, isParameter := p.parameterIndex[input.Name]
			switch {
			case known:
			case isParameter:
				set[input.Name] = g.Var(0, parameter)
			case input.Formula != nil:
				set[input.Name] = input.Formula(g, valueOf)
			default:
				set[input.Name] = g.Const(input.Nominal)
			}
			return set[input.Name]
		}
		for _, i := range m.varied {
			roots = append(roots, valueOf(i))
		}
	}
	return g.Evaluator(roots...), nil
}
