package scripting

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/fingerprint"
	"github.com/simkern/simkern/solvers/text"
)

// assigner gathers a stage's assignments, and names their draws.
type assigner struct {
	set   []study.Assignment
	isSet map[string]bool
	namer *formula.Namer
	// prefix keeps the draws of a condition apart from those of its stage.
	prefix string
}

// add does nothing if the input has a formula already. given is where the formula stands.
func (a *assigner) add(input string, f *formula.Formula, given value, yields bool) {
	if a.isSet[input] {
		return
	}
	assignment := study.Assignment{Input: input, Formula: f.Lower, Bare: f.IsToken(), Yields: yields, Where: given.where()}
	for position, token := range f.Tokens {
		name, err := a.namer.Name(token)
		given.check(err)
		key := cmp.Or(token.Name, a.prefix+input+"#"+strconv.Itoa(position))
		assignment.Draws = append(assignment.Draws, study.Draw{Name: name, Key: key, Law: token.Law})
	}
	a.set, a.isSet[input] = append(a.set, assignment), true
}

// addAll reads an object of formulas.
func (a *assigner) addAll(set value, model models.Model) {
	inputs := models.InputNames(model)
	places := text.Places(inputs)
	for _, input := range set.names() {
		given := set.get(input)
		if _, known := places[input]; !known && !models.TraitsOf(model).OpenInputs {
			given.check(text.Unknown("model input", input, inputs))
		}
		a.add(input, given.formula(), given, false)
	}
}

// assignments reads set and scaleRates. With drawTemplate, an external model's own
// tokens are drawn in this stage, unless set or a column says otherwise.
func assignments(stage value, m *model, drawTemplate bool, namer *formula.Namer) []study.Assignment {
	a := assigner{isSet: map[string]bool{}, namer: namer}
	a.addAll(stage.get("set"), m.Model)
	if factor := stage.get("scaleRates"); !factor.absent() {
		parsed := factor.formula()
		rates := slices.DeleteFunc(slices.Clone(m.Inputs()), func(input models.Input) bool { return !input.RateConstant })
		if len(rates) == 0 {
			factor.check(errors.New("this model marks no rate constants; name its inputs in set"))
		}
		for _, input := range rates {
			a.add(input.Name, parsed.For(input.Name), factor, false)
		}
	}
	if drawTemplate {
		for _, token := range m.tokens {
			a.add(token.Name, formula.Draw(token), stage, true)
		}
	}
	return a.set
}

// withUncertain adds the model's own draws, of the inputs that SIM1 has no formula for.
func withUncertain(set []study.Assignment, sim1 value, m *model, namer *formula.Namer) []study.Assignment {
	a := assigner{set: set, isSet: map[string]bool{}, namer: namer}
	for _, assignment := range set {
		a.isSet[assignment.Input] = true
	}
	for _, token := range m.uncertain {
		a.add(token.Name, formula.Draw(token), sim1, true)
	}
	return a.set
}

// setIdentity covers a stage's assignments. The laws of a template's tokens are part of its model's identity.
func setIdentity(stage value, set []study.Assignment) string {
	var words []string
	for _, assignment := range set {
		words = append(words, assignment.Input, written(stage.get("set").get(assignment.Input)))
	}
	return fingerprint.Of(append(words, written(stage.get("scaleRates")))...)
}

// written is the text of a formula, or "" if there is none.
func written(given value) string {
	if given.absent() {
		return ""
	}
	return given.formula().Source
}
