package study

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/fingerprint"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// Adjustment changes a study's rough model from outside. The samples and their outcomes stay as
// they are. Run folders store it.
type Adjustment struct {
	// Set gives inputs the value from which SIM1 starts, for every sample. An input's formula in
	// SIM1 still applies if it reads that input, as "k * $lognormal(0, 0.2)$" does.
	Set map[string]float64 `json:"set,omitempty"`
	// Spread, if not nil, multiplies the width of each of SIM1's continuous draws.
	Spread *float64 `json:"spread,omitempty"`
}

// Words describes each change, in a fixed order.
func (a Adjustment) Words() (words []string) {
	for _, name := range slices.Sorted(maps.Keys(a.Set)) {
		words = append(words, fmt.Sprintf("%s = %g", name, a.Set[name]))
	}
	if a.widens() {
		words = append(words, fmt.Sprintf("spread × %g", *a.Spread))
	}
	return words
}

func (a Adjustment) widens() bool { return a.Spread != nil && *a.Spread != 1 }

// Widen applies the spread to a law.
func (a Adjustment) Widen(law random.Law) random.Law {
	if !a.widens() {
		return law
	}
	return law.Widened(*a.Spread)
}

// Adjust applies an adjustment to SIM1, which must have had none.
func (study *Study) Adjust(a Adjustment) error {
	stage := study.Sim1
	inputs := models.InputNames(stage.Model)
	for _, name := range slices.Sorted(maps.Keys(a.Set)) {
		if !slices.Contains(inputs, name) && !models.TraitsOf(stage.Model).OpenInputs {
			return text.Unknown("model input", name, inputs)
		}
		if value := a.Set[name]; math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s cannot be set to %g", name, value)
		}
	}
	if a.widens() && !(*a.Spread >= 0 && *a.Spread <= mostSpread) {
		return fmt.Errorf("the spread must be from 0 to %d", mostSpread)
	}
	if a.widens() && !stage.Scatters() {
		return errors.New("the spread changes nothing here, as sim1 has no gauss, lognormal, laplace, uniform or gamma draw")
	}
	if words := a.Words(); words != nil {
		stage.Adjusted, stage.Identity = a, fingerprint.Of(append(words, stage.Identity)...)
	}
	return nil
}

const mostSpread = 1000

// Scatters reports whether the stage may have a draw that a spread would widen.
func (stage *Stage) Scatters() bool {
	set := slices.Clone(stage.Set)
	for _, condition := range stage.Conditions {
		set = append(set, condition.Set...)
	}
	if stage.Before != nil {
		set = append(set, stage.Before.Set...)
	}
	return stage.Perturbation != nil || slices.ContainsFunc(set, func(assignment Assignment) bool {
		return slices.ContainsFunc(assignment.Draws, func(draw Draw) bool { return draw.Law.Continuous() })
	})
}

// fixed gives some inputs one value.
func (in *inputs) fixed(values map[string]float64) *inputs {
	after := in.clone()
	after.selfRead = map[string]bool{} // and not as in SIM0
	for _, name := range slices.Sorted(maps.Keys(values)) {
		after.set[name] = in.features.g.Const(values[name])
		delete(after.unusable, name)
		delete(after.changing, name)
	}
	return after
}

// keepFixed undoes each formula that would ignore the value which an adjustment gave its input.
func (s *Simulation) keepFixed(set []Assignment) {
	for _, assignment := range set {
		name := assignment.Input
		if _, isFixed := s.stage.Adjusted.Set[name]; isFixed && !s.before.selfRead[name] {
			s.after.set[name] = s.before.set[name]
		}
	}
}

// Knobs lists the inputs that have one number for all samples at the start of the stage, and so
// can be set with no loss of what tells the samples apart. Nominal is the model's own value.
func (s *Simulation) Knobs() []models.Input { return s.knobs }

func (in *inputs) knobs() []models.Input {
	return slices.DeleteFunc(slices.Clone(in.declared), func(input models.Input) bool {
		_, isSet := in.set[input.Name]
		return isSet || in.changing[input.Name] || input.Formula != nil || math.IsNaN(input.Nominal)
	})
}
