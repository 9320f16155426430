package lower

import (
	"fmt"
	"runtime"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/simkern/simkern/solvers/graph"
)

// machine evaluates one call. It unwinds by panicking with a *Refusal, a thrown, an
// exhausted, a restart or a needsMemory; [Function.run] lets none of them out.
type machine struct {
	context
	settings
	g        *graph.Graph
	function *Function

	at         file.Idx // the last place in the user's code
	site       site
	inputItems int // in the largest
	clock      int // orders the births of slots and the openings of scopes
	effort
	longPicks int
	unrolled  *Refusal // why the last long loop had to be unrolled

	frozen   []*string // the marks on the sources of records
	doubt    *slot
	assumed  map[graph.Node]bool
	adopted  map[*goja.Object]value
	natives  map[*goja.Object]builtin
	library  *environment
	adopting *goja.Object // the captured value whose parts are being adopted

	captures     map[string][]capture
	madeHere     map[*goja.Object]bool
	loaded       map[graph.Node]place // from inputs
	descriptions map[string]int
	cached       map[cacheKey]cached
	cacheUses    int
	retraceable  map[likeCalls]trace
	uses         map[value]use
	spellings    map[value]spelling

	traces bool    // whether numbers that are not finite get their origin
	missed *Origin // of the last undefined that was read
}

// settings are all zero for a plain [Function.Call].
type settings struct {
	rolls     bool // whether loops may become loops of the lane program
	irregular bool // whether the values may decide indexes, lengths and the ends of loops
	remedies  *remedies
	delegate  Delegate
}

// context is the part of a machine that goes back to what it was when a scope is abandoned.
type context struct {
	scopes    []*scope
	loops     []*loop // that are being rolled, outermost first
	steps     []step  // of the innermost of those
	unsettled []unsettledRow
	frame     frame
}

// thrown is raised where the script would throw.
type thrown struct{ *Refusal }

// exhausted is raised at a limit. Unlike a refusal, it is not worth another try.
type exhausted struct{ *Refusal }

func (f *Function) run(g *graph.Graph, chosen settings, work func(*machine)) (err error) {
	m := &machine{
		g: g, function: f, settings: chosen, effort: effort{firstNode: g.Len(), paid: map[inputItem]bool{}},
		assumed: map[graph.Node]bool{}, adopted: map[*goja.Object]value{},
		captures: map[string][]capture{}, madeHere: map[*goja.Object]bool{}, loaded: map[graph.Node]place{}, descriptions: map[string]int{},
		retraceable: map[likeCalls]trace{}, cached: map[cacheKey]cached{}, uses: map[value]use{}, spellings: map[value]spelling{},
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Refusal:
			err = cause
		case restart:
			err = errRestart
		case thrown:
			err = cause.Refusal
		case exhausted:
			err = cause.Refusal
		case runtime.Error: // goja gives the right answer whatever went wrong here
			err = m.refusal("a construct on which the compiler fails (" + cause.Error() + ")")
		default:
			panic(cause)
		}
	}()
	m.guarded(func() { m.natives = nativeNames(f.runtime.VM) })
	m.doubt, m.library = m.newSlot(no), m.loadLibrary()
	work(m)
	return nil
}

// guarded runs work that calls goja under the script's limits. The lowering as a whole
// is not timed, since its outcome must not depend on the machine's speed.
func (m *machine) guarded(work func()) {
	var own unwinding
	err := m.function.runtime.Guard(func() error {
		own, _ = catch[unwinding](work)
		return nil
	})
	if own != nil {
		panic(own)
	} else if err != nil {
		m.refuse("an error (%v)", err)
	}
}

// unwinding is any of the machine's own panics.
type unwinding interface{ unwinds() }

func (*Refusal) unwinds()    {}
func (needsMemory) unwinds() {}

func (m *machine) refusal(construct string) *Refusal {
	return &Refusal{Where: m.where(m.at), Construct: construct, lone: m.frame.lone}
}

func (m *machine) where(at file.Idx) string {
	if at == 0 {
		return m.function.where
	}
	return m.function.runtime.Bundle.Position(at)
}

func (m *machine) refuse(format string, args ...any) { panic(m.refusal(fmt.Sprintf(format, args...))) }

func (m *machine) throw(construct string) { panic(thrown{m.refusal(construct)}) }

// visit notes the place for messages, and counts the work.
func (m *machine) visit(node ast.Node) {
	if m.frame.inLibrary {
		m.site.library = node
	} else {
		m.at, m.site = node.Idx0(), site{own: node}
	}
	m.spend()
}

// descend counts a step into an array's items, which may hold the array itself. It returns the way back.
func (m *machine) descend() func() {
	if m.frame.depth++; m.frame.depth > maxCallDepth {
		m.refuse("an array that holds itself")
	}
	return func() { m.frame.depth-- }
}

// source quotes the start of a node.
func (m *machine) source(node ast.Node) string {
	syntax := m.function.runtime.Bundle.Syntax.File
	if m.frame.inLibrary {
		return "a built-in function"
	}
	start, end := int(node.Idx0())-syntax.Base(), int(node.Idx1())-syntax.Base()
	code := []rune(syntax.Source()[start:max(start, min(end, start+200, len(syntax.Source())))])
	for i, r := range code {
		if r == '\n' || i == 40 {
			return "`" + string(code[:i]) + "…`"
		}
	}
	return "`" + string(code) + "`"
}

// fresh returns a variable that stands for something a [Routine] supplies later.
func (m *machine) fresh() graph.Node { return m.g.Var(0, m.tick()) }

func (m *machine) tick() int {
	m.clock++
	return m.clock
}
