package lower

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/solvers/graph"
)

// Constants pass between the machine and goja, which runs what concerns only them.

const changesCaptured = "a change to an array or object that outlives the call"

// adopt turns one of goja's values into a constant.
func (m *machine) adopt(v goja.Value) value {
	object, isObject := v.(*goja.Object)
	switch {
	case v == nil || goja.IsUndefined(v):
		return undefined
	case goja.IsNull(v):
		return null
	case isObject:
		if _, ok := m.adopted[object]; !ok {
			m.guarded(func() { m.adoptWithin(cmp.Or(m.adopting, object), func() { m.adoptObject(object) }) })
		}
		return m.adopted[object]
	case goja.IsNumber(v):
		return m.constant(v.ToFloat())
	case goja.IsString(v):
		return m.adoptText(v.String())
	case v.ExportType().Kind() == reflect.Bool:
		return truthOf(v.ToBoolean())
	}
	m.refuse("a BigInt or Symbol")
	return nil
}

// adoptWithin makes what work adopts a part of a captured value, with which it is thawed.
func (m *machine) adoptWithin(captured *goja.Object, work func()) {
	defer func(outer *goja.Object) { m.adopting = outer }(m.adopting)
	m.adopting = captured
	work()
}

func (m *machine) adoptText(s string) text {
	if strings.ContainsRune(s, '\uFFFD') {
		m.refuse("text that is not well formed")
	}
	return text(s)
}

func (m *machine) adoptObject(source *goja.Object) {
	m.spend()
	m.adopted[source] = opaque{source, classOf(source)}
	if syntax, peephole := m.function.registered(source); syntax != nil && syntax.class != nil {
		m.adopted[source] = &class{syntax, source, &environment{peephole: peephole}}
	} else if syntax != nil {
		c := &closure{definition: syntax, env: &environment{peephole: peephole}}
		m.adopted[source] = c
		if syntax.name != nil {
			m.declare(c.env, syntax.name.Name.String(), c)
		}
	} else if name, ok := m.natives[source]; ok {
		m.adopted[source] = name
	} else if source.ExportType() == reflect.TypeFor[goja.Proxy]() {
		m.refuse("a Proxy")
	} else if prototype := source.Prototype(); prototype == m.prototype("Array") {
		m.adoptArray(source, "")
	} else if class := classOf(source); isTypedClass(class) && prototype == m.prototype(class) {
		m.adoptArray(source, typedClass(class))
	} else if prototype == nil || prototype == m.prototype("Object") {
		o := m.newObject()
		o.source, o.frozen, o.root, m.adopted[source] = source, changesCaptured, root{captured: m.adopting}, o
	}
	if m.isThawed(root{captured: m.adopting}) {
		m.unfreeze(m.adopted[source])
	}
}

func (m *machine) adoptArray(source *goja.Object, typed typedClass) {
	const longest = 1 << 20
	length := source.Get("length").ToInteger()
	if length > longest {
		m.refuse("a captured array of over %d items", longest)
	}
	list := m.newList(slices.Repeat([]value{absent}, int(length)))
	list.frozen, list.root, list.typed, m.adopted[source] = changesCaptured, root{captured: m.adopting}, typed, list
	keys := 0
	for i, item := range list.items {
		if found := source.Get(strconv.Itoa(i)); found != nil {
			item.value, keys = m.adopt(found), keys+1
		}
	}
	if len(source.Keys()) > keys {
		m.refuse("an array with named properties")
	}
}

func (m *machine) adoptField(source *goja.Object, key string) value {
	vm := m.function.runtime.VM
	describe, _ := goja.AssertFunction(vm.Get("Object").ToObject(vm).Get("getOwnPropertyDescriptor"))
	descriptor, ok := m.apply(describe, goja.Undefined(), source, vm.ToValue(key)).(*goja.Object)
	if !ok {
		return absent
	} else if descriptor.Get("value") == nil {
		m.refuse("a getter")
	}
	return m.adopt(descriptor.Get("value"))
}

// export hands goja a constant.
func (m *machine) export(v value) goja.Value {
	vm := m.function.runtime.VM
	switch v := blended(m.narrow(v)).(type) {
	case number:
		if x, known := m.g.Value(v.node); known {
			return vm.ToValue(x)
		}
	case boolean:
		if v == yes || v == no {
			return vm.ToValue(graph.Node(v) == graph.One)
		}
	case text:
		return vm.ToValue(string(v))
	case nothing:
		if v == null {
			return goja.Null()
		}
		return goja.Undefined()
	case builtin:
		found := goja.Value(vm.GlobalObject())
		for key := range strings.SplitSeq(string(v), ".") {
			found = found.ToObject(vm).Get(key)
		}
		return found
	case opaque:
		if hasPureMethods(v) {
			return v.Object
		}
		m.refuse("an object of a class")
	case *array:
		return m.exportArray(v)
	case *object, *closure, *class:
		m.refuse("an object or function used as text, as a key, or in a Set or Map")
	}
	m.refuse(variesAsText)
	return nil
}

func (m *machine) exportArray(a *array) goja.Value {
	defer m.descend()()
	var items []any // goja's signature
	for _, item := range m.listOf(a) {
		items = append(items, m.export(item))
	}
	return m.function.runtime.VM.NewArray(items...)
}

// apply calls a function of goja's.
func (m *machine) apply(function goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value) {
	var err error
	m.work += 10
	m.guarded(func() { result, err = function(this, args...) })
	if err != nil {
		m.throw("an error (" + err.Error() + ")")
	}
	return result
}

func (m *machine) evaluateInGoja(function string, args ...goja.Value) goja.Value {
	m.work += 100
	compiled, err := m.function.runtime.VM.RunString(function) // which only makes a closure
	if err != nil {
		m.refuse("an error (%v)", err)
	}
	callable, _ := goja.AssertFunction(compiled)
	return m.apply(callable, goja.Undefined(), args...)
}

func (m *machine) spread(iterable goja.Value) *array {
	return m.adopt(m.evaluateInGoja("items => [...items]", iterable)).(*array)
}

// pureMethods lists, by class, what may be asked of an opaque constant.
var pureMethods = map[string][]string{
	"RegExp": {"test", "source"},
	"Set":    {"has", "size", "keys", "values"},
	"Map":    {"has", "get", "size", "keys", "values", "entries"},
}

func classOf(o *goja.Object) string {
	if tag := o.GetSymbol(goja.SymToStringTag); tag != nil {
		return tag.String()
	}
	return o.ClassName()
}

func hasPureMethods(v value) bool {
	if o, ok := v.(opaque); ok {
		return pureMethods[o.class] != nil
	}
	_, varies := v.(*either)
	return varies || isPrimitive(v) && !isNothing(v)
}

// nativeProperty reads a property of a constant, or of a built-in such as Math.
func (m *machine) nativeProperty(base value, name string) value {
	if o, ok := base.(opaque); ok {
		if class := o.class; !slices.Contains(pureMethods[class], name) {
			m.refuse("`%s` of an object of a class", name)
		} else if class == "RegExp" && strings.ContainsAny(o.Get("flags").String(), "gy") {
			m.refuse("a regular expression that remembers its place")
		}
	} else if owner, ok := base.(builtin); ok && (name == "call" || name == "apply") {
		return m.method("Function", "function", name)
	} else if isTypedClass(string(owner)) && (name == "from" || name == "of") { // which all those classes share
		return owner + "." + builtin(name)
	}
	return m.adopt(m.lookUp(m.export(base).ToObject(m.function.runtime.VM), name))
}

// lookUp reads a property, which may run a getter.
func (m *machine) lookUp(object *goja.Object, name string) (found goja.Value) {
	m.guarded(func() { found = object.Get(name) })
	return found
}

// callInGoja calls a method of a constant with constant arguments.
func (m *machine) callInGoja(function opaque, this value, args []value) value {
	callable, ok := goja.AssertFunction(function.Object)
	_, isBuiltin := m.natives[function.Object]
	if !ok || !isBuiltin && !hasPureMethods(this) {
		m.refuse("a function that is neither plain JavaScript nor a known built-in")
	}
	var call func(exported []goja.Value, rest []value) value
	call = func(exported []goja.Value, rest []value) value {
		if len(rest) > 0 {
			return m.split(rest[0], func(v value) value { return call(append(slices.Clip(exported), m.export(v)), rest[1:]) })
		}
		result := m.apply(callable, exported[0], exported[1:]...)
		object, isObject := result.(*goja.Object)
		foreign, _ := m.adopt(result).(opaque)
		switch {
		case strings.HasSuffix(foreign.class, "Iterator"):
			return iterator{items: m.spread(object), used: m.newSlot(no)}
		case isObject && object.ClassName() == "Array" && goja.IsString(exported[0]):
			return m.newList(m.listOf(m.adopt(result))) // as from split, and so the script's to change
		}
		return m.adopt(result)
	}
	return call(nil, append([]value{this}, args...))
}
