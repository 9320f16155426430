package stage

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// perturber interprets sim1.perturb for one worker.
type perturber struct {
	*function
	sample *goja.Object
	row    int
	drawn  goja.Value
}

// newPerturber builds `sample`: the features, and behind them the model's inputs as they
// stood before the stage.
func (w *Worker) newPerturber() (*perturber, error) {
	s := w.simulation
	f, err := w.open(s.stage.Perturb)
	if err != nil {
		return nil, err
	}
	p, names := &perturber{function: f}, s.before.names()
	getters := map[string]func() goja.Value{}
	for i := range s.table.Columns {
		getters[s.table.Columns[i].Name] = func() goja.Value { return cell(f.runtime, s.table, &s.table.Columns[i], p.row) }
	}
	p.sample = (&view{runtime: f.runtime, kind: "feature", keys: s.table.Names(), hidden: names, get: func(name string) goja.Value {
		if getters[name] == nil {
			if column, ok := s.table.Find(name); ok && !slices.Contains(names, name) {
				getters[name] = getters[column.Name]
			} else if before := s.inputBefore(name); before != nil {
				getters[name] = func() goja.Value { return f.runtime.VM.ToValue(before(p.row)) }
			} else {
				return nil
			}
		}
		return getters[name]()
	}}).object()
	return p, nil
}

// inputBefore gives an input's value for each sample at the start of the stage, or nil.
func (s *Simulation) inputBefore(name string) func(row int) float64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	node, ok := s.before.value(name)
	if !ok {
		return nil
	}
	g, reads := s.features.g, s.features.reads
	evaluator, sample := g.Evaluator(node), make([]float64, len(reads))
	needed := eachIndex(g, g.Variables(node))
	return func(row int) float64 {
		for _, index := range needed {
			sample[index] = reads[index].values[row]
		}
		var value [1]float64
		evaluator.Eval(value[:], sample)
		return value[0]
	}
}

func eachIndex(g *graph.Graph, variables []graph.Node) []int {
	indexes := make([]int, len(variables))
	for i, variable := range variables {
		_, indexes[i], _ = g.Variable(variable)
	}
	return indexes
}

// run hands set each input that the function returns for a sample.
func (p *perturber) run(row int, set func(name string, value float64) error) error {
	p.row = row
	return p.call(func(returned goja.Value) error {
		changes, ok := returned.(*goja.Object)
		if !ok {
			return fmt.Errorf("perturb must return an object of inputs, not %s", script.Describe(returned))
		}
		for _, name := range changes.Keys() {
			value := changes.Get(name)
			outcome, err := readOutcome(value)
			if err != nil || outcome.Text != "" || notFinite(outcome.Number) {
				return fmt.Errorf("perturb must give %q a finite number, not %s", name, script.Describe(value))
			}
			if err := set(name, outcome.Number); err != nil {
				return err
			}
		}
		return nil
	}, p.sample, p.drawn)
}

func (in *inputs) unknown(name string) error { return text.Unknown("model input", name, in.names()) }
