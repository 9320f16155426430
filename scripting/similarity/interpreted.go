package similarity

import (
	"fmt"
	"math"
	"sync"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/kernel"
)

// memo works out each pair's value once, even if several goroutines ask at the same
// time. It starts afresh when it is full.
type memo struct {
	mutex  sync.Mutex
	values map[pairKey]func() (float64, error)
}

// pairKey is two outcomes, which mean the same in every trial, or two ranks in one trial.
type pairKey struct {
	outcomes [2]outcome
	ranks    [2]float64
	trial    int64
}

func (m *memo) get(key pairKey, work func() (float64, error)) (float64, error) {
	const mostEntries = 1 << 17
	m.mutex.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil || len(m.values) == mostEntries {
			m.values = map[pairKey]func() (float64, error){}
		}
		value = sync.OnceValues(work)
		m.values[key] = value
	}
	m.mutex.Unlock()
	return value()
}

// interpreted compares a trial's responses in goja.
type interpreted struct{ *ranked }

func (c interpreted) Among(samples []int) kernel.Comparison { return interpreted{c.among(samples)} }

func (c interpreted) Compare(tile *kernel.Tile) error {
	done := map[float64][]float64{} // whole rows, by rank
	for tile.Next() {
		for r := range tile.Rows {
			row, z := tile.Row+r, tile.Z[r*kernel.TileColumns:][:tile.Columns]
			if known, ok := done[c.ranks[row]]; ok || !c.usable(row) {
				copy(z, known)
				continue
			}
			needed := min(tile.Columns, row-tile.Column+1)
			for i := range needed {
				var err error
				z[i] = 0
				if c.usable(tile.Column + i) {
					if z[i], err = c.interpret(row, tile.Column+i); err != nil {
						return err
					}
				}
			}
			if needed == tile.Columns && c.repeated[int(c.ranks[row])] {
				done[c.ranks[row]] = append([]float64(nil), z...)
			}
		}
	}
	return nil
}

// interpret gives z for two samples, from goja.
func (r *ranked) interpret(row, column int) (z float64, err error) {
	a, b := row, column
	if r.ranks[a] > r.ranks[b] {
		a, b = b, a
	}
	key := pairKey{outcomes: [2]outcome{r.outcome(a), r.outcome(b)}}
	if r.shape.Values() > 0 {
		key = pairKey{ranks: [2]float64{r.ranks[a], r.ranks[b]}, trial: r.serial}
	}
	check := len(r.repeated) <= checkAllUpTo || int(r.ranks[a]+r.ranks[b])%checkEvery == 1
	z, err = r.memo.get(key, func() (float64, error) { return r.evaluate(a, b, check && r.ranks[a] != r.ranks[b]) })
	if err != nil {
		return 0, r.blame(row, column, err)
	}
	return z, nil
}

func (r *ranked) evaluate(a, b int, bothWays bool) (float64, error) {
	guest, err := r.borrow()
	if err != nil {
		return 0, err
	}
	defer r.giveBack(guest)
	z, err := guest.call(r, a, b)
	if err != nil || !bothWays {
		return z, err
	}
	reversed, err := guest.call(r, b, a)
	if err != nil {
		return 0, err
	}
	return z, r.checkSymmetry(z, reversed)
}

// interpreter is one copy of the script.
type interpreter struct {
	*script.Runtime
	function                goja.Callable
	times, entities, scales *goja.Object // frozen, and so shared by all responses
}

func (p *Plugin) borrow() (*interpreter, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		guest := p.idle[last]
		p.idle = p.idle[:last]
		return guest, nil
	}
	runtime, value, err := p.function.Open()
	if err != nil {
		return nil, err
	}
	names := make([]any, len(p.shape.Entities)) // goja's signature
	for i, name := range p.shape.Entities {
		names[i] = name
	}
	function, _ := goja.AssertFunction(value) // the loader has checked it
	return &interpreter{
		Runtime: runtime, function: function, entities: runtime.Freeze(runtime.VM.NewArray(names...)),
		times: runtime.Freeze(runtime.NewList(p.shape.Times)), scales: runtime.Freeze(runtime.NewList(p.shape.Scales)),
	}, nil
}

func (p *Plugin) giveBack(guest *interpreter) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, guest)
}

// response makes a new copy for each call, so that a script may sort or change it.
func (in *interpreter) response(r *ranked, sample int) goja.Value {
	times, curves := len(r.shape.Times), make([]any, len(r.shape.Entities))
	for e := range curves {
		curves[e] = in.NewList(r.curves(sample)[e*times:][:times])
	}
	outcome := goja.Undefined()
	if found := r.outcome(sample); found.class != "" {
		outcome = in.VM.ToValue(found.class)
	} else if r.shape.HasOutcome {
		outcome = in.VM.ToValue(r.Outcomes[sample])
	}
	response := in.VM.NewObject()
	for i, value := range []goja.Value{in.VM.NewArray(curves...), outcome, in.times, in.entities, in.scales} {
		script.Set(response, responseKeys[i], value)
	}
	return response
}

var responseKeys = []string{"curves", "outcome", "times", "entities", "scales"}

func (in *interpreter) call(r *ranked, a, b int) (float64, error) {
	result, err := in.Call(in.function, in.response(r, a), in.response(r, b))
	if err != nil {
		return 0, err
	}
	if goja.IsNumber(result) && math.Abs(result.ToFloat()) <= math.MaxFloat64 {
		return result.ToFloat(), nil
	}
	return 0, in.Guard(func() error {
		hint := ""
		if goja.IsNumber(result) && r.shape.Values() > 0 {
			hint = "; does it divide by zero where a curve is flat?"
		}
		return fmt.Errorf("%s: the similarity must return a finite number, not %s%s", r.function.Where, script.Describe(result), hint)
	})
}
