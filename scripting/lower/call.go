package lower

import (
	_ "embed" // for the library
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

type closure struct {
	*definition
	env       *environment
	inLibrary bool
}

func (*closure) typeOf() string { return "function" }

//go:embed library.js
var librarySource string

var librarySyntax = sync.OnceValue(func() *ast.Program {
	program, err := goja.Parse("library.js", librarySource)
	if err != nil {
		panic(err)
	}
	return program
})

func (m *machine) loadLibrary() *environment {
	m.frame.inLibrary = true
	defer func() { m.frame.inLibrary = false }()
	return m.enter(librarySyntax().Body, &environment{})
}

func (env *environment) has(name string) bool { return slices.Contains(env.names, name) }

func (m *machine) callLibrary(name string, this value, args ...value) value {
	return m.call(m.variable(name, m.library), this, args)
}

// newClosure evaluates a function. If it is an expression, its name is bound within it.
func (m *machine) newClosure(literal ast.Expression, env *environment, isExpression bool) *closure {
	c := &closure{define(literal), env, m.frame.inLibrary}
	if c.definition == nil {
		m.visit(literal)
		m.refuse("a generator or async function")
	}
	if isExpression && c.name != nil {
		c.env = &environment{parent: env}
		m.declare(c.env, c.name.Name.String(), c)
	}
	return c
}

func (m *machine) callExpression(node *ast.CallExpression, env *environment) value {
	var function, key value
	this := value(undefined)
	callee := node.Callee
	optional, isOptional := callee.(*ast.Optional)
	if isOptional {
		callee = optional.Expression
	}
	switch callee.(type) {
	case *ast.DotExpression, *ast.BracketExpression:
		this, key = m.member(callee, env)
		if special := m.specialMethod(this, key); special != nil {
			return special(m.arguments(node.ArgumentList, env))
		}
		function = m.property(this, key)
	default:
		function = m.evaluate(callee, env)
	}
	if isOptional {
		function = m.replace(function, isNothing, func() value { return skipped })
	}
	return m.unlessSkipped(function, func() value {
		if name, ok := function.(builtin); ok && (name == "Math.max" || name == "Math.min") {
			return m.extreme(name, node.ArgumentList, env)
		} else if _, ok := function.(opaque); ok && !hasPureMethods(this) {
			m.refuse("a call of %s", m.source(node.Callee))
		}
		args := m.arguments(node.ArgumentList, env)
		m.visit(node)
		var call spelling
		if method, ok := key.(text); ok && m.spellingOf(this).code != "" {
			call = m.spellCall(this, "."+string(method), args)
		}
		result := m.call(function, this, args)
		if result != this {
			m.noteResult(result, call)
		}
		return result
	})
}

func (m *machine) arguments(list []ast.Expression, env *environment) []value {
	var args []value
	for _, argument := range list {
		if spread, ok := argument.(*ast.SpreadElement); ok {
			args = append(args, m.listOf(m.evaluate(spread.Expression, env))...)
		} else {
			args = append(args, m.evaluate(argument, env))
		}
	}
	return args
}

func (m *machine) call(function, this value, args []value) value {
	return m.split(function, func(function value) value {
		switch function := function.(type) {
		case *closure:
			return m.callAlone(function, this, args)
		case builtin:
			if owner, member, _ := strings.Cut(string(function), "."); isTypedClass(owner) {
				return m.callLibrary("typed_"+member, this, append([]value{text(owner)}, args...)...)
			} else if m.library.has(owner + "_" + member) {
				return m.callLibrary(owner+"_"+member, this, args...)
			}
			return m.callBuiltin(function, args)
		case opaque:
			return m.callInGoja(function, this, args)
		}
		m.throw("a call of something that is not a function")
		return nil
	})
}

func (m *machine) callClosure(c *closure, this value, args []value) value {
	caller, calledAt, site := m.frame, m.at, m.site
	if caller.depth >= maxCallDepth {
		panic(exhausted{m.refusal("a function that calls itself without a fixed end")})
	}
	m.frame = frame{result: m.newSlot(unset), depth: caller.depth + 1, inLibrary: c.inLibrary, lone: caller.lone}
	env := m.bindParameters(c, this, args)
	var result value
	if concise, ok := c.body.(*ast.ExpressionBody); ok {
		result = m.evaluate(concise.Expression, env)
	} else {
		for _, declaration := range c.variables {
			m.declareAll(env, declaration.List, undefined)
		}
		m.withExit(token.RETURN, []string{""}, func() {
			m.execute(c.body.(*ast.BlockStatement), env, nil)
			m.unlessLeaving(func() { m.finish(undefined) })
		})
		result = m.get(m.frame.result)
	}
	m.frame, m.site = caller, site
	if calledAt != 0 {
		m.at = calledAt
	}
	return result
}

func (m *machine) bindParameters(c *closure, this value, args []value) *environment {
	env := &environment{parent: c.env}
	if !c.arrow {
		m.declare(env, "this", this)
	}
	m.declareAll(env, c.parameters.List, unset)
	for i, parameter := range c.parameters.List {
		m.bind(parameter.Target, parameter.Initializer, argument(args, i), env)
	}
	if rest := c.parameters.Rest; rest != nil {
		eachName(rest, func(name string) { m.declare(env, name, unset) })
		m.bind(rest, nil, m.newList(args[min(len(args), len(c.parameters.List)):]), env)
	}
	return env
}

func argument(args []value, i int) value {
	if i < len(args) {
		return args[i]
	}
	return undefined
}

func (m *machine) construct(node *ast.NewExpression, env *environment) value {
	callee := m.evaluate(node.Callee, env)
	if own, ok := callee.(*class); ok {
		return m.instantiate(own, m.arguments(node.ArgumentList, env))
	}
	switch class, _ := callee.(builtin); {
	case class == "Array", isTypedClass(string(class)):
		return m.call(class, undefined, m.arguments(node.ArgumentList, env))
	case class == "Set", class == "Map", class == "RegExp":
		var args []goja.Value
		for _, arg := range m.arguments(node.ArgumentList, env) {
			args = append(args, m.export(arg))
		}
		made := m.evaluateInGoja("(...args) => new "+string(class)+"(...args)", args...).(*goja.Object)
		m.madeHere[made] = true
		return m.adopt(made)
	}
	m.refuse("new %s", m.source(node.Callee))
	return nil
}
