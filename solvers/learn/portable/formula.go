package portable

import (
	"errors"
	"sync"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// atOnce is the places that one run of a formula serves.
const atOnce = 64

// Formula changes some slices place by place, in vector code. Goroutines may share it.
type Formula struct{ runners sync.Pool }

type runner struct {
	machine      *lanes.Machine
	banks, tails [][]float64
	written      []bool
}

// Ready reports why formulas cannot run: the user has named a back end that this processor lacks.
func Ready() error {
	if name, reason := lanes.Backend(); name == "none" {
		return errors.New(reason)
	}
	return nil
}

// NewFormula takes a function that assigns to some of its values, one for each slice. The constants
// are the same in every place. It is compiled on first use, which panics unless [Ready].
func NewFormula(slices, constants int, assign func(g *graph.Graph, values, constants []graph.Node)) *Formula {
	written := make([]bool, slices)
	compile := sync.OnceValue(func() *lanes.Program {
		g, values, shared := graph.New(), make([]graph.Node, slices), make([]graph.Node, constants)
		for bank := range values {
			values[bank] = g.Var(bank, 0)
		}
		for i := range shared {
			shared[i] = g.Var(slices, i)
		}
		assign(g, values, shared)
		spec := lanes.Spec{Lanes: atOnce, Uniform: []int{slices}}
		for bank, value := range values {
			if written[bank] = value != g.Var(bank, 0); written[bank] {
				spec.Stores = append(spec.Stores, lanes.Store{Bank: bank, Value: value})
			}
		}
		program, err := lanes.Compile(g, spec)
		if err != nil {
			panic(err)
		}
		return program
	})
	f := &Formula{}
	f.runners.New = func() any {
		r := &runner{compile().NewMachine(), make([][]float64, slices+1), nil, written}
		for range slices {
			r.tails = append(r.tails, lanes.NewBank(atOnce))
		}
		r.banks[slices] = make([]float64, constants)
		r.tails = append(r.tails, r.banks[slices])
		return r
	}
	return f
}

// Apply takes slices of one length, which do not overlap.
func (f *Formula) Apply(constants []float64, slices ...[]float64) {
	r := f.runners.Get().(*runner)
	defer f.runners.Put(r)
	copy(r.banks[len(slices)], constants)
	whole := len(slices[0]) / atOnce * atOnce
	for first := 0; first < whole; first += atOnce {
		for bank, values := range slices {
			r.banks[bank] = values[first:]
		}
		r.machine.Run(r.banks...)
	}
	if whole == len(slices[0]) {
		return
	}
	for bank, values := range slices {
		copy(r.tails[bank], values[whole:])
	}
	r.machine.Run(r.tails...)
	for bank, values := range slices {
		if r.written[bank] {
			copy(values[whole:], r.tails[bank])
		}
	}
}
