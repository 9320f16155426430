package similarity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
)

// helper is a call on one response that cannot be lowered. goja makes it, and lanes take its numbers.
type helper struct {
	expression string
	form       *form
	start      int // of its numbers, among those of all helpers
}

// form is all there is to a value but its numbers and booleans.
type form struct {
	kind   lower.Kind
	text   string
	typed  bool
	keys   []string
	items  []*form
	length int // of a list whose items are all alike, and which then has just one
}

// deepest bounds the nesting of a value, which may hold itself.
const deepest = 8

func isList(object *goja.Object) bool { return object.ClassName() == "Array" }

func isPlain(vm *goja.Runtime, object *goja.Object) bool {
	return object.Prototype() == nil || object.Prototype().SameAs(vm.Get("Object").ToObject(vm).Get("prototype"))
}

// flatten appends a value's numbers. Its error names what lanes cannot take.
func flatten(vm *goja.Runtime, value goja.Value, numbers *[]float64, depth int) (*form, error) {
	object, isObject := value.(*goja.Object)
	switch {
	case value == nil || goja.IsUndefined(value):
		return &form{kind: lower.UndefinedKind}, nil
	case goja.IsString(value):
		return &form{kind: lower.ChoiceKind, text: value.String()}, nil
	case goja.IsNumber(value):
		*numbers = append(*numbers, value.ToFloat())
		return numberForm, nil
	case value.StrictEquals(vm.ToValue(value.ToBoolean())):
		*numbers = append(*numbers, value.ToFloat())
		return &form{kind: lower.BooleanKind}, nil
	case !isObject || depth > deepest:
	case isPlain(vm, object):
		f := &form{kind: lower.ObjectKind, keys: object.Keys()}
		return f, f.fill(vm, object, f.keys, numbers, depth)
	case isList(object) || object.Get("BYTES_PER_ELEMENT") != nil:
		return flattenList(vm, object, numbers, depth)
	}
	return nil, errors.New("anything but numbers, booleans, text, arrays and plain objects")
}

var numberForm = &form{kind: lower.NumberKind}

func flattenList(vm *goja.Runtime, list *goja.Object, numbers *[]float64, depth int) (*form, error) {
	const longest = 1 << 20
	length := list.Get("length").ToInteger()
	if length > longest {
		return nil, fmt.Errorf("an array of over %d items", longest)
	}
	indexes := make([]string, length)
	for i := range indexes {
		indexes[i] = strconv.Itoa(i)
	}
	f := &form{kind: lower.ListKind, typed: !isList(list)}
	if err := f.fill(vm, list, indexes, numbers, depth); err != nil {
		return nil, err
	}
	if len(f.items) > 0 && !slices.ContainsFunc(f.items, func(item *form) bool { return !item.equal(f.items[0]) }) {
		f.items, f.length = f.items[:1], len(f.items)
	}
	return f, nil
}

func (f *form) fill(vm *goja.Runtime, object *goja.Object, keys []string, numbers *[]float64, depth int) (err error) {
	f.items = make([]*form, len(keys))
	for i, key := range keys {
		if f.items[i], err = flatten(vm, object.Get(key), numbers, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *form) equal(other *form) bool {
	return f == other || f.kind == other.kind && f.text == other.text && f.typed == other.typed && f.length == other.length &&
		slices.Equal(f.keys, other.keys) && slices.EqualFunc(f.items, other.items, (*form).equal)
}

// value describes the form to package lower. input gives the number of an input with so many items.
func (f *form) value(input func(items int) int) lower.Value {
	sizes, count, inner, typed := []int{}, 1, f, false
	for ; inner.length > 0; inner = inner.items[0] {
		sizes, count, typed = append(sizes, inner.length), count*inner.length, inner.typed
	}
	if inner.kind == lower.NumberKind || inner.kind == lower.BooleanKind {
		table := lower.Input(input(count), sizes...)
		table.Typed, table.Booleans = typed, inner.kind == lower.BooleanKind
		return table
	}
	var items []lower.Value
	for _, item := range slices.Repeat(f.items, max(f.length, 1)) {
		items = append(items, item.value(input))
	}
	if f.kind == lower.ChoiceKind {
		return lower.Choice(graph.Zero, []string{f.text})
	}
	return lower.Value{Kind: f.kind, Keys: f.keys, Items: items}
}

// source is a function that fails if the helper changes its arguments, as lanes would not see that.
// prepare may, since it has a response of its own.
func (h *helper) source() string {
	watched := fmt.Sprintf("[%s.curves, ...%[1]s.curves]", responseName)
	if strings.HasPrefix(h.expression, prepareName) {
		watched = "[]"
	}
	return fmt.Sprintf(`"use strict"; (%[1]s, %[2]s, %[3]s) => {
		const __copies = new Map(), %[4]s = (list) => (__copies.set(list, [...list]), list);
		%[5]s.forEach(%[4]s);
		const __result = %[6]s;
		for (const [list, copy] of __copies) {
			if (list.length !== copy.length || list.some((item, i) => !Object.is(item, copy[i]))) throw new Error("it changes its argument");
		}
		return __result;
	}`, responseName, prepareName, contextName, lower.Unchanged, watched, h.expression)
}

// help calls a helper on a sample, and appends the numbers of its result.
func (in *interpreter) help(h *helper, r *ranked, sample int, numbers *[]float64) (found *form, err error) {
	err = in.Guard(func() error {
		if in.helpers[h] == nil {
			function, err := in.VM.RunString(h.source())
			if err != nil {
				return err
			}
			in.helpers[h], _ = goja.AssertFunction(function)
		}
		result, err := in.helpers[h](goja.Undefined(), in.response(r, sample), cmp.Or(in.prepare, goja.Undefined()), in.context)
		if err != nil {
			return err
		}
		found, err = flatten(in.VM, result, numbers, 0)
		if err != nil {
			return unfit{err}
		}
		return nil
	})
	return found, err
}

// unfit is what a helper returns that lanes cannot take.
type unfit struct{ error }

// delegate implements [lower.Delegate]. It learns a helper's form from a few samples.
func (r *ranked) delegate(p *program, expression string) (lower.Value, error) {
	at := slices.IndexFunc(p.helpers, func(h *helper) bool { return h.expression == expression })
	if at < 0 {
		h, count, err := r.newHelper(expression)
		if err != nil {
			return lower.Value{}, err
		}
		h.start, p.widths[helped] = p.widths[helped], p.widths[helped]+count
		at, p.helpers = len(p.helpers), append(p.helpers, h)
	}
	start := p.helpers[at].start
	return p.helpers[at].form.value(func(items int) int {
		p.inputs, start = append(p.inputs, input{helped, start}), start+items
		return len(p.inputs) - 1
	}), nil
}

func (r *ranked) newHelper(expression string) (h *helper, count int, err error) {
	guest, err := r.borrow()
	if err != nil {
		return nil, 0, err
	}
	defer r.giveBack(guest)
	h = &helper{expression: expression}
	for _, sample := range r.firstUsable(4) {
		var numbers []float64
		found, err := guest.help(h, r, sample, &numbers)
		if cause, ok := errors.AsType[unfit](err); ok {
			return nil, 0, fmt.Errorf("a function that returns %w", cause)
		} else if err != nil {
			return nil, 0, fmt.Errorf("a function that fails when it is called alone (%w)", err)
		} else if h.form != nil && !h.form.equal(found) {
			return nil, 0, errors.New(irregular)
		}
		h.form, count = found, len(numbers)
	}
	return h, count, nil
}

const irregular = "a function whose result has other lengths, keys or text for each response"
