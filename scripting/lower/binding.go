package lower

import (
	"math"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// environment holds the variables of a block or call. The outermost one has a
// peephole on what the script had when its top level ended.
type environment struct {
	parent   *environment
	names    []string
	slots    []*slot
	peephole goja.Callable
}

func (m *machine) declare(env *environment, name string, v value) {
	env.names, env.slots = append(env.names, name), append(env.slots, m.newSlot(v))
}

// find returns a variable, and whether it was captured from the script.
func (m *machine) find(name string, env *environment) (variable *slot, captured bool) {
	for ; ; env = env.parent {
		if i := slices.Index(env.names, name); i >= 0 {
			return env.slots[i], env.parent == nil
		}
		if env.parent == nil {
			env.names, env.slots = append(env.names, name), append(env.slots, m.captureVariable(name, env.peephole))
			return env.slots[len(env.slots)-1], true
		}
	}
}

func (m *machine) captured(name string, peephole goja.Callable) value {
	vm := m.function.runtime.VM
	switch {
	case name == "undefined":
		return undefined
	case name == "Infinity":
		return m.constant(math.Inf(1))
	case name == "arguments":
		m.refuse("`arguments`")
	case name == register || peephole == nil && name[0] == '$':
		return builtin(name)
	case peephole == nil:
		return m.adopt(vm.Get(name))
	}
	found, err := m.function.runtime.Call(peephole, vm.ToValue(name))
	if err != nil {
		m.refuse("`%s`, which is not defined", name)
	}
	return m.adopt(found)
}

func (m *machine) variable(name string, env *environment) value {
	variable, _ := m.find(name, env)
	v := m.get(variable)
	if v == unset {
		m.throw("`" + name + "` before its declaration")
	}
	return v
}

// eachName visits the variables that a pattern binds.
func eachName(target ast.Expression, visit func(string)) {
	switch target := target.(type) {
	case *ast.Identifier:
		visit(target.Name.String())
	case *ast.AssignExpression:
		eachName(target.Left, visit)
	case *ast.PropertyShort:
		visit(target.Name.Name.String())
	case *ast.PropertyKeyed:
		eachName(target.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			eachName(element, visit)
		}
		eachName(target.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			eachName(property, visit)
		}
		eachName(target.Rest, visit)
	}
}

func (m *machine) declareAll(env *environment, bindings []*ast.Binding, v value) {
	for _, binding := range bindings {
		eachName(binding.Target, func(name string) {
			if !slices.Contains(env.names, name) {
				m.declare(env, name, v)
			}
		})
	}
}

// reference is something that can be assigned, with its object and key already evaluated.
type reference struct {
	get func() value
	set func(value)
}

// esbuild has already refused any assignment to a const.
func (m *machine) reference(target ast.Expression, env *environment) reference {
	switch target := target.(type) {
	case *ast.Identifier:
		name := target.Name.String()
		variable, captured := m.find(name, env)
		if captured {
			m.allowAssignment(name)
		}
		return reference{func() value { return m.variable(name, env) }, func(v value) { m.set(variable, v) }}
	case *ast.DotExpression, *ast.BracketExpression:
		base, key := m.member(target, env)
		return reference{func() value { return m.property(base, key) }, func(v value) { m.setProperty(base, key, v) }}
	case *ast.ArrayPattern:
		return reference{set: func(v value) { m.bindItems(target, v, env) }}
	case *ast.ObjectPattern:
		return reference{set: func(v value) { m.bindFields(target, v, env) }}
	}
	m.refuse("an assignment to %s", m.source(target))
	return reference{}
}

// bind assigns to a variable, property or pattern, with a default if v is undefined.
func (m *machine) bind(target, otherwise ast.Expression, v value, env *environment) {
	if withDefault, ok := target.(*ast.AssignExpression); ok {
		target, otherwise = withDefault.Left, withDefault.Right
	}
	to := m.reference(target, env)
	if otherwise != nil {
		v = m.replace(v, func(v value) bool { return v == undefined }, func() value { return m.evaluate(otherwise, env) })
	}
	to.set(v)
}

func (m *machine) bindItems(pattern *ast.ArrayPattern, v value, env *environment) {
	list := m.split(v, func(v value) value { return m.asArray(v) })
	for i, element := range pattern.Elements {
		if element != nil {
			m.bind(element, nil, m.property(list, m.whole(i)), env)
		}
	}
	if pattern.Rest != nil {
		m.bind(pattern.Rest, nil, m.callLibrary("rest", undefined, list, m.whole(len(pattern.Elements))), env)
	}
}

func (m *machine) bindFields(pattern *ast.ObjectPattern, v value, env *environment) {
	var taken []value
	for _, property := range pattern.Properties {
		switch property := property.(type) {
		case *ast.PropertyShort:
			key := text(property.Name.Name.String())
			m.bind(&property.Name, property.Initializer, m.property(v, key), env)
			taken = append(taken, key)
		case *ast.PropertyKeyed:
			key := m.evaluate(property.Key, env)
			m.bind(property.Value, nil, m.property(v, key), env)
			taken = append(taken, key)
		}
	}
	if pattern.Rest != nil {
		m.bind(pattern.Rest, nil, m.callLibrary("otherFields", undefined, v, m.newList(taken)), env)
	}
}

func (m *machine) assignment(node *ast.AssignExpression, env *environment) value {
	to := m.reference(node.Left, env)
	right := func() value { return m.evaluate(node.Right, env) }
	store := func(v value) value {
		m.visit(node)
		to.set(v)
		return v
	}
	switch node.Operator {
	case token.ASSIGN:
		return store(right())
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		return m.operate(node.Operator, to.get(), func() value { return store(right()) })
	}
	return store(m.operate(node.Operator, to.get(), right))
}

func (m *machine) increment(node *ast.UnaryExpression, env *environment) value {
	to, by := m.reference(node.Operand, env), 1
	if node.Operator == token.DECREMENT {
		by = -1
	}
	before := m.toNumber(to.get())
	after := m.arithmetic(token.PLUS, before, m.whole(by))
	to.set(after)
	if node.Postfix {
		return before
	}
	return after
}
