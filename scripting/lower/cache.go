package lower

import (
	"fmt"
	"slices"
	"strings"
)

// A cache in a [Routine] begins each call empty, and remembers only what that call has put in it.
// Whatever it would have saved is saved anyway, by [Routine.Split].

// varyingText is text that depends on the arguments. It serves only to be printed, or as a key in a
// cache. Texts that were made in the same way have the same number.
type varyingText int

func (varyingText) typeOf() string { return "string" }

func isVaryingText(v value) bool {
	_, is := v.(varyingText)
	return is
}

const variesAsText = "text, a key, a Set or a Map that is made from a value that varies"

// textOf gives the constant result of an operation on text, or else stands for it.
func (m *machine) textOf(operation string, operands []value, constant func() value) value {
	if m.remedies == nil || !slices.ContainsFunc(operands, m.varies) {
		return constant()
	}
	return varyingText(m.numbered(operation + m.describe(operands...)))
}

func (m *machine) varies(v value) bool {
	if list, ok := v.(*array); ok && list.home != nil && list.frozen != changesCaptured {
		return true
	}
	_, refused := catch[*Refusal](func() { m.export(v) })
	return refused
}

func (m *machine) numbered(description string) int {
	if _, known := m.descriptions[description]; !known {
		m.descriptions[description] = len(m.descriptions)
	}
	return m.descriptions[description]
}

// describe is the same for values that surely have the same content.
func (m *machine) describe(values ...value) string {
	defer m.descend()()
	words := make([]string, len(values))
	for i, v := range values {
		switch v := blended(m.narrow(v)).(type) {
		case number:
			words[i] = fmt.Sprint(v.node)
			if from, isInput := m.loaded[v.node]; isInput {
				words[i] = m.identify(from)
			}
		case *array:
			if v.home != nil && v.home.buffer.isInput {
				words[i] = m.identify(*v.home)
			} else {
				words[i] = m.describe(m.listOf(v)...)
			}
		case *object:
			for _, key := range m.keyOrder(v) {
				words[i] += m.describe(text(key), m.field(v, key))
			}
		default:
			words[i] = fmt.Sprintf("%T %q", v, fmt.Sprint(v))
		}
	}
	return "(" + strings.Join(words, ",") + ")"
}

// identify names a part of an input. Counters mean something else in each loop.
func (m *machine) identify(p place) string {
	name := fmt.Sprint("input ", p.buffer.input, p.path)
	if slices.ContainsFunc(p.path, func(i index) bool { return !i.affine.isConstant() }) {
		name += fmt.Sprint(m.loops[len(m.loops)-1].opened)
	}
	return name
}

// cacheKey has a key's identity if it is an object, and else its description.
type cacheKey struct {
	cache, object value
	description   string
}

// cached is an entry. It is forgotten at the end of the condition or loop in which it was made.
type cached struct {
	value  value
	within []*scope
}

// isCache reports whether a value is a captured Map or plain object that was empty, or a WeakMap.
func (m *machine) isCache(v value) bool {
	if m.remedies == nil {
		return false
	}
	switch v := v.(type) {
	case opaque:
		return !m.madeHere[v.Object] && (v.class == "WeakMap" || v.class == "Map" && m.lookUp(v.Object, "size").ToInteger() == 0)
	case *object:
		return v.source != nil && len(v.source.Keys()) == 0
	}
	return false
}

// isCacheField reports whether base[key] is an entry in a cache, and not a field.
func (m *machine) isCacheField(base, key value) bool {
	_, isObject := base.(*object)
	return isObject && m.isCache(base) && m.varies(key)
}

// use is a way in which a Map or object is used.
type use uint8

const (
	byConstant use = 1 << iota
	byValue
	filled
	listed
)

// noteUse refuses what is no cache but a table, such as a histogram: there it matters which keys are equal.
func (m *machine) noteUse(cache value, how use) {
	if !m.isCache(cache) {
		return
	}
	m.uses[cache] |= how
	if all := m.uses[cache]; all&filled != 0 && (all&listed != 0 || all&byConstant != 0 && all&byValue != 0) {
		m.refuse("a Map or object that outlives the call, and is more than a cache")
	}
}

func (m *machine) keyIn(cache, key value) cacheKey {
	m.cacheUses++
	if m.varies(key) {
		m.noteUse(cache, byValue)
	} else {
		m.noteUse(cache, byConstant)
	}
	_, byIdentity := cache.(opaque)
	switch key := key.(type) {
	case *array:
		byIdentity = byIdentity && (key.home == nil || !key.home.buffer.isInput)
	case *object:
	default:
		byIdentity = false
	}
	if byIdentity {
		return cacheKey{cache: cache, object: key}
	}
	return cacheKey{cache: cache, description: m.describe(key)}
}

func (m *machine) remember(cache, key, v value) {
	m.noteUse(cache, filled)
	m.cached[m.keyIn(cache, key)] = cached{v, m.openedSince(0)}
}

// recall returns an entry, or absent.
func (m *machine) recall(cache, key value) value {
	entry, known := m.cached[m.keyIn(cache, key)]
	if !known {
		return absent
	}
	if len(entry.within) > 0 && !slices.Contains(m.scopes, entry.within[len(entry.within)-1]) {
		m.refuse("a cache that is filled in one condition or loop, and read in another")
	}
	return entry.value
}

// callCache runs a method of a Map or WeakMap.
func (m *machine) callCache(cache value, method string, args []value) value {
	return m.split(argument(args, 0), func(key value) value {
		switch method {
		case "has":
			return m.isPresent(m.recall(cache, key))
		case "get":
			return m.orUndefined(m.recall(cache, key), absent)
		case "set":
			m.remember(cache, key, argument(args, 1))
			return cache
		}
		m.refuse("`%s` of a Map that outlives the call", method)
		return nil
	})
}

// specialMethod returns what stands for a method of a cache, of the console, or one that makes
// varying text. For any other it returns nil.
func (m *machine) specialMethod(this, key value) func(args []value) value {
	method, named := key.(text)
	if m.remedies == nil || !named {
		return nil
	}
	asText := func(args []value) value {
		return varyingText(m.numbered(string(method) + m.describe(this) + m.describe(args...)))
	}
	switch this := this.(type) {
	case opaque:
		if m.isCache(this) {
			return func(args []value) value { return m.callCache(this, string(method), args) }
		}
	case builtin:
		if this == "console" {
			return func([]value) value { return undefined }
		} else if this == "JSON" && method == "stringify" {
			return asText
		}
	case number, *array:
		if slices.Contains([]text{"toString", "toFixed", "toPrecision", "toExponential", "join"}, method) && m.varies(this) {
			return asText
		}
	}
	return nil
}
