package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

// cycle is a loop of any syntax.
type cycle struct {
	test  func() graph.Node
	body  func() // with the update
	start file.Idx
}

func (m *machine) loopStatement(node ast.Statement, env *environment, labels []string) {
	turn := func(body ast.Statement, env *environment) {
		m.withExit(token.CONTINUE, labels, func() { m.execute(body, env, nil) })
	}
	defer func(outer file.Idx) { m.frame.loop = outer }(m.frame.loop)
	m.frame.loop = node.Idx0()
	m.withExit(token.BREAK, []string{""}, func() {
		switch node := node.(type) {
		case *ast.WhileStatement:
			m.repeat(m.condition(node.Test, env), func() { turn(node.Body, env) })
		case *ast.DoWhileStatement:
			turn(node.Body, env)
			m.repeat(m.condition(node.Test, env), func() { turn(node.Body, env) })
		case *ast.ForStatement:
			m.forStatement(node, env, turn)
		case *ast.ForOfStatement:
			m.iterate(m.evaluate(node.Source, env), func(item value) { turn(node.Body, m.bindInto(node.Into, item, env)) })
		case *ast.ForInStatement:
			m.iterate(m.keysOf(m.evaluate(node.Source, env)), func(key value) { turn(node.Body, m.bindInto(node.Into, key, env)) })
		default:
			m.refuse("%s", m.source(node))
		}
	})
}

func (m *machine) condition(test ast.Expression, env *environment) func() graph.Node {
	return func() graph.Node {
		if test == nil {
			return graph.One
		}
		return m.truth(m.evaluate(test, env))
	}
}

func (m *machine) forStatement(node *ast.ForStatement, outer *environment, turn func(ast.Statement, *environment)) {
	env := &environment{parent: outer}
	switch start := node.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		m.evaluate(start.Expression, env)
	case *ast.ForLoopInitializerVarDeclList:
		m.initialise(start.List, env, false)
	case *ast.ForLoopInitializerLexicalDecl:
		m.declareAll(env, start.LexicalDeclaration.List, unset)
		m.initialise(start.LexicalDeclaration.List, env, true)
	}
	m.repeat(m.condition(node.Test, env), func() {
		own := &environment{parent: outer} // closures keep each turn's own variables
		for i, name := range env.names {
			m.declare(own, name, m.get(env.slots[i]))
		}
		turn(node.Body, own)
		m.unlessLeaving(func() {
			for i, variable := range own.slots {
				m.set(env.slots[i], m.get(variable))
			}
			if node.Update != nil {
				m.evaluate(node.Update, env)
			}
		})
	})
}

func (m *machine) bindInto(into ast.ForInto, v value, outer *environment) *environment {
	env := &environment{parent: outer}
	switch into := into.(type) {
	case *ast.ForDeclaration:
		m.declareAll(env, []*ast.Binding{{Target: into.Target}}, unset)
		m.bind(into.Target, nil, v, env)
	case *ast.ForIntoVar:
		m.bind(into.Binding.Target, nil, v, env)
	case *ast.ForIntoExpression:
		m.bind(into.Expression, nil, v, env)
	}
	return env
}

// iterate visits the items of anything that for-of takes.
func (m *machine) iterate(iterable value, visit func(value)) {
	m.split(iterable, func(iterable value) value {
		list, isArray := iterable.(*array)
		if isArray {
			iterable = m.sifted(list)
		}
		each := func(i number) { visit(m.property(list, i)) }
		switch source := iterable.(type) {
		case *sieve:
			list = source.items
			each = func(i number) {
				m.branch(m.truth(m.property(source.kept, i)), func() { visit(m.property(list, i)) }, nil)
			}
		case iterator:
			if m.get(source.used) != no {
				m.refuse("an iterator that is used twice")
			}
			m.set(source.used, yes)
			list = source.items
			if source.view != nil {
				each = func(i number) { visit(m.call(source.view, undefined, []value{m.property(list, i), i})) }
			}
		default:
			list = m.asArray(iterable)
		}
		m.count(func() number { return m.length(list) }, each)
		return undefined
	})
}

// count is for (i = 0; i < end(); i++).
func (m *machine) count(end func() number, visit func(i number)) {
	counter := m.newSlot(m.whole(0))
	m.withExit(token.BREAK, nil, func() {
		m.repeat(
			func() graph.Node { return m.exceeds(end(), m.get(counter), true) },
			func() {
				i := m.toNumber(m.get(counter))
				visit(i)
				m.set(counter, m.arithmetic(token.PLUS, i, m.whole(1)))
			},
		)
	})
}

// turn runs one turn of a loop, whose break is the innermost exit. It returns the test.
func (m *machine) turn(c cycle, tested func(), finished func()) graph.Node {
	holds := c.test()
	tested()
	m.branch(holds, func() {
		c.body()
		m.unlessLeaving(finished)
	}, func() { m.set(m.frame.exits[len(m.frame.exits)-1].taken, yes) })
	return holds
}

const doubtfulEnd = "a loop whose end depends on the values"

// progress is what is known of a loop so far. It is copied, as a turn may be tried twice.
type progress struct {
	last     []change // what the last unrolled turn did
	cost     int      // of that turn, in nodes
	wait     int      // turns to unroll before the next try at rolling
	failures int
	tries    int
	isOver   bool // a rolled loop has taken all the turns that remained
	doubtful int  // turns whose test depended on the arguments
}

// repeat evaluates a loop. It starts with no doubt, so that it depends on no more than it reads.
func (m *machine) repeat(test func() graph.Node, body func()) {
	earlier := m.truth(m.get(m.doubt))
	if earlier == graph.Zero || !m.rolls {
		m.takeTurns(test, body)
		return
	}
	m.set(m.doubt, no)
	m.takeTurns(test, body)
	m.doubtWhere(earlier)
}

// takeTurns unrolls one turn, which settles the types of variables
// and shows how they change, and then tries to roll the rest.
func (m *machine) takeTurns(test func() graph.Node, body func()) {
	mostDoubtful := 2000
	if m.rolls && !m.irregular {
		mostDoubtful = 64 // as an irregular lowering will do better
	}
	c := cycle{test, body, m.at}
	for p := (progress{wait: 1}); ; {
		next, ended := p, true
		m.unlessLeaving(func() {
			next = p
			if m.rolls && p.wait == 0 && m.roll(c, &next) {
				ended = next.isOver
			} else {
				ended = m.unroll(c, &next)
			}
		})
		p = next
		if ended {
			return
		}
		m.spend()
		if p.doubtful > mostDoubtful && m.irregular && p.failures > 0 {
			panic(m.unrolled)
		} else if p.doubtful > mostDoubtful {
			m.at = c.start
			m.refuse(doubtfulEnd)
		}
	}
}

// unroll evaluates one turn, and reports whether the loop has surely ended.
func (m *machine) unroll(c cycle, p *progress) (ended bool) {
	ended = true
	size, unsettled := m.g.Len(), len(m.unsettled)
	watch := &scope{condition: graph.One, watchOnly: true}
	m.commit(m.within(watch, func() {
		if holds := m.turn(c, func() {}, func() { ended = false }); holds != graph.One || m.leaving() != graph.Zero {
			p.doubtful++
		}
		m.settleRows(unsettled)
		if m.rolls && p.wait <= 1 {
			m.unlessLeaving(func() { p.last = m.observe(watch) })
		}
	}))
	p.cost, p.wait = m.g.Len()-size, max(0, p.wait-1)
	return ended
}

// observe returns a scope's changes as they stand here.
func (m *machine) observe(s *scope) []change {
	changes := make([]change, len(s.changes))
	for i, c := range s.changes {
		changes[i] = change{c.slot, blended(m.narrow(c.before)), blended(m.narrow(c.slot.value))}
	}
	return changes
}
