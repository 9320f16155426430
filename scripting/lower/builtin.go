package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/simkern/simkern/solvers/graph"
)

// builtin is a standard object or function, by a name such as "Math.max". The
// library's own primitives start with $.
type builtin string

func (b builtin) typeOf() string {
	if b == "Math" || b == "JSON" || b == "console" {
		return "object"
	}
	return "function"
}

// nativeNames knows the built-ins by identity, so that `const { abs } = Math` works.
func nativeNames(vm *goja.Runtime) map[*goja.Object]builtin {
	names := map[*goja.Object]builtin{}
	globals := strings.Fields("Math Number Array Object String Boolean Set Map RegExp isNaN isFinite parseFloat parseInt JSON console")
	for class := range typedClasses {
		globals = append(globals, string(class))
	}
	for _, name := range globals {
		global, ok := vm.Get(name).(*goja.Object)
		if !ok {
			continue
		}
		names[global] = builtin(name)
		if !slices.Contains([]string{"Math", "Number", "Array", "Object"}, name) {
			continue
		}
		for _, key := range global.GetOwnPropertyNames() {
			if member, ok := global.Get(key).(*goja.Object); ok && key != "prototype" {
				names[member] = builtin(name + "." + key)
			}
		}
	}
	return names
}

func (m *machine) callBuiltin(name builtin, args []value) value {
	first := argument(args, 0)
	switch name {
	case register:
		return first
	case "Number":
		if len(args) == 0 {
			return m.whole(0)
		}
		return m.toNumber(first)
	case "Object.keys":
		return m.keysOf(first)
	case "Object.hasOwn":
		return m.splitBoth(first, argument(args, 1), func(base, key value) value { return m.has(base, key, false) })
	case "Object.assign":
		return m.split(first, func(target value) value {
			o, ok := target.(*object)
			if !ok {
				m.refuse("Object.assign to something that is not an object")
			}
			for _, from := range args[1:] {
				m.copyFields(o, from)
			}
			return o
		})
	case "parseFloat", "parseInt", "Number.parseFloat", "Number.parseInt", "String", "Math.fround", "Math.imul", "Math.clz32":
		inGoja := func() value { return m.callInGoja(opaque{Object: m.export(name).(*goja.Object)}, undefined, args) }
		if name == "String" {
			return m.textOf("String", args, inGoja)
		}
		return inGoja()
	}
	if function, ok := strings.CutPrefix(string(name), "Math."); ok && slices.Contains(graph.Functions(), function) {
		return m.math(function, args)
	}
	return m.split(first, func(first value) value { return m.primitive(name, first, args) })
}

// primitive runs what the library cannot say in JavaScript.
func (m *machine) primitive(name builtin, first value, args []value) value {
	list, isArray := first.(*array)
	if isArray && (name == "$items" || name == "$kept") {
		first = m.sifted(list)
	}
	_, isSieve := first.(*sieve)
	if isNothing(first) && (name == "$push" || name == "$slide" || name == "$iterator") {
		m.throw("a method of undefined") // as for a row beyond a table's end
	}
	switch name {
	case "Array.isArray":
		return truthOf(isArray && list.typed == "" || isSieve)
	case "$classOf":
		if isArray {
			return text(list.typed)
		}
		return text("")
	case "$converted":
		return m.converted(first, typedClass(m.toText(args[1])))
	case "$isPlain":
		_, isObject := first.(*object)
		return truthOf(isObject)
	case "$isClosed": // its keys are all that can be read of it
		o, isObject := first.(*object)
		return truthOf(isObject && !o.complete && o.methods == nil)
	case "$push":
		m.push(list, args[1])
		return m.end(list, lengthEnd)
	case "$typed":
		list.typed = typedClass(m.toText(args[1]))
		return list
	case "$integer":
		return m.integer(first)
	case "$iterator":
		view, _ := argument(args, 1).(*closure)
		return iterator{list, m.newSlot(no), view}
	case "$sieve":
		return m.newSieve(list, args[1].(*array))
	case "$items":
		return first.(*sieve).items
	case "$kept":
		return first.(*sieve).kept
	case "$call":
		return m.call(first, args[1], m.listOf(args[2]))
	case "$isIrregular":
		return truthOf(m.irregular)
	case "$slide":
		return truthOf(m.slide(list, m.toNumber(args[1])))
	case "$doubt": // an irregular lowering can seldom rule it out
		if m.irregular {
			m.throw(m.toText(first))
		}
		fallthrough
	case "$refuse":
		m.refuse("%s", m.toText(first))
	}
	m.refuse("`%s`", name)
	return nil
}

func (m *machine) math(name string, args []value) number {
	count := 1
	switch name {
	case "max", "min":
		result := m.constant(emptyExtreme(name))
		for _, arg := range args {
			result = m.extremeOfTwo(name, result, m.toNumber(arg))
		}
		return result
	case "hypot":
		count = len(args)
	case "pow", "atan2":
		count = 2
	}
	nodes, operands := make([]graph.Node, count), make([]number, count)
	for i := range nodes {
		n := m.toNumber(argument(args, i))
		nodes[i], operands[i] = n.node, n
		if n.line != nil {
			if exact, ok := m.mathOfCounter(name, n); ok {
				return exact
			}
		}
	}
	node, err := m.g.Call(name, nodes...)
	if err != nil {
		m.refuse("Math.%s", name)
	}
	return m.traced(number{node: node}, name, operands...)
}

func (m *machine) mathOfCounter(name string, n number) (number, bool) {
	switch name {
	case "floor", "ceil", "round", "trunc":
		return n, true
	case "abs":
		positive, decided := m.decide(*n.line)
		if !positive {
			n = m.negate(n)
		}
		return m.withLine(m.g.Abs(n.node), *n.line), decided
	}
	return n, false
}

func emptyExtreme(name string) float64 {
	if name == "max" {
		return math.Inf(-1)
	}
	return math.Inf(1)
}

func (m *machine) extremeOfTwo(name string, a, b number) number {
	if a.node == m.g.Const(emptyExtreme(name)) {
		return b
	}
	node := m.g.Min(a.node, b.node)
	if name == "max" {
		node = m.g.Max(a.node, b.node)
	}
	operands := []number{a, b}
	above, decided := m.atLeast(a, b, false)
	if above != (name == "max") {
		a = b
	}
	if line, isWhole := m.lineOf(a); decided && isWhole {
		return m.withLine(node, line)
	}
	return m.traced(number{node: node}, name, operands...)
}

// extreme is Math.max or Math.min. It loops over a spread array, which may be long.
func (m *machine) extreme(function builtin, args []ast.Expression, env *environment) value {
	name := strings.TrimPrefix(string(function), "Math.")
	result := m.newSlot(m.constant(emptyExtreme(name)))
	include := func(v value) { m.set(result, m.extremeOfTwo(name, m.toNumber(m.get(result)), m.toNumber(v))) }
	for _, arg := range args {
		if spread, ok := arg.(*ast.SpreadElement); ok {
			m.iterate(m.evaluate(spread.Expression, env), include)
		} else {
			include(m.evaluate(arg, env))
		}
	}
	return m.get(result)
}
