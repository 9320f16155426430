package lower

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/solvers/graph"
)

type object struct {
	born, changed int
	frozen        string // if it may not change, what to call a change
	root          root
	complete      bool // an argument, of which a key that it lacks is probably a mistake
	fields        map[string]*slot
	keys          *slot        // a *keyList, since their order may depend on a condition
	source        *goja.Object // of a captured object, whose fields are adopted as they are read
	methods       *object      // its class's prototype, if it has a class
}

// keyList holds keys, the newest first.
type keyList struct {
	key   string
	older *keyList
}

func (*object) typeOf() string  { return "object" }
func (*keyList) typeOf() string { return "object" }

func (m *machine) newObject() *object {
	return &object{born: m.tick(), fields: map[string]*slot{}, keys: m.newSlot((*keyList)(nil))}
}

// field returns an object's own field, or absent.
func (m *machine) field(o *object, key string) value {
	if o.fields[key] == nil && o.source != nil {
		m.adoptWithin(o.root.captured, func() { o.fields[key] = &slot{value: m.adoptField(o.source, key)} })
	}
	if o.fields[key] == nil {
		return absent
	}
	return m.get(o.fields[key])
}

func (m *machine) setField(o *object, key string, v value) {
	if o.frozen != "" {
		m.thaw(o.root, o.frozen)
	} else if key == "__proto__" {
		m.refuse("__proto__")
	} else if m.classField(o, key) != absent {
		m.refuse("a field with the name of a method")
	}
	o.changed = m.tick()
	if o.fields[key] == nil {
		o.fields[key] = &slot{absent, o.born}
	}
	if m.mayBeAbsent(o.fields[key].value, map[*either]bool{}) {
		// Where it was present after all, the older entry counts.
		keys, ok := m.narrow(o.keys.value).(*keyList)
		if ok {
			m.set(o.keys, &keyList{key, keys})
		} else {
			m.set(o.keys, unreadable)
		}
	}
	m.set(o.fields[key], v)
}

func (m *machine) mayBeAbsent(v value, seen map[*either]bool) bool {
	e, varies := m.narrow(v).(*either)
	if !varies || e.blend != nil || seen[e] {
		return m.narrow(v) == absent
	}
	seen[e] = true
	return m.mayBeAbsent(e.yes, seen) || m.mayBeAbsent(e.no, seen)
}

// keyOrder lists an object's keys in JavaScript's order: whole numbers first.
func (m *machine) keyOrder(o *object) []string {
	if o.source != nil {
		return o.source.Keys()
	}
	list, ok := m.narrow(o.keys.value).(*keyList)
	if !ok {
		m.refuse("a loop over keys that depend on the values")
	}
	var keys []string
	for ; list != nil; list = list.older {
		keys = append(keys, list.key)
	}
	slices.Reverse(keys)
	rank := func(key string) float64 {
		if n, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(n, 10) == key {
			return float64(n)
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return keys
}

// keysOf is Object.keys.
func (m *machine) keysOf(v value) value {
	return m.split(v, func(v value) value {
		var keys []value
		switch v := v.(type) {
		case *object:
			if v.methods != nil && len(v.methods.source.Keys()) > 0 {
				m.refuse("the keys of an object that inherits some")
			}
			m.noteUse(v, listed)
			for _, key := range m.keyOrder(v) {
				keys = append(keys, text(key))
			}
		case *array:
			return m.callLibrary("indexNames", undefined, v)
		default:
			m.refuse("the keys of something that is not an object")
		}
		return m.newList(keys)
	})
}

// copyFields is {...from}.
func (m *machine) copyFields(to *object, from value) {
	m.split(from, func(from value) value {
		source, ok := from.(*object)
		if !ok {
			if !isPrimitive(from) || from.typeOf() == "string" {
				m.refuse("a copy of the fields of something that is not an object")
			}
			return undefined
		}
		m.noteUse(source, listed)
		var keys []string
		if _, ordered := m.narrow(source.keys.value).(*keyList); ordered {
			keys = m.keyOrder(source)
		} else {
			keys = slices.Sorted(maps.Keys(source.fields))
			m.set(to.keys, unreadable)
		}
		for _, key := range keys {
			present, content := m.presence(m.field(source, key))
			m.branch(m.truth(present), func() { m.setField(to, key, content) }, nil)
		}
		return undefined
	})
}

// has is `key in base`, or without inherited, Object.hasOwn.
func (m *machine) has(base, key value, inherited bool) value {
	var found value
	switch base := base.(type) {
	case *array:
		index, isIndex := m.index(key)
		if !isIndex {
			m.refuse("a test for a named property of an array")
		}
		found = m.item(base, index)
	case *object:
		if m.isCacheField(base, key) {
			return m.isPresent(m.recall(base, key))
		}
		if inherited && (m.prototype("Object").Get(m.toText(key)) != nil || base.methods != nil) {
			m.refuse("a test for an inherited property")
		}
		found = m.field(base, m.toText(key))
	default:
		m.refuse("a test for a property of something that is not an object")
	}
	return m.isPresent(found)
}

// property is base[key].
func (m *machine) property(base, key value) value {
	return m.splitBoth(base, key, func(base, key value) value {
		if base == skipped {
			return skipped
		} else if isNothing(base) {
			m.throw("a property of " + string(base.(nothing)))
		}
		if m.isCacheField(base, key) {
			return m.orUndefined(m.recall(base, key), absent)
		}
		if _, isCategory := key.(*category); isCategory {
			return m.callLibrary("fieldNamed", undefined, base, key)
		}
		if list, ok := base.(*array); ok && key != text("push") {
			base = m.sifted(list)
		}
		if index, isIndex := m.index(key); isIndex {
			switch base := base.(type) {
			case *sieve:
				m.allowSearch(m.lengthLine(base.items))
				return m.callLibrary("sieveAt", undefined, base, index)
			case *array:
				return m.orUndefined(m.item(base, index), absent)
			case *object:
				if _, known := m.g.Value(index.node); !known {
					return m.callLibrary("fieldAt", undefined, base, index)
				}
			}
		}
		return m.namedProperty(base, m.toText(key))
	})
}

func (m *machine) namedProperty(base value, name string) value {
	switch base := base.(type) {
	case *array:
		if name == "length" {
			return m.length(base)
		} else if base.inherits != nil && base.inherits.fields[name] != nil {
			return m.field(base.inherits, name)
		} else if base.typed != "" {
			return m.method(string(base.typed), "array", name)
		}
		return m.method("Array", "array", name)
	case *sieve:
		if name == "length" {
			length := m.toNumber(m.callLibrary("sieveLength", undefined, base))
			if _, isWhole := m.lineOf(length); !isWhole {
				length.most = greatest(m.lengthLine(base.items), m.loops)
			}
			return length
		} else if m.library.has("sieve_" + name) {
			return m.method("Array", "sieve", name)
		}
		m.refuse("`%s` of %s", name, varyingLength)
	case *object:
		m.noteUse(base, byConstant)
		return m.replace(m.field(base, name), func(v value) bool { return v == absent }, func() value {
			if method := m.classField(base, name); method != absent {
				return method
			}
			inherited := m.method("Object", "object", name)
			if inherited == undefined && base.complete {
				m.refuse("`%s`, which is not a field of the argument", name)
			}
			m.missField(name)
			return inherited
		})
	case *class:
		return m.staticMethod(base, name)
	case *closure:
		return m.method("Function", "function", name)
	case builtin, text, opaque, number, boolean:
		return m.nativeProperty(base, name)
	case varyingText, *category:
		m.refuse(variesAsText)
	}
	m.refuse("the property `%s`", name)
	return nil
}

func (m *machine) prototype(class string) *goja.Object {
	vm := m.function.runtime.VM
	return vm.Get(class).ToObject(vm).Get("prototype").ToObject(vm)
}

// method finds a method of a built-in class in the library, unless the script has supplied its own.
func (m *machine) method(class, prefix, name string) value {
	native := m.adopt(m.lookUp(m.prototype(class), name))
	if _, isOwn := native.(*closure); isOwn {
		return native
	} else if native != undefined && m.library.has(prefix+"_"+name) {
		return m.variable(prefix+"_"+name, m.library)
	} else if native != undefined || class == "Function" {
		m.refuse("`%s` of %s", name, class)
	}
	return undefined
}

// setProperty is base[key] = v.
func (m *machine) setProperty(base, key, v value) {
	m.splitBoth(base, key, func(base, key value) value {
		switch base := base.(type) {
		case *object:
			if m.isCacheField(base, key) {
				m.remember(base, key, v)
			} else {
				m.setField(base, m.toText(key), v)
			}
		case *array:
			if index, isIndex := m.index(key); isIndex {
				m.setItem(base, index, v)
			} else if key == text("length") {
				grows := m.exceeds(m.toNumber(v), m.length(base), true) != graph.Zero
				base.holey = base.holey || grows
				m.setLength(base, m.toNumber(v))
			} else {
				m.refuse("a named property on an array")
			}
		case nothing:
			m.throw("a property of " + string(base))
		default:
			m.refuse("a change to a property of a %s", base.typeOf())
		}
		return undefined
	})
}
