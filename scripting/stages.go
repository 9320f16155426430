package scripting

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

const (
	// DefaultTimes is the number of output times where a study gives none.
	DefaultTimes = 10
	maxTimes     = 100_000
)

// stages reads sim0 and sim1, and works out their identities.
func (l *loader) stages(study *Study, top value) {
	sim0, sim1 := top.get("sim0"), top.get("sim1")
	sim0.allow("set", "scaleRates", "outcome", "measure")
	sim1.allow("model", "set", "scaleRates", "draw", "perturb", "observe", "times", "outcome", "measure")
	model, ownModel := l.model(top.get("model")), !sim1.get("model").absent()
	var inherited []Assignment
	// A template that draws its own features needs no sim0 to say so.
	if !sim0.absent() || ownModel && model.External != nil {
		study.Sim0 = &Stage{Name: "sim0", Where: sim0.where(), Model: model}
		study.Sim0.Set = assignments(sim0, model, true)
		study.Sim0.Identity = l.stageIdentity(study.Sim0, nil, nil, "sim1")
		l.readOutcome(study.Sim0, sim0, "sim1")
		inherited = study.Sim0.Set
	}
	if ownModel {
		model, inherited = l.model(sim1.get("model")), nil
	}
	trials := &Stage{
		Name: "sim1", Where: sim1.where(), Model: model, OwnModel: ownModel,
		Draw: l.function(sim1.get("draw")), Perturb: l.function(sim1.get("perturb")),
	}
	trials.Set = assignments(sim1, model, ownModel || study.Sim0 == nil)
	if trials.Draw != nil && trials.Perturb == nil {
		sim1.get("draw").check(errors.New("nothing uses what is drawn; add sim1.perturb(sample, drawn)"))
	}
	observed := readObservations(trials, sim1)
	if study.Similarity.Name == Match && sim1.get("outcome").absent() && observed == nil && !ownModel {
		l.readOutcome(trials, sim0, "sim1") // to match is to have the same outcome
	} else {
		l.readOutcome(trials, sim1, "sim0.outcome")
	}
	trials.Identity = l.stageIdentity(trials, inherited, append(observed, trials.OutcomeIdentity), "sim0.outcome")
	study.Sim1 = trials
}

// assignments reads set and scaleRates. With drawTemplate, an external model's own
// tokens are drawn in this stage, unless set says otherwise.
func assignments(stage value, model *Model, drawTemplate bool) []Assignment {
	var set []Assignment
	inputs, isSet := model.InputNames(), map[string]bool{}
	add := func(assignment Assignment) {
		if !isSet[assignment.Input] {
			set, isSet[assignment.Input] = append(set, assignment), true
		}
	}
	for _, input := range stage.get("set").names() {
		given := stage.get("set").get(input)
		if model.Function == nil && !slices.Contains(inputs, input) {
			given.check(text.Unknown("model input", input, inputs))
		}
		add(Assignment{Input: input, Formula: given.formula(), Where: given.where()})
	}
	if factor := stage.get("scaleRates"); !factor.absent() {
		parsed, rates := factor.formula(), model.rateConstants()
		if len(rates) == 0 {
			factor.check(errors.New("this model marks no rate constants; name its inputs in set"))
		}
		for _, input := range rates {
			add(Assignment{Input: input, Formula: parsed.For(input), Where: factor.where()})
		}
	}
	if drawTemplate && model.External != nil {
		for _, token := range model.External.Tokens() {
			add(Assignment{Input: token.Name, Formula: formula.Draw(token), FromTemplate: true})
		}
	}
	stage.check(nameDraws(set))
	return set
}

// nameDraws fills in the Draws of each assignment.
func nameDraws(set []Assignment) error {
	var namer formula.Namer
	for i, assignment := range set {
		for position, token := range assignment.Formula.Tokens {
			draw := Draw{Token: token, Key: token.Name}
			if draw.Key == "" {
				draw.Key = assignment.Input + "#" + strconv.Itoa(position)
			}
			var err error
			if draw.Name, err = namer.Name(token); err != nil {
				return assignment.Where.Wrap(err)
			}
			set[i].Draws = append(set[i].Draws, draw)
		}
	}
	return nil
}

// readObservations reads observe and times, and returns them as words for the identity.
func readObservations(stage *Stage, sim1 value) (words []string) {
	observe, times := sim1.get("observe"), sim1.get("times")
	if observe.absent() && times.absent() {
		return nil
	}
	if stage.Model.Native == nil {
		sim1.check(errors.New("observe and times do not apply to this model, which returns its own response"))
	}
	add := func(name string, given value) {
		stage.Observe = append(stage.Observe, models.Quantity{Name: name, Lower: quantity(given, given.formula())})
		words = append(words, name, given.js.String())
	}
	if observe.isList() {
		for _, item := range observe.items() {
			add(item.text(), item)
		}
	} else {
		for _, name := range observe.names() {
			add(name, observe.get(name))
		}
	}
	observe.require(observe.absent() || len(stage.Observe) > 0, "at least one name or formula")
	if times.isList() {
		stage.Times = times.numbers()
		times.require(len(stage.Times) > 0 && len(stage.Times) <= maxTimes && slices.IsSorted(stage.Times), "times in rising order")
	} else {
		stage.TimeCount = times.whole(2, maxTimes, DefaultTimes)
	}
	return append(words, fmt.Sprint(stage.Times, stage.TimeCount))
}

// readOutcome reads outcome and measure. unrelated is the part of the study that cannot affect them.
func (l *loader) readOutcome(stage *Stage, from value, unrelated string) {
	var words []string
	for _, name := range from.get("measure").names() {
		given := from.get("measure").get(name)
		gap, err := given.formula().Crossing()
		given.check(err)
		stage.Crossings = append(stage.Crossings, models.Crossing{Name: name, Gap: quantity(given, gap)})
		words = append(words, name, gap.Source)
	}
	if stage.Outcome = l.function(from.get("outcome")); stage.Outcome != nil {
		words = append(words, l.codeIdentity(append([]string{unrelated}, outsideSimulation...)))
	}
	if stage.Outcome == nil && len(stage.Crossings) > 1 { // a lone measure is the outcome
		from.check(errors.New("add outcome: (run) => ..., to say what the measures mean"))
	}
	if words != nil && stage.Model.Native == nil {
		from.check(errors.New("outcome and measure do not apply to this model, which returns its own response"))
	}
	stage.OutcomeIdentity = Digest(words...)
}

// quantity lowers a formula over a model's own names.
func quantity(given value, f *formula.Formula) func(models.Scope) (graph.Node, error) {
	where := given.where()
	return func(scope models.Scope) (graph.Node, error) {
		if node, ok := scope.Lookup(f.Source); ok {
			return node, nil // a whole name, however it is spelt
		}
		node, err := f.Lower(formula.Scope{Graph: scope.Graph(), Name: func(name string) (graph.Node, error) {
			if node, ok := scope.Lookup(name); ok {
				return node, nil
			}
			return 0, text.Unknown("name", name, scope.Names())
		}})
		return node, where.Wrap(err)
	}
}

// InputNames lists the model's inputs. A function has none of its own: it takes what is set.
func (m *Model) InputNames() []string {
	return each(m.Inputs(), func(input models.Input) string { return input.Name })
}

// Inputs are those of a native model, or a template's tokens.
func (m *Model) Inputs() []models.Input {
	switch {
	case m.Native != nil:
		return m.Native.Inputs()
	case m.External != nil:
		return each(m.External.Tokens(), func(token formula.Token) models.Input {
			return models.Input{Name: token.Name, Nominal: token.Law.Arguments[0]}
		})
	}
	return nil
}

func (m *Model) rateConstants() (names []string) {
	for _, input := range m.Inputs() {
		if input.RateConstant {
			names = append(names, input.Name)
		}
	}
	return names
}
