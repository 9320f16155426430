package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

// frame is the state of the function being evaluated.
type frame struct {
	exits     []exit // outermost first; the first is the function's own
	result    *slot
	depth     int
	inLibrary bool
	lone      ast.Node // the outermost function being called that could be delegated
	loop      file.Idx // where its innermost loop begins
}

// exit is where a return, break or continue goes. Such a jump only sets taken, and
// what follows it is evaluated under the condition that no exit has been taken.
type exit struct {
	jump   token.Token // RETURN, BREAK or CONTINUE
	labels []string    // "" if it takes a jump with no label
	taken  *slot
}

// withExit runs work as the target of a kind of jump.
func (m *machine) withExit(jump token.Token, labels []string, work func()) {
	outer := m.frame.exits
	m.frame.exits = append(slices.Clip(outer), exit{jump, labels, m.newSlot(no)})
	work()
	m.frame.exits = outer
}

func (m *machine) jump(kind token.Token, label string) {
	for _, e := range slices.Backward(m.frame.exits) {
		if e.jump == kind && slices.Contains(e.labels, label) {
			m.set(e.taken, yes)
			return
		}
	}
}

// leaving is the condition under which a jump is under way.
func (m *machine) leaving() graph.Node {
	condition := graph.Zero
	for _, e := range m.frame.exits {
		if e.taken.value != no {
			condition = m.g.Or(condition, m.truth(m.get(e.taken)))
		}
	}
	return m.known(condition)
}

func (m *machine) unlessLeaving(work func()) { m.branch(m.leaving(), nil, work) }

// enter declares what a block declares, which shadows outer names from its start.
func (m *machine) enter(statements []ast.Statement, outer *environment) *environment {
	env := &environment{parent: outer}
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.LexicalDeclaration:
			m.declareAll(env, statement.List, unset)
		case *ast.FunctionDeclaration:
			m.declare(env, statement.Function.Name.Name.String(), m.newClosure(statement.Function, env, false))
		case *ast.ClassDeclaration:
			m.visit(statement)
			m.refuse("a class")
		}
	}
	return env
}

func (m *machine) executeAll(statements []ast.Statement, env *environment) {
	for i, statement := range statements {
		if m.leaving() != graph.Zero {
			m.unlessLeaving(func() { m.execute(statement, env, nil); m.executeAll(statements[i+1:], env) })
			return
		}
		m.execute(statement, env, nil)
	}
}

func (m *machine) execute(node ast.Statement, env *environment, labels []string) {
	if node == nil {
		return
	}
	m.visit(node)
	switch node := node.(type) {
	case *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.DebuggerStatement:
	case *ast.ExpressionStatement:
		m.evaluate(node.Expression, env)
	case *ast.BlockStatement:
		m.executeAll(node.List, m.enter(node.List, env))
	case *ast.LexicalDeclaration:
		m.initialise(node.List, env, true)
	case *ast.VariableStatement:
		m.initialise(node.List, env, false)
	case *ast.IfStatement:
		m.branch(m.truth(m.evaluate(node.Test, env)),
			func() { m.execute(node.Consequent, env, nil) }, func() { m.execute(node.Alternate, env, nil) })
	case *ast.ReturnStatement:
		result := value(undefined)
		if node.Argument != nil {
			result = m.evaluate(node.Argument, env)
		}
		m.finish(result)
	case *ast.BranchStatement:
		label := ""
		if node.Label != nil {
			label = node.Label.Name.String()
		}
		m.jump(node.Token, label)
	case *ast.LabelledStatement:
		label := node.Label.Name.String()
		m.withExit(token.BREAK, []string{label}, func() { m.execute(node.Statement, env, append(slices.Clip(labels), label)) })
	case *ast.SwitchStatement:
		m.switchStatement(node, env)
	case *ast.ThrowStatement:
		m.throw("a throw that is always reached")
	case *ast.TryStatement:
		m.refuse("try and catch")
	default:
		m.loopStatement(node, env, append(slices.Clip(labels), ""))
	}
}

func (m *machine) finish(result value) {
	m.set(m.frame.result, result)
	m.jump(token.RETURN, "")
}

// initialise runs declarations. A var with no value keeps the one it has.
func (m *machine) initialise(bindings []*ast.Binding, env *environment, lexical bool) {
	for _, binding := range bindings {
		if binding.Initializer != nil {
			m.bind(binding.Target, nil, m.evaluate(binding.Initializer, env), env)
		} else if lexical {
			m.bind(binding.Target, nil, undefined, env)
		}
	}
}

func (m *machine) switchStatement(node *ast.SwitchStatement, outer *environment) {
	subject := m.evaluate(node.Discriminant, outer)
	var statements []ast.Statement
	for _, clause := range node.Body {
		statements = append(statements, clause.Consequent...)
	}
	env := m.enter(statements, outer)
	from := func(first int) {
		for _, clause := range node.Body[first:] {
			m.executeAll(clause.Consequent, env)
		}
	}
	var try func(i int)
	try = func(i int) {
		switch {
		case i == len(node.Body) && node.Default >= 0:
			from(node.Default)
		case i == len(node.Body):
		case node.Body[i].Test == nil:
			try(i + 1)
		default:
			matches := m.binary(token.STRICT_EQUAL, subject, m.evaluate(node.Body[i].Test, env))
			m.branch(m.truth(matches), func() { from(i) }, func() { try(i + 1) })
		}
	}
	m.withExit(token.BREAK, []string{""}, func() { try(0) })
}
