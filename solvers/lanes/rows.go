package lanes

import (
	"fmt"
	"sync"

	"github.com/simkern/simkern/solvers/graph"
)

// Rows evaluates formulas over the rows of a table. Goroutines may share it.
type Rows struct {
	program *Program
	columns []int // those that the formulas read
	outputs int
	spare   sync.Pool // of *rowBlock
}

type rowBlock struct {
	machine *Machine
	in, out []float64
}

const rowLanes = 4 * Vector

// CompileRows prepares formulas in which Var(0, c) is column c of a row, and Var(1, k)
// is shared value k, the same for all rows. The results are those of [graph.Graph.Eval].
func CompileRows(g *graph.Graph, formulas []graph.Node) (*Rows, error) {
	const in, shared, out = 0, 1, 2
	r := &Rows{outputs: len(formulas)}
	packed := graph.New()
	var err error
	formulas = packed.Copy(g, formulas, func(bank, index int) graph.Node {
		if bank == in {
			r.columns = append(r.columns, index)
			return packed.Var(in, len(r.columns)-1)
		}
		if bank != shared {
			err = fmt.Errorf("lanes: a formula over rows reads bank %d", bank)
		}
		return packed.Var(shared, index)
	})
	if err != nil {
		return nil, err
	}
	spec := Spec{Lanes: rowLanes, Uniform: []int{shared}}
	for i, n := range formulas {
		spec.Stores = append(spec.Stores, Store{out, i, n})
	}
	if r.program, err = Compile(packed, spec); err != nil {
		return nil, err
	}
	r.spare.New = func() any {
		return &rowBlock{r.program.NewMachine(), NewBank(len(r.columns) * rowLanes), NewBank(r.outputs * rowLanes)}
	}
	return r, nil
}

// Eval fills out, which has a row of results for each row of the table. Both are
// stored row after row, and a row of the table is width long.
func (r *Rows) Eval(out, table []float64, width int, shared []float64) {
	if r.outputs == 0 {
		return
	}
	block := r.spare.Get().(*rowBlock)
	defer r.spare.Put(block)
	for first, rows := 0, len(out)/r.outputs; first < rows; first += rowLanes {
		count := min(rowLanes, rows-first)
		for i, column := range r.columns {
			for lane := range count {
				block.in[i*rowLanes+lane] = table[(first+lane)*width+column]
			}
		}
		block.machine.Run(block.in, shared, block.out)
		for lane := range count {
			results := out[(first+lane)*r.outputs:][:r.outputs]
			for i := range results {
				results[i] = block.out[i*rowLanes+lane]
			}
		}
	}
}
