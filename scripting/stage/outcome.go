package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
)

// A judge gives a run its outcome. A models.Failure fails that run alone.
type judge func(*models.Result) (scripting.Outcome, error)

func ownOutcome(result *models.Result) (scripting.Outcome, error) {
	return scripting.Outcome{Number: result.Outcome}, nil
}

func notANumber(field models.Field) error {
	return models.Failure{Entity: field.Name, Cause: "the outcome reads a value that is not a number"}
}

// loweredOutcome is an outcome function as an expression in which Var(1, i) is fields[i].
type loweredOutcome struct {
	fields    []models.Field
	evaluator *graph.Evaluator
	classes   []string // if not nil, the expression indexes them
}

func (o *loweredOutcome) reads(field models.Field) bool { return slices.Contains(o.fields, field) }

func (o *loweredOutcome) judge(layout []models.Field) judge {
	positions := make([]int, len(o.fields))
	for i, field := range o.fields {
		positions[i] = slices.Index(layout, field)
	}
	evaluator, fields, value := o.evaluator.Clone(), make([]float64, len(o.fields)), make([]float64, 1)
	return func(result *models.Result) (scripting.Outcome, error) {
		for i, position := range positions {
			if fields[i] = result.Fields[position][0]; math.IsNaN(fields[i]) {
				return scripting.Outcome{}, notANumber(o.fields[i])
			}
		}
		if evaluator.Eval(value, nil, fields); o.classes != nil {
			return scripting.Outcome{Text: o.classes[int(value[0])]}, nil
		}
		return scripting.Outcome{Number: value[0]}, nil
	}
}

// interpretedJudge calls the outcome function, once for each distinct Key.
func interpretedJudge(f *function, fields []models.Field) judge {
	const maxRemembered = 1 << 16
	var current *models.Result
	run := runObject(f.runtime, fields, func(position int) []float64 { return current.Fields[position] })
	remembered := map[uint64]scripting.Outcome{}
	return func(result *models.Result) (outcome scripting.Outcome, err error) {
		if outcome, ok := remembered[result.Key]; ok {
			return outcome, nil
		}
		current = result
		err = f.call(func(returned goja.Value) (err error) {
			outcome, err = readOutcome(returned)
			return err
		}, run)
		if err == nil && result.Key != 0 && len(remembered) < maxRemembered {
			remembered[result.Key] = outcome
		}
		if failure, ok := errors.AsType[models.Failure](err); ok {
			err = failure
		}
		return outcome, err
	}
}

// runObject is the argument of an outcome function.
func runObject(r *script.Runtime, fields []models.Field, values func(position int) []float64) *goja.Object {
	type group struct {
		view    *view
		members map[string]func() goja.Value
	}
	groups := map[string]*group{}
	var add func(groupName, name string, get func() goja.Value)
	add = func(groupName, name string, get func() goja.Value) {
		g := groups[groupName]
		if g == nil {
			g = &group{members: map[string]func() goja.Value{}}
			g.view = &view{runtime: r, kind: "name in run", get: func(name string) goja.Value {
				if member := g.members[name]; member != nil {
					return member()
				}
				return nil
			}}
			if groups[groupName] = g; groupName != "" {
				g.view.kind = fmt.Sprintf("name in run.%s", groupName)
				object := g.view.object()
				add("", groupName, func() goja.Value { return object })
			}
		}
		g.view.keys, g.members[name] = append(g.view.keys, name), get
	}
	for position, field := range fields {
		add(field.Group, field.Name, func() goja.Value {
			numbers := values(position)
			if field.List {
				return r.NewList(numbers)
			}
			if math.IsNaN(numbers[0]) {
				r.Throw(notANumber(field))
			}
			return r.VM.ToValue(numbers[0])
		})
	}
	if groups[""] == nil {
		return r.VM.NewObject()
	}
	return groups[""].view.object()
}
