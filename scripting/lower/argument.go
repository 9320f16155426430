package lower

import (
	"fmt"
	"slices"
)

func (m *machine) invoke(args []Value) value {
	return m.call(m.adopt(m.function.value), undefined, m.argumentList(args))
}

func (m *machine) argumentList(args []Value) []value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = m.argument(arg, arguments)
	}
	return values
}

const changesArgument = "a change to an argument"

func (m *machine) argument(arg Value, from root) value {
	if arg.Kind == PreparedKind {
		return m.prepared(arg.Items[0], arg.Items[1:])
	}
	items := make([]value, len(arg.Items))
	for i, item := range arg.Items {
		item.Side = arg.Side
		if arg.Name != "" && arg.Kind == ObjectKind {
			item.Name = arg.Name + "." + arg.Keys[i]
		}
		items[i] = m.argument(item, from)
	}
	v := m.assemble(arg, items, from)
	if arg.Kind == ListKind {
		arg.Side = 0 // one that has a name is of constants
	}
	if !isPrimitive(v) && arg.Name != "" {
		m.spellings[v] = spelling{arg.Name, arg.Side}
	}
	return v
}

func (m *machine) assemble(arg Value, items []value, from root) value {
	frozen := changesArgument
	if m.isThawed(from) {
		frozen = ""
	}
	switch arg.Kind {
	case NumberKind:
		return number{node: arg.Node}
	case BooleanKind:
		return boolean(m.g.Truth(arg.Node))
	case ChoiceKind:
		if len(items) > 0 {
			arg.Node = items[0].(number).node
		}
		chosen := value(unset)
		for i, option := range slices.Backward(arg.Texts) {
			chosen = m.merge(m.g.Eq(arg.Node, m.g.Const(float64(i))), text(option), chosen)
		}
		return chosen
	case CategoryKind:
		return &category{arg.Node, arg.Texts}
	case ListKind:
		list := m.newList(items)
		list.frozen, list.root = frozen, from
		return list
	case ObjectKind:
		o := m.newObject()
		for i, key := range arg.Keys {
			if i < len(arg.Keys)-arg.Hidden {
				m.setField(o, key, items[i])
			} else {
				o.fields[key] = m.newSlot(items[i])
			}
		}
		o.frozen, o.root, o.complete = frozen, from, m.remedies == nil
		return o
	case InputKind:
		if frozen == "" && len(arg.sizes) > 0 {
			return m.callLibrary("copied", undefined, m.input(arg, from), m.whole(len(arg.sizes)))
		}
		return m.input(arg, from)
	case CapturedKind:
		return m.adopt(arg.captured)
	}
	return undefined
}

// prepared delegates the whole function by its name, as it may be anything that goja can call.
func (m *machine) prepared(function Value, args []Value) value {
	call := spelling{fmt.Sprintf("%s(%s, %s)", function.Name, args[0].Name, args[1].Name), args[0].Side}
	var result value
	if m.remedies.delegated[preparing] {
		result = m.delegated(call)
	} else {
		if m.delegate != nil {
			m.frame.lone = preparing
		}
		result = m.call(m.argument(function, arguments), undefined, m.argumentList(args))
		m.frame.lone = nil
	}
	original := m.argument(args[0], arguments).(*object)
	return m.split(result, func(result value) value {
		switch result := result.(type) {
		case *array:
			result.inherits = original
		case *object:
			for key, field := range original.fields {
				if m.field(result, key) == absent && m.classField(result, key) == absent {
					result.fields[key] = field
				}
			}
		}
		return result
	})
}

// preparing stands for that function among those that are delegated.
var preparing = &definition{}
