package scripting

import (
	"path"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/petab"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/fingerprint"
)

// interventions reads the keys doses and events.
func (m *modelFormulas) interventions(from value) (added equations.Interventions) {
	for _, given := range from.get("doses").items() {
		given.allow("to", "amount", "at", "every", "count", "over")
		given.get("to").require(given.get("to").isText(), "the name of a state")
		m.words = append(m.words, "dose", given.get("to").text())
		added.Doses = append(added.Doses, equations.Dose{
			To: given.get("to").text(), Amount: new(m.read("amount", given.get("amount"))),
			At: m.optional(given, "at"), Every: m.optional(given, "every"), Count: m.optional(given, "count"), Over: m.optional(given, "over"),
		})
	}
	for _, given := range from.get("events").items() {
		given.allow("when", "set", "delay")
		event := equations.Event{When: m.read("when", given.get("when")), Delay: m.optional(given, "delay"), Set: m.named(given, "set")}
		given.get("set").require(len(event.Set) > 0, `what the event changes, as in { drug: "drug + 1" }`)
		added.Events = append(added.Events, event)
	}
	return added
}

func odeModel(_ *loader, arguments [2]value) ([]string, func() (*model, error)) {
	given, formulas := arguments[0], &modelFormulas{}
	given.allow("states", "params", "let", "rates", "time", "doses", "events")
	declared := equations.Declaration{
		Params: formulas.named(given, "params"), States: formulas.named(given, "states"),
		Let: formulas.named(given, "let"), Rates: formulas.named(given, "rates"),
		Interventions: formulas.interventions(given),
	}
	if time := given.get("time"); !time.absent() {
		declared.Start, declared.End = span(time)
	}
	words := append(formulas.words, fingerprint.Numbers(declared.Start, declared.End))
	return words, func() (*model, error) { return asModel(equations.Declare(declared)) }
}

// span reads [start, end], or an end alone.
func span(given value) (start, end float64) {
	given.require(!given.absent(), "[start, end]")
	if !given.isList() {
		given.require(given.number() > 0, "[start, end], or an end above 0")
		return 0, given.number()
	}
	ends := given.numbers()
	given.require(len(ends) == 2 && ends[0] < ends[1], "[start, end], with the end after the start")
	return ends[0], ends[1]
}

const defaultEnd = 100

func sbmlModel(l *loader, arguments [2]value) ([]string, func() (*model, error)) {
	name, _ := l.modelFile(arguments[0], filekind.SBML)
	arguments[1].allow("time", "doses", "events", "stochastic")
	end := float64(defaultEnd)
	if given := arguments[1].get("time"); !given.absent() {
		var start float64
		start, end = span(given)
		given.require(start == 0, "[0, end], as an SBML model starts at time 0")
	}
	document, err := sbml.Read(l.bundle.Files.Within(path.Dir(name)), path.Base(name))
	arguments[0].check(err)
	formulas := &modelFormulas{words: []string{fingerprint.Numbers(end)}}
	added := formulas.interventions(arguments[1])
	for _, file := range document.Files {
		formulas.words = append(formulas.words, string(file.Data))
	}
	build := kinetics.NewWith
	if arguments[1].get("stochastic").flag() {
		build, formulas.words = kinetics.NewStochastic, append(formulas.words, "stochastic")
	}
	return formulas.words, func() (*model, error) {
		built, err := build(document, end, added)
		return &model{Model: built, warnings: kinetics.Warnings(document)}, err
	}
}

func petabModel(l *loader, arguments [2]value) (words []string, build func() (*model, error)) {
	name, _ := l.modelFile(arguments[0], filekind.Problem)
	folder := path.Dir(name)
	problem, err := petab.Read(l.bundle.Files.Within(folder), path.Base(name), l.bundle.Files.Path(folder))
	if err != nil {
		arguments[0].runtime.Throw(err)
	}
	for _, file := range problem.Files {
		words = append(words, string(file.Data))
	}
	for _, file := range problem.Document.Files {
		words = append(words, string(file.Data))
	}
	return words, func() (*model, error) { return asModel(petab.NewModel(problem, formula.LowerText)) }
}
