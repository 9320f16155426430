package functions

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/random"
)

// Perturbation is sim1.perturb, with sim1.draw if there is one.
type Perturbation struct{ Draw, Perturb *script.Function }

// Open implements [study.Perturbation]. A runtime starts only when it is first needed.
func (p Perturbation) Open(samples study.Samples) func(int, random.Key) (study.Perturber, error) {
	shared := &perturbing{Perturbation: p, samples: samples}
	return shared.begin
}

// perturbing is what the trials of one goroutine share.
type perturbing struct {
	Perturbation
	samples       study.Samples
	draw, perturb *function
	// sample is perturb's first argument, which shows the row.
	sample *goja.Object
	row    int
	cells  *features
}

func (p *perturbing) features() *features {
	if p.cells == nil {
		p.cells = newFeatures(p.Perturb, p.samples.Table)
	}
	return p.cells
}

func (p *perturbing) begin(trial int, key random.Key) (_ study.Perturber, err error) {
	t := &perturber{perturbing: p}
	if p.Draw == nil {
		return t, nil
	}
	if p.draw == nil {
		if p.draw, err = open(p.Draw); err != nil {
			return nil, err
		}
	}
	t.drawing, err = draw(p.draw, trial, key, p.samples.Widen)
	return t, err
}

// start builds `sample`: the features, and behind them the model's inputs as they stood before the stage.
func (p *perturbing) start() (err error) {
	if p.perturb, err = open(p.Perturb); err != nil {
		return err
	}
	r, columns := p.perturb.runtime, p.samples.Table.Names()
	features, inputs := p.features(), map[string]func(row int) float64{}
	for _, name := range p.samples.Inputs {
		if column := features.column(name); column == nil || column.Name != name {
			inputs[name] = nil
		}
	}
	sample := &view{runtime: r, kind: "feature", keys: columns, hidden: p.samples.Inputs, get: func(name string) goja.Value {
		valueIn, isInput := inputs[name]
		if !isInput {
			return features.get(r, name, p.row)
		}
		if valueIn == nil {
			valueIn = p.samples.Input(name)
			inputs[name] = valueIn
		}
		return r.VM.ToValue(valueIn(p.row))
	}}
	p.sample = sample.object()
	return nil
}

// perturber is one trial.
type perturber struct {
	*perturbing
	drawing
	drawn goja.Value // perturb's second argument
}

func (t *perturber) Numbers() []float64 { return t.values }
func (t *perturber) Names() []string    { return t.tree.names("drawn") }
func (t *perturber) Structure() string  { return t.structure }

func (t *perturber) Lower(symbols study.Symbols) ([]study.Change, error) {
	result, err := lowerCall(t.Perturb, symbols.Graph, t.sampleValue(symbols), t.tree.lowered(symbols.Drawn))
	if err != nil {
		return nil, err
	}
	if result.Kind != lower.ObjectKind {
		return nil, fmt.Errorf("%s: a result that is not an object", t.Perturb.Where)
	}
	changes := make([]study.Change, len(result.Keys))
	for i, name := range result.Keys {
		changes[i] = study.Change{Input: name, When: result.Items[i].Present, Value: result.Items[i].Node}
	}
	return changes, nil
}

// sampleValue is perturb's first argument, as [perturbing.start] builds it for the interpreter.
func (t *perturber) sampleValue(symbols study.Symbols) lower.Value {
	table, features := t.samples.Table, t.features()
	var keys []string
	var items []lower.Value
	taken := map[string]bool{}
	add := func(name string, item lower.Value) {
		if !taken[name] {
			keys, items, taken[name] = append(keys, name), append(items, item), true
		}
	}
	for i, name := range table.Names() {
		add(name, features.lowered(&table.Columns[i], symbols))
	}
	for _, name := range t.samples.Inputs {
		add(name, lower.Number(symbols.Input(name)))
	}
	for _, word := range features.words {
		if column := features.column(word); column != nil {
			add(word, features.lowered(column, symbols))
		}
	}
	sample := lower.Object(keys, items)
	sample.Hidden = len(keys) - len(table.Columns)
	return sample
}

func (t *perturber) Apply(row int, set func(name string, value float64) error) error {
	if t.perturb == nil {
		if err := t.start(); err != nil {
			return err
		}
	}
	if t.drawn == nil {
		t.drawn = t.tree.restore(t.perturb.runtime, t.values)
	}
	t.row = row
	return t.perturb.call(func(returned goja.Value) error {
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
	}, t.sample, t.drawn)
}
