package study

import (
	"errors"
	"math"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
)

func ownOutcome(result *models.Result) (models.Outcome, error) {
	return models.Outcome{Number: result.Outcome}, nil
}

// NotANumber is the failure of a run whose outcome reads a field that is NaN.
func NotANumber(field models.Field) error {
	return models.Fail(field.Name, "the outcome reads a value that is not a number")
}

// loweredOutcome is an outcome as an expression in which Var(1, i) is fields[i].
type loweredOutcome struct {
	fields    []models.Field
	evaluator *graph.Evaluator
	classes   []string // if not nil, the expression indexes them
}

// fieldLister is a model whose fields are all numbers, and can be listed before it is compiled.
type fieldLister interface{ Fields() []models.Field }

// lowerOutcome also shows which fields are read, so that the model need find no other peaks.
func lowerOutcome(stage *Stage) (*loweredOutcome, error) {
	var fields []models.Field
	for _, crossing := range stage.Crossings {
		fields = append(fields, models.Field{Name: crossing.Name})
	}
	g := graph.New()
	if stage.Judge == nil { // a lone crossing is the outcome
		return &loweredOutcome{fields: fields, evaluator: g.Evaluator(g.Var(1, 0))}, nil
	}
	lister, ok := stage.Model.(fieldLister)
	if !ok {
		return nil, errors.New("it reads lists, and is called once for each distinct attractor, or each flow")
	}
	fields = append(fields, lister.Fields()...)
	node, classes, err := stage.Judge.Lower(g, fields)
	if err != nil {
		return nil, err
	}
	outcome := &loweredOutcome{classes: classes}
	outcome.evaluator = g.Evaluator(g.Copy(g, []graph.Node{node}, func(_, index int) graph.Node {
		outcome.fields = append(outcome.fields, fields[index])
		return g.Var(1, len(outcome.fields)-1)
	})...)
	return outcome, nil
}

func (o *loweredOutcome) verdict(layout []models.Field) Verdict {
	positions := placesIn(layout, o.fields)
	evaluator, fields, value := o.evaluator.Clone(), make([]float64, len(o.fields)), make([]float64, 1)
	return func(result *models.Result) (models.Outcome, error) {
		for i, position := range positions {
			if fields[i] = result.Fields[position][0]; math.IsNaN(fields[i]) {
				return models.Outcome{}, NotANumber(o.fields[i])
			}
		}
		evaluator.Eval(value, nil, fields)
		if o.classes != nil {
			return models.Outcome{Text: o.classes[int(value[0])]}, nil
		}
		return models.Outcome{Number: value[0]}, nil
	}
}

// remembering asks for a verdict only once for each distinct key of a result.
func remembering(verdict Verdict) Verdict {
	const maxRemembered = 1 << 16
	remembered := map[uint64]models.Outcome{}
	return func(result *models.Result) (models.Outcome, error) {
		if outcome, ok := remembered[result.Key]; ok {
			return outcome, nil
		}
		outcome, err := verdict(result)
		if err == nil && result.Key != 0 && len(remembered) < maxRemembered {
			remembered[result.Key] = outcome
		}
		return outcome, err
	}
}
