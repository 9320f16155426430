package functions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/random"
)

// Model is a model that is a script's function. Its argument has what was set, and
// behind that the sample's features. If it takes a second one, that draws the run's random numbers.
func Model(source *script.Function, takesRandom bool) models.Model {
	return &models.Opaque{
		Has: models.Traits{OpenInputs: true, ReadsSamples: true, Random: takesRandom, BatchSize: 16},
		Start: func(request models.Request) (models.Respond, func() error, error) {
			f, err := open(source)
			if err != nil {
				return nil, nil, err
			}
			features := newFeatures(source, request.Samples)
			var stream random.Stream
			draws := randomObject(f.runtime, &stream, nil)
			return func(_ context.Context, _ []float64, run models.Run) (response models.Response, err error) {
				arguments := []goja.Value{inputsObject(f.runtime, features, run)}
				if takesRandom {
					f.rewind = func() { stream = run.Key.Stream() }
					f.rewind()
					arguments = append(arguments, draws)
				}
				err = f.call(func(returned goja.Value) (err error) {
					response, err = readResponse(returned)
					return err
				}, arguments...)
				return response, err
			}, nil, nil
		},
	}
}

func inputsObject(r *script.Runtime, features *features, run models.Run) *goja.Object {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(run.Set)), features.hasExactly)
	inputs := &view{runtime: r, keys: slices.Concat(features.names, others), get: func(name string) goja.Value {
		if value, ok := run.Set[name]; ok {
			return r.VM.ToValue(value)
		}
		return features.get(r, name, run.Row)
	}}
	return inputs.object()
}

var errCurves = errors.New("curves must be a list, or an object, of equally long lists of numbers: one for each entity")

// readResponse reads a class, a number, or { curves } with an optional outcome and times.
func readResponse(returned goja.Value) (response models.Response, err error) {
	held, ok := returned.(*goja.Object)
	if !ok {
		response.Shape.HasOutcome = true
		response.Outcome, err = readOutcome(returned)
		return response, err
	}
	curves, ok := held.Get("curves").(*goja.Object)
	if !ok {
		return response, fmt.Errorf("a model must return a class, a number or { curves }, not %s", script.Describe(returned))
	}
	entities := curves.Keys()
	for e, entity := range entities {
		values, ok := readNumbers(curves.Get(entity))
		if !ok || len(values)*e != len(response.Curves) {
			return response, errCurves
		}
		response.Curves = append(response.Curves, values...)
	}
	if len(response.Curves) == 0 {
		return response, errCurves
	}
	response.Shape = models.NumberedShape(len(entities), len(response.Curves)/len(entities))
	if curves.ClassName() != "Array" {
		response.Shape.Entities = entities
	}
	if given := held.Get("times"); given != nil {
		times, ok := readNumbers(given)
		if !ok || len(times) != len(response.Shape.Times) || slices.ContainsFunc(times, notFinite) {
			return response, errors.New("times must have one number for each point of a curve")
		}
		response.Shape.Times = times
	}
	if outcome := held.Get("outcome"); outcome != nil {
		response.Shape.HasOutcome = true
		response.Outcome, err = readOutcome(outcome)
	}
	return response, err
}

func readNumbers(value goja.Value) ([]float64, bool) {
	listed, ok := value.(*goja.Object)
	if !ok || listed.Get("length") == nil {
		return nil, false
	}
	var numbers []float64
	for i := range listed.Get("length").ToInteger() {
		item := listed.Get(strconv.FormatInt(i, 10))
		if item == nil || !goja.IsNumber(item) {
			return nil, false
		}
		numbers = append(numbers, item.ToFloat())
	}
	return numbers, true
}
