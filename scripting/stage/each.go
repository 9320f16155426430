package stage

import (
	"context"
	"slices"

	"github.com/simkern/simkern/scripting"
)

// runEach runs a function or another program, one sample at a time.
func (w *Worker) runEach(ctx context.Context, t *trial, rows []int) (*Responses, error) {
	w.inputs = w.inputs[:0]
	if err := w.addInputs(t, rows); err != nil {
		return nil, err
	}
	responses, names := NewResponses(len(rows)), t.plan.names
	for run, row := range rows {
		inputs := w.inputs[run*len(names) : (run+1)*len(names)]
		if bad := slices.IndexFunc(inputs, notFinite); bad >= 0 {
			responses.fail(run, notFiniteInput(names[bad], inputs[bad]))
			continue
		}
		response, err := w.runOne(ctx, t, row, inputs)
		if err == nil && response.Failure == nil {
			err = responses.Reshape(response.Shape)
		}
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			return nil, w.during(t.number, row, err)
		case response.Failure != nil:
			responses.fail(run, response.Failure)
		default:
			responses.record(run, response.Outcome, response.Curves)
		}
	}
	return responses, nil
}

func (w *Worker) runOne(ctx context.Context, t *trial, row int, inputs []float64) (response scripting.Response, err error) {
	if program := w.simulation.stage.Model.External; program != nil {
		if w.external == nil {
			if w.external, err = program.Start(w.simulation.table, w.simulation.settings.Seed); err != nil {
				return response, err
			}
		}
		return w.external.Run(ctx, t.number, row, inputs)
	}
	set := map[string]float64{}
	for i, name := range t.plan.names {
		set[name] = inputs[i]
	}
	if t.plan.perturbs {
		if err := w.perturber.run(row, func(name string, value float64) error { set[name] = value; return nil }); err != nil {
			return response, err
		}
	}
	return w.runFunction(row, set)
}
