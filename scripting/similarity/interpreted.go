package similarity

import (
	"fmt"
	"sync"

	"github.com/simkern/simkern/models/study"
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
			if err := tile.Stopped(); err != nil {
				return err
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
	check := len(r.repeated) <= checkAllUpTo || int(r.ranks[a]+r.ranks[b])%checkEvery == 1
	work := func() (float64, error) { return r.evaluate(a, b, check && r.ranks[a] != r.ranks[b]) }
	switch {
	case r.shape.Values() == 0:
		z, err = r.memo.get(pairKey{outcomes: [2]outcome{r.outcome(a), r.outcome(b)}}, work)
	case r.repeated[int(r.ranks[a])] || r.repeated[int(r.ranks[b])]:
		z, err = r.memo.get(pairKey{ranks: [2]float64{r.ranks[a], r.ranks[b]}, trial: r.serial}, work)
	default:
		z, err = work()
	}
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
	z, err := guest.compare(r, a, b)
	if err != nil || !bothWays {
		return z, err
	}
	reversed, err := guest.compare(r, b, a)
	if err == nil && !isSymmetric(z, reversed) {
		err = fmt.Errorf("%s: the similarity is not symmetric: it gives %g one way round and %g the other", r.function.Where, z, reversed)
	}
	return z, err
}

// TryPair implements [study.Traceable]. Nothing else may use the plugin meanwhile.
func (p *Plugin) TryPair(two *study.Responses, aloud bool) (float64, error) {
	p.console.chosen = &aloud
	return p.rank(two).evaluate(0, 1, false)
}
