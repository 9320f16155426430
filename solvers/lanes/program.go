package lanes

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
)

// Vector is the number of lanes in the widest register.
const Vector = 8

// Options shape a program.
type Options struct {
	// Lanes is a multiple of Vector, by default Vector itself. Small programs and
	// loops run faster with 16 or 32, as one vector then works while another waits.
	Lanes int
	// Uniform lists the banks that hold one value for all lanes.
	Uniform []int
	// Fuse lets a product and a sum be rounded once, x+0 be x, and powers take their quick
	// forms. Results then differ from the graph's own in the last bits, but still not between back ends.
	Fuse bool
}

// Store assigns a value to an item of a bank.
type Store struct {
	Bank, Index int
	Value       graph.Node
}

// Spec is a program without loops. Every Var is read before anything is stored, so
// a program can update its state in place.
type Spec struct {
	Lanes   int   // as in Options
	Uniform []int // as in Options
	Fuse    bool  // as in Options
	Stores  []Store
}

// Compile makes the program that spec describes.
func Compile(g *graph.Graph, spec Spec) (*Program, error) {
	b := NewBuilder(g)
	for _, s := range spec.Stores {
		b.Store(s.Bank, At(s.Index), s.Value)
	}
	return b.Compile(Options{spec.Lanes, spec.Uniform, spec.Fuse})
}

// Program is compiled code. Goroutines may share it, each with its own Machine.
// Its memory is released once it is unreachable.
type Program struct {
	lanes   int
	lengths []int // by bank
	cost    float64
	listing *code // for String
	// It is held in one of two forms.
	native      *native
	interpreter *interpreter
}

// Lanes returns the number of lanes that one Run serves.
func (p *Program) Lanes() int { return p.lanes }

// Len returns the least length of a bank. It is 0 for one that the program never touches.
func (p *Program) Len(bank int) int {
	if bank >= len(p.lengths) {
		return 0
	}
	return p.lengths[bank]
}

// Cost estimates the operations that a Run does for each lane. A Run cannot be
// interrupted, and holds up the garbage collector, so keep this under about 1e9.
func (p *Program) Cost() float64 { return p.cost }

// Machine runs a Program for one goroutine.
type Machine struct {
	lengths   []int
	banks     []unsafe.Pointer // storing them here keeps banks off stacks, which move
	native    *native
	frame     []float64
	interpret func(banks []unsafe.Pointer)
}

// NewMachine allocates the working memory for running p.
func (p *Program) NewMachine() *Machine {
	m := &Machine{lengths: p.lengths, banks: make([]unsafe.Pointer, len(p.lengths), len(p.lengths)+cacheLine), native: p.native}
	if p.native != nil {
		m.frame = p.native.newFrame()
	} else {
		m.interpret = p.interpreter.start()
	}
	return m
}

// cacheLine is the spare words that keep what one goroutine writes off another's line.
const cacheLine = 8

// Run runs the program once. It panics if a bank is shorter than [Program.Len].
// Banks from [NewBank] are the fastest.
func (m *Machine) Run(banks ...[]float64) {
	m.point(banks)
	m.run()
}

// Bind returns a function that runs the program on the same banks each time, and starts sooner than [Machine.Run].
func (p *Program) Bind(banks ...[]float64) func() {
	m := p.NewMachine()
	m.point(banks)
	if m.native == nil || m.native.passes > 1 {
		return m.run
	}
	m.native.point(m.frame, m.banks, 0)
	return func() {
		enter(m.native.entry, &m.frame[0])
		runtime.KeepAlive(m)
	}
}

func (m *Machine) point(banks [][]float64) {
	for i, length := range m.lengths {
		if length == 0 {
			continue
		}
		if i >= len(banks) || len(banks[i]) < length {
			panic(fmt.Sprintf("lanes: bank %d must hold %d values", i, length))
		}
		m.banks[i] = unsafe.Pointer(&banks[i][0])
	}
}

func (m *Machine) run() {
	if m.native != nil {
		m.native.run(m.frame, m.banks)
	} else {
		m.interpret(m.banks)
	}
}

// NewBank returns length zeros that start on a cache line, so that no vector straddles two.
func NewBank(length int) []float64 {
	room := make([]float64, length+2*Vector)
	arrays.PreferHugePages(room)
	skip := Vector - int(uintptr(unsafe.Pointer(&room[0]))/8%Vector)
	return room[skip : skip+length : skip+length]
}
