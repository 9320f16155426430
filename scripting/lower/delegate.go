package lower

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/arrays"
)

// A helper that cannot be lowered need not hold up a whole [Routine], if it works on one argument
// alone. Its call is spelled out as JavaScript, which the caller runs once for each such argument.

// Delegate takes an expression that mentions one side's [Value.Name], and describes its value. It may
// also mention the names of values that have no side. The error says why that cannot be done.
type Delegate func(expression string) (Value, error)

// Unchanged is a function that such an expression may call. It must return its array, and see to it
// that the whole expression fails if that array is changed.
const Unchanged = "__unchanged"

// Side says which of a routine's two compared arguments a value depends on.
type Side uint8

// The sides. A value that depends on both has both bits.
const (
	First Side = 1 << iota
	Second
	both = First | Second
)

// spelling is an expression for a value, in the script's outermost scope. It is empty if there is none.
type spelling struct {
	code string
	side Side
}

// speller puts spellings together. It fails if a part has none, or the parts have both sides.
type speller struct {
	*machine
	side   Side
	failed bool
	open   []*closure // being spelled
}

func (s *speller) result(code string) spelling {
	const longest = 1 << 16
	if s.failed || s.side == both || len(code) > longest {
		return spelling{}
	}
	return spelling{code, s.side}
}

func (s *speller) list(values []value) string {
	codes := make([]string, len(values))
	for i, v := range values {
		if !s.failed {
			codes[i] = s.spell(v)
		}
	}
	return strings.Join(codes, ", ")
}

func (s *speller) spell(v value) string {
	v = blended(s.narrow(v))
	if known := s.spellingOf(v); known.code != "" {
		s.side |= known.side
		return known.code
	}
	switch v := v.(type) {
	case number:
		if x, known := s.g.Value(v.node); known {
			return strings.Replace(fmt.Sprint("(", x, ")"), "Inf", "Infinity", 1)
		}
	case boolean:
		if v == yes || v == no {
			return fmt.Sprint(v == yes)
		}
	case text:
		quoted, _ := json.Marshal(string(v)) // text cannot fail
		return string(quoted)
	case nothing:
		return string(v)
	case builtin:
		return string(v)
	case opaque:
		if s.isCache(v) {
			return "new " + v.class + "()"
		}
	case *closure:
		return s.function(v)
	case *array, *object:
		return s.constant(v)
	}
	s.failed = true
	return ""
}

// constant spells what was captured. What the call has made is left alone, as a helper might change it.
func (s *speller) constant(v value) string {
	defer s.descend()()
	if list, ok := v.(*array); ok && list.frozen == changesCaptured && list.typed != "" {
		return string(list.typed) + ".of(" + s.list(s.listOf(list)) + ")"
	} else if ok && list.frozen == changesCaptured {
		return "[" + s.list(s.listOf(list)) + "]"
	}
	o, ok := v.(*object)
	if !ok || o.source == nil {
		s.failed = true
		return ""
	}
	code := ""
	for _, key := range s.keyOrder(o) {
		code += s.spell(text(key)) + ": " + s.spell(s.field(o, key)) + ", "
	}
	return "({" + code + "})"
}

// function gives a closure's source, after constants for all that it has captured but globals.
func (s *speller) function(c *closure) string {
	if c.inLibrary || slices.Contains(s.open, c) {
		s.failed = true
		return ""
	}
	s.open = append(s.open, c)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	if c.source == "" {
		c.source = s.machine.function.sourceOf(c.definition)
	}
	code, source := "", c.source
	s.failed = s.failed || source == "" || usesThis.MatchString(source)
	for _, name := range c.mentioned() {
		if v, isLocal := s.local(name, c.env); isLocal && v == value(c) {
			code += "const " + name + " = " + source + "; "
		} else if isLocal && !s.failed {
			code += "const " + name + " = " + s.spell(v) + "; "
		}
	}
	return "(() => { " + code + "return " + source + " })()"
}

// local finds a variable that is neither global nor the function's own. esbuild lets no name shadow another.
func (s *speller) local(name string, env *environment) (v value, found bool) {
	for ; env.parent != nil; env = env.parent {
		if i := slices.Index(env.names, name); i >= 0 {
			return env.slots[i].value, true
		}
	}
	runtime := s.machine.function.runtime
	captured, err := runtime.Call(env.peephole, runtime.VM.ToValue(name))
	if global := runtime.VM.Get(name); err != nil || name == "arguments" || global != nil && global.SameAs(captured) {
		return nil, false
	}
	return s.variable(name, env), true
}

// spellingOf knows the arguments, their parts, and what was worked out from them and is unchanged since.
func (m *machine) spellingOf(v value) spelling {
	var from *place
	switch v := v.(type) {
	case *array:
		if v.home != nil && v.home.buffer.isInput {
			from = v.home
		}
	case number:
		if loaded, isInput := m.loaded[v.node]; isInput {
			from = &loaded
		}
	}
	if from == nil || from.buffer.spelling.code == "" {
		return m.spellings[v]
	}
	known := from.buffer.spelling
	for _, index := range from.path {
		if !index.isConstant() {
			return spelling{}
		}
		known.code += fmt.Sprintf("[%d]", index.offset)
	}
	return known
}

// spellCall is empty unless the call concerns one side alone. A method is given by its name.
func (m *machine) spellCall(function value, method string, args []value) (call spelling) {
	whole := func(v value) bool { _, isNumber := v.(number); return !isNumber && m.spellingOf(v).side != 0 }
	if m.delegate == nil || m.frame.lone != nil || !whole(function) && !slices.ContainsFunc(args, whole) && !m.isOutcome(args) {
		return spelling{}
	}
	_, _ = catch[*Refusal](func() { // which leaves it empty
		s := &speller{machine: m}
		list := s.list(args)
		if !s.failed {
			call = s.result(s.spell(function) + method + "(" + list + ")")
		}
	})
	return call
}

// isOutcome reports whether a call is of a number that is a whole input, and not one item of many.
func (m *machine) isOutcome(args []value) bool {
	n, isNumber := argument(args, 0).(number)
	from, isInput := m.loaded[n.node]
	return isNumber && isInput && len(from.path) == 0
}

// callAlone calls a script's function, or has that done for it.
func (m *machine) callAlone(c *closure, this value, args []value) value {
	if c.inLibrary {
		return m.callClosure(c, this, args)
	}
	declared := args // map also passes the whole list, which may hold both sides
	if c.parameters.Rest == nil && !slices.Contains(c.mentioned(), "arguments") {
		declared = arrays.Head(args, len(c.parameters.List))
	}
	call := m.spellCall(c, "", declared)
	if call.code == "" {
		return m.callOrRetrace(c, this, args, declared)
	}
	if m.remedies.delegated[c.Node] {
		return m.delegated(call)
	}
	m.frame.lone = c.Node
	result := m.callOrRetrace(c, this, args, declared)
	m.frame.lone = nil
	m.noteResult(result, call)
	return result
}

func (m *machine) delegated(call spelling) value {
	described, err := m.delegate(call.code)
	if err != nil {
		panic(exhausted{m.refusal(err.Error())})
	}
	described.Side = call.side
	result := m.argument(described, delegatedResults)
	m.noteResult(result, call)
	return result
}

// noteResult lets a list of numbers be handed on to a helper, as in ranks(a.curves.flat()).
func (m *machine) noteResult(result value, call spelling) {
	list, ok := result.(*array)
	if !ok || call.code == "" || list.typed != "" || list.isRow || list.item.row != nil {
		return
	}
	if list.home != nil || !slices.ContainsFunc(list.items, func(item *slot) bool { return item.value.typeOf() != "number" }) {
		m.spellings[list] = spelling{Unchanged + "(" + call.code + ")", call.side}
	}
}

func (d *definition) mentioned() []string {
	if d.mentions == nil {
		d.mentions = script.Mentions(d.Node)
	}
	return d.mentions
}

var usesThis = regexp.MustCompile(`\bthis\b`)

// sourceOf gives a function as an expression, or "". The tree does not count closing parentheses as
// part of an expression, and a method has no `function` before it.
func (f *Function) sourceOf(d *definition) string {
	const mostTries = 64
	file := f.runtime.Bundle.Syntax.File
	source, length := file.Source()[int(d.Idx0())-file.Base():], int(d.Idx1()-d.Idx0())
	for end := length; end < min(len(source), length+mostTries); end++ {
		if !strings.ContainsRune(",;)]}\n", rune(source[end])) && !strings.HasPrefix(source[end:], " }") {
			continue
		}
		for _, code := range []string{"(" + source[:end] + ")", "(function " + source[:end] + ")"} {
			if script.IsExpression(code) {
				return code
			}
		}
	}
	return ""
}
