package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

func (m *machine) evaluate(node ast.Expression, env *environment) value {
	m.visit(node)
	switch node := node.(type) {
	case *ast.Identifier:
		return m.variable(node.Name.String(), env)
	case *ast.ThisExpression:
		return m.variable("this", env)
	case *ast.NumberLiteral:
		return m.adopt(m.function.runtime.VM.ToValue(node.Value))
	case *ast.StringLiteral:
		return m.adoptText(node.Value.String())
	case *ast.BooleanLiteral:
		return truthOf(node.Value)
	case *ast.NullLiteral:
		return null
	case *ast.RegExpLiteral:
		return m.adopt(m.evaluateInGoja("() => " + node.Literal))
	case *ast.TemplateLiteral:
		return m.template(node, env)
	case *ast.ArrayLiteral:
		return m.arrayLiteral(node.Value, env)
	case *ast.ObjectLiteral:
		return m.objectLiteral(node, env)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return m.newClosure(node, env, true)
	case *ast.DotExpression, *ast.BracketExpression:
		return m.property(m.member(node, env))
	case *ast.CallExpression:
		return m.callExpression(node, env)
	case *ast.NewExpression:
		return m.construct(node, env)
	case *ast.AssignExpression:
		return m.assignment(node, env)
	case *ast.UnaryExpression:
		if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
			return m.increment(node, env)
		}
		return m.unary(node.Operator, m.evaluate(node.Operand, env))
	case *ast.BinaryExpression:
		return m.operate(node.Operator, m.evaluate(node.Left, env), func() value { return m.evaluate(node.Right, env) })
	case *ast.ConditionalExpression:
		return m.choose(m.truth(m.evaluate(node.Test, env)),
			func() value { return m.evaluate(node.Consequent, env) }, func() value { return m.evaluate(node.Alternate, env) })
	case *ast.SequenceExpression:
		var last value
		for _, part := range node.Sequence {
			last = m.evaluate(part, env)
		}
		return last
	case *ast.Optional:
		return m.replace(m.evaluate(node.Expression, env), isNothing, func() value { return skipped })
	case *ast.OptionalChain:
		return m.orUndefined(m.evaluate(node.Expression, env), skipped)
	}
	m.refuse("%s", m.source(node))
	return nil
}

// operate applies a binary operator, and evaluates the right side only where JavaScript would.
func (m *machine) operate(operator token.Token, left value, right func() value) value {
	keep := func() value { return left }
	switch operator {
	case token.LOGICAL_AND:
		return m.choose(m.truth(left), right, keep)
	case token.LOGICAL_OR:
		return m.choose(m.truth(left), keep, right)
	case token.COALESCE:
		return m.replace(left, isNothing, right)
	}
	return m.binary(operator, left, right())
}

// replace gives another value wherever v passes a test.
func (m *machine) replace(v value, test func(value) bool, other func() value) value {
	return m.split(v, func(v value) value {
		if test(v) {
			return other()
		}
		return v
	})
}

func (m *machine) orUndefined(v value, missing marker) value {
	if _, varies := v.(*either); !varies && v != missing {
		return v
	}
	return m.replace(v, func(v value) bool { return v == missing }, func() value { return undefined })
}

// member evaluates the two halves of a.b or a[b].
func (m *machine) member(node ast.Expression, env *environment) (base, key value) {
	if dot, ok := node.(*ast.DotExpression); ok {
		return m.evaluate(dot.Left, env), text(dot.Identifier.Name.String())
	}
	bracket := node.(*ast.BracketExpression)
	base = m.evaluate(bracket.Left, env)
	return base, m.unlessSkipped(base, func() value { return m.evaluate(bracket.Member, env) })
}

// unlessSkipped does work only where a ?. chain has got this far.
func (m *machine) unlessSkipped(v value, work func() value) value {
	isSkipped := m.split(v, func(v value) value { return truthOf(v == skipped) })
	return m.choose(m.truth(isSkipped), func() value { return skipped }, work)
}

func (m *machine) template(node *ast.TemplateLiteral, env *environment) value {
	if node.Tag != nil {
		m.refuse("a tagged template")
	}
	joined := value(text(""))
	for i, element := range node.Elements {
		joined = m.binary(token.PLUS, joined, m.adoptText(element.Parsed.String()))
		if i < len(node.Expressions) {
			joined = m.binary(token.PLUS, joined, m.evaluate(node.Expressions[i], env))
		}
	}
	return joined
}

func (m *machine) arrayLiteral(elements []ast.Expression, env *environment) *array {
	list := m.newList(nil)
	for _, element := range elements {
		switch element := element.(type) {
		case nil:
			m.push(list, absent)
		case *ast.SpreadElement:
			m.iterate(m.evaluate(element.Expression, env), func(item value) { m.push(list, item) })
		default:
			m.push(list, m.evaluate(element, env))
		}
	}
	return list
}

func (m *machine) objectLiteral(node *ast.ObjectLiteral, env *environment) *object {
	o := m.newObject()
	for _, property := range node.Value {
		switch property := property.(type) {
		case *ast.PropertyShort:
			m.setField(o, property.Name.Name.String(), m.evaluate(&property.Name, env))
		case *ast.PropertyKeyed:
			if property.Kind != ast.PropertyKindValue {
				m.refuse("a getter or setter")
			}
			key := m.evaluate(property.Key, env)
			m.setProperty(o, key, m.evaluate(property.Value, env))
		case *ast.SpreadElement:
			m.copyFields(o, m.evaluate(property.Expression, env))
		}
	}
	return o
}
