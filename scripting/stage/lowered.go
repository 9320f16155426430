package stage

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
)

// lowerCall lowers a function that cannot throw. Its error says why the interpreter is needed.
func lowerCall(source *script.Function, g *graph.Graph, arguments ...lower.Value) (result lower.Result, err error) {
	opened, err := lower.Open(*source)
	if err == nil {
		result, err = opened.Call(g, arguments...)
	}
	if err == nil && result.Doubt != graph.Zero {
		err = &lower.Refusal{Where: source.Where, Construct: "a way through the function that throws, or returns another kind of value"}
	}
	return result, err
}

// lowerPerturb returns the inputs after perturb.
func (s *Simulation) lowerPerturb(drawn drawing) (*inputs, error) {
	if s.stage.Model.Function != nil {
		return nil, errors.New("the model is a function, which is interpreted too")
	}
	g := s.features.g
	result, err := lowerCall(s.stage.Perturb, g, s.sampleValue(), drawn.tree.lowered(g))
	if err != nil {
		return nil, err
	}
	if result.Kind != lower.ObjectKind {
		return nil, fmt.Errorf("%s: a result that is not an object", s.stage.Perturb.Where)
	}
	final := s.after.clone()
	for i, name := range result.Keys {
		index, known := final.index[name]
		if !known {
			return nil, final.unknown(name)
		}
		final.perturbed[index] = result.Items[i]
	}
	// Only the interpreter can tell whether a value that is missing is ever read.
	return final, s.features.complete(result.Nodes())
}

// sampleValue is perturb's first argument, as [Worker.newPerturber] builds it for the interpreter.
func (s *Simulation) sampleValue() lower.Value {
	keys := s.table.Names()
	var items []lower.Value
	for i := range s.table.Columns {
		column := &s.table.Columns[i]
		if node := s.features.variable(column, "", column.Values); column.Levels != nil {
			items = append(items, lower.Choice(node, column.Levels))
		} else {
			items = append(items, lower.Number(node))
		}
	}
	valueOf := s.before.resolver(nil)
	for index, input := range s.before.declared {
		if !slices.Contains(keys[:len(s.table.Columns)], input.Name) {
			keys, items = append(keys, input.Name), append(items, lower.Number(valueOf(index)))
		}
	}
	sample := lower.Object(keys, items)
	sample.Hidden = len(keys) - len(s.table.Columns)
	return sample
}

func (d datum) lowered(g *graph.Graph) lower.Value {
	items := make([]lower.Value, len(d.items))
	for i, item := range d.items {
		items[i] = item.lowered(g)
	}
	switch d.kind {
	case number:
		return lower.Number(g.Var(trialBank, d.index))
	case boolean:
		return lower.Boolean(g.Var(trialBank, d.index))
	case words:
		return lower.Text(d.text)
	case list:
		return lower.List(items...)
	case object:
		return lower.Object(d.keys, items)
	}
	return lower.Undefined()
}

// fieldLister is a model whose fields are all numbers, and can be listed before it is compiled.
type fieldLister interface{ Fields() []models.Field }

var errByKey = errors.New("it reads lists, and is called once for each distinct attractor, or each flow")

// lowerOutcome also shows which fields are read, so that the model need find no other peaks.
func (s *Simulation) lowerOutcome() (*loweredOutcome, error) {
	var fields []models.Field
	for _, crossing := range s.stage.Crossings {
		fields = append(fields, models.Field{Name: crossing.Name})
	}
	g := graph.New()
	if s.stage.Outcome == nil { // a lone measure is the outcome
		return &loweredOutcome{fields: fields, evaluator: g.Evaluator(g.Var(1, 0))}, nil
	}
	lister, ok := s.stage.Model.Native.(fieldLister)
	if !ok {
		return nil, errByKey
	}
	fields = append(fields, lister.Fields()...)
	result, err := lowerCall(s.stage.Outcome, g, runValue(g, fields))
	if err != nil {
		return nil, err
	}
	if result.Kind == lower.ObjectKind || slices.Contains(result.Texts, "") {
		return nil, fmt.Errorf("%s: a result that is no class or number", s.stage.Outcome.Where)
	}
	outcome := &loweredOutcome{classes: result.Texts}
	outcome.evaluator = g.Evaluator(g.Copy(g, []graph.Node{result.Node}, func(_, index int) graph.Node {
		outcome.fields = append(outcome.fields, fields[index])
		return g.Var(1, len(outcome.fields)-1)
	})...)
	return outcome, nil
}

// runValue is an outcome function's argument, in which Var(0, i) is fields[i].
func runValue(g *graph.Graph, fields []models.Field) lower.Value {
	run := lower.Object(nil, nil)
	for i, field := range fields {
		owner := &run
		if field.Group != "" {
			if !slices.Contains(run.Keys, field.Group) {
				run.Keys, run.Items = append(run.Keys, field.Group), append(run.Items, lower.Object(nil, nil))
			}
			owner = &run.Items[slices.Index(run.Keys, field.Group)]
		}
		owner.Keys, owner.Items = append(owner.Keys, field.Name), append(owner.Items, lower.Number(g.Var(0, i)))
	}
	return run
}

// note records how a function will run, and tells the user if that is the slow way.
func (s *Simulation) note(p *plan, role string, refusal error) {
	function := Function{Role: s.stage.Name + "." + role, Lowered: refusal == nil}
	if refusal != nil {
		function.Reason = refusal.Error()
	}
	if _, named := errors.AsType[*lower.Refusal](refusal); named && s.stage.Name == "sim1" {
		s.notify(fmt.Sprintf("%s runs in the interpreter, which is slower, because of %v", function.Role, refusal))
	}
	p.functions = append(p.functions, function)
}

// Function says how one of a study's functions will run.
type Function struct {
	Role    string `json:"role"`
	Lowered bool   `json:"lowered"`
	// Reason names the construct, with its file and line, that keeps it in the interpreter.
	Reason string `json:"reason,omitempty"`
}

// Functions describes the stage's perturb and outcome.
func (s *Simulation) Functions() []Function { return s.first.functions }
