package equations

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/text"
)

// States names the states, in the model's order.
func (m *Model) States() []string { return m.system.stateNames() }

// Names lists all that a formula can read.
func (m *Model) Names() []string {
	names := []string{timeName}
	for _, input := range m.system.Inputs {
		names = append(names, input.Name)
	}
	for _, quantity := range m.system.Quantities {
		names = append(names, quantity.Name)
	}
	return names
}

func (s *System) hasSpan() bool { return s.Start != 0 || s.End != 0 }

// checkRequest refuses a request that leaves a column or the time open.
func (m *Model) checkRequest(request models.Request) error {
	varied := text.Places(request.Varied)
	for i, input := range m.system.Inputs {
		_, isVaried := varied[i]
		isChanging := func(changing models.Changing) bool { return changing.Name == input.Name }
		if input.Column == "" || isVaried || slices.ContainsFunc(changingOf(request), isChanging) {
			continue
		}
		if input.absent != nil {
			return input.absent()
		}
		return fmt.Errorf("the model reads the column %q, which is not there", input.Column)
	}
	if !m.system.hasSpan() && (request.Experiment == nil || request.Curves) {
		return errors.New("the model has no span of time; give it one, as in time: [0, 100], or give each row its own with sim1.at and sim1.predict")
	}
	return nil
}

func changingOf(request models.Request) []models.Changing {
	if request.Experiment == nil {
		return nil
	}
	return request.Experiment.Changing
}

// ownScheduling describes the system's own doses, in its own graph. It is nil if there are none.
func (s *System) ownScheduling() *ode.Scheduling {
	if len(s.Regimens) == 0 {
		return nil
	}
	own := &ode.Scheduling{}
	for i, regimen := range s.Regimens {
		regimen.Dosed = i
		own.Regimens = append(own.Regimens, regimen.Regimen)
		own.Dosed = append(own.Dosed, ode.Dosed{State: regimen.State, Infused: regimen.Infused, Volume: s.divisor(regimen.State)})
	}
	return own
}

// addExperiment lets a specialised system follow schedules. copyOver brings expressions of the model's graph to it.
func (m *Model) addExperiment(e *models.Experiment, system *ode.System, names *scope, copyOver func([]graph.Node) []graph.Node) error {
	readings, err := lowerAll(names, e.Readings)
	if err != nil {
		return err
	}
	s := &ode.Scheduling{Readings: readings, Before: e.Before}
	for _, changing := range e.Changing {
		s.Changing = append(s.Changing, ode.Changing(changing))
	}
	for _, name := range e.Restarted {
		state, err := m.system.dosedState(name)
		if err != nil {
			return err
		}
		s.Restarted = append(s.Restarted, state)
	}
	for _, d := range e.Dosed {
		state, err := m.system.dosedState(d.State)
		if err != nil {
			return err
		}
		none := names.graph.Const(math.NaN())
		values, err := lowerOptional(names, []*models.Quantity{d.Lag, d.Bioavailability, d.Rate, d.Duration}, []graph.Node{graph.Zero, graph.One, none, none})
		if err != nil {
			return err
		}
		s.Dosed = append(s.Dosed, ode.Dosed{
			State: state, Infused: d.Infused, Volume: copyOver([]graph.Node{m.system.divisor(state)})[0],
			Lag: values[0], Bioavailability: values[1], Rate: values[2], Duration: values[3],
		})
	}
	// The system's own doses come last, as a schedule's targets count from the first.
	if own := system.Scheduling; own != nil {
		for _, regimen := range own.Regimens {
			regimen.Dosed += len(s.Dosed)
			s.Regimens = append(s.Regimens, regimen)
		}
		s.Dosed = append(s.Dosed, own.Dosed...)
	}
	system.Scheduling = s
	return nil
}
