package lower

import (
	"errors"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// maxScratch bounds the items of a routine's local arrays, at 256 MB for eight lanes.
const maxScratch = 4 << 20

// Routine is a call that compares two arguments and returns a number, lowered with loops and memory.
// What it prints is dropped, and what it changes does not outlast it.
type Routine struct {
	// Constants must be the content of a uniform bank.
	Constants []float64
	// Delegated says why each function that was delegated could not be lowered.
	Delegated []*Refusal

	g              *graph.Graph
	steps          []step
	result         graph.Node
	layouts        map[*buffer]*layout
	locals         []*buffer // in order of use
	endsLoopsEarly bool
}

// layout is the shape of a buffer and, for a table, its place among the constants.
type layout struct {
	start       int
	sizes       []int
	isScattered bool // it has a spare item after those, for the lanes that store nothing
}

func (l *layout) items() int {
	items := 1
	for _, size := range l.sizes {
		items = min(items*size, maxScratch+1)
	}
	return items
}

func (l *layout) room() int {
	if l.isScattered {
		return l.items() + 1
	}
	return l.items()
}

// Routine lowers one call whose arguments may hold an [Input]. Their other nodes must
// be constants of g, which should be new. delegate may be nil. The error is a [*Refusal].
func (f *Function) Routine(g *graph.Graph, delegate Delegate, args ...Value) (r *Routine, err error) {
	const mostDelegated = 8
	work := func(m *machine) { r = m.routine(args) }
	var delegated []*Refusal
	for needs := newRemedies(); ; {
		refusal := f.anyWay(g, settings{remedies: needs, delegate: delegate}, work)
		if refusal == nil {
			r.Delegated = delegated
			return r, nil
		} else if refusal.lone == nil || len(delegated) == mostDelegated {
			return nil, refusal
		}
		needs.delegate(refusal.lone)
		delegated = append(delegated, refusal)
	}
}

// anyWay tries the ways of lowering, from that which gives the quickest code.
func (f *Function) anyWay(g *graph.Graph, unrolled settings, work func(*machine)) *Refusal {
	rolled, irregular := unrolled, unrolled
	rolled.rolls = true
	irregular.rolls, irregular.irregular = true, true
	first := f.remedied(g, rolled, work)
	if first == nil {
		return nil
	}
	// Rolling forgets what does not follow a counter, such as the indexes of a fast Fourier transform,
	// and moving an array to memory cannot be undone. Either may have been what went wrong.
	others := []settings{unrolled, irregular}
	if first.Construct == doubtfulEnd {
		slices.Reverse(others)
	}
	cause := first
	for _, way := range others {
		refusal := f.remedied(g, way, work)
		if refusal == nil {
			return nil
		} else if way.irregular && (refusal.lone != nil || first.lone == nil) {
			cause = refusal // which is what remains when all else is allowed
		}
	}
	return cause
}

// remedied runs work again for as long as it finds new remedies.
func (f *Function) remedied(g *graph.Graph, chosen settings, work func(*machine)) *Refusal {
	for {
		if err := f.run(g, chosen, work); !errors.Is(err, errRestart) {
			refusal, _ := errors.AsType[*Refusal](err)
			return refusal
		}
	}
}

func (m *machine) routine(args []Value) *Routine {
	result := m.result(m.invoke(args))
	if result.Kind != NumberKind {
		m.refuse("a result that is not a number")
	}
	r := &Routine{g: m.g, steps: m.steps, result: m.g.Select(result.Doubt, m.g.Const(math.NaN()), result.Node), layouts: map[*buffer]*layout{}}
	if r.allocate() > maxScratch {
		m.refuse("arrays of over %d numbers in all", maxScratch)
	}
	return r
}

// flat is the index of an item within its whole buffer, but for what varies from lane to lane.
func (r *Routine) flat(p place) (flat affine) {
	for i, index := range p.path {
		flat = flat.times(r.layouts[p.buffer].sizes[i]).plus(index.affine, 1)
	}
	return flat
}

// resolve follows rows to the array that holds them.
func (p place) resolve() place {
	for p.buffer.within != nil {
		p = place{p.buffer.within.buffer, slices.Concat(p.buffer.within.path, p.path)}
	}
	return p
}

// allocate returns the items of all local arrays.
func (r *Routine) allocate() (scratch int) {
	var order []*buffer
	var measure func(steps []step, loops []*loop)
	measure = func(steps []step, loops []*loop) {
		for _, s := range steps {
			if s.loop != nil {
				r.endsLoopsEarly = r.endsLoopsEarly || s.loop.endsEarly
				measure(s.loop.steps, append(loops, s.loop))
				continue
			}
			p := s.place.resolve()
			if r.layouts[p.buffer] == nil {
				r.layouts[p.buffer], order = &layout{sizes: make([]int, len(p.path))}, append(order, p.buffer)
				copy(r.layouts[p.buffer].sizes, p.buffer.sizes)
			}
			for i, index := range p.path {
				if sizes := r.layouts[p.buffer].sizes; p.buffer.sizes == nil {
					sizes[i] = max(sizes[i], greatest(index.affine, loops)+1, index.limit)
				}
			}
			if s.store && p.varying() != nil {
				r.layouts[p.buffer].isScattered = true
			}
		}
	}
	measure(r.steps, nil)
	for _, b := range order {
		l := r.layouts[b]
		if b.constants != nil {
			l.start, r.Constants = len(r.Constants), append(r.Constants, b.constants...)
		} else if !b.isInput {
			r.locals, scratch = append(r.locals, b), scratch+l.items()
		}
	}
	return scratch
}
