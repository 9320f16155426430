package lower

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// A captured class that extends no other can make objects. Their methods are read from its prototype.

// registerClass gives a class a static block, which registers it and its methods.
func (r registrar) registerClass(class *ast.ClassLiteral) {
	whole := &definition{class: class}
	code := ""
	enter := func(function string, d *definition) {
		code += fmt.Sprintf("%s(%s, %d, __name => eval(__name));", register, function, len(r.syntax))
		r.syntax = append(r.syntax, d)
	}
	for _, element := range class.Body {
		switch element := element.(type) {
		case *ast.FieldDefinition:
			if _, plain := plainKey(element.Key, element.Computed); !plain {
				return
			}
		case *ast.MethodDefinition:
			key, plain := plainKey(element.Key, element.Computed)
			method := define(element.Body)
			switch {
			case !plain:
				return
			case method == nil || element.Kind != ast.PropertyKindMethod: // refused if it is used
			case element.Static:
				enter(fmt.Sprintf("this[%q]", key), method)
			case key == "constructor":
				whole.constructor = method
			default:
				enter(fmt.Sprintf("this.prototype[%q]", key), method)
			}
		}
	}
	enter("this", whole)
	if parsed, err := goja.Parse("register", "class C { static {"+code+"} }"); err == nil && class.SuperClass == nil {
		class.Body = slices.Concat(parsed.Body[0].(*ast.ClassDeclaration).Class.Body, class.Body)
	}
}

func plainKey(key ast.Expression, computed bool) (name string, plain bool) {
	literal, ok := key.(*ast.StringLiteral)
	if !ok || computed {
		return "", false
	}
	return literal.Value.String(), true
}

// class is such a class. It is no closure, as it cannot be called.
type class struct {
	*definition
	source *goja.Object
	env    *environment
}

func (*class) typeOf() string { return "function" }

func (m *machine) instantiate(c *class, args []value) value {
	methods, ok := m.adopt(m.lookUp(c.source, "prototype")).(*object)
	if !ok || methods.source == nil {
		m.refuse("a class whose prototype has been changed")
	}
	o := m.newObject()
	o.methods = methods
	for _, element := range c.class.Body {
		if field, ok := element.(*ast.FieldDefinition); ok && !field.Static {
			key, _ := plainKey(field.Key, false)
			m.setField(o, key, m.initialValue(field, c, o))
		}
	}
	if c.constructor != nil && m.callClosure(&closure{definition: c.constructor, env: c.env}, o, args) != undefined {
		m.refuse("a constructor that returns something")
	}
	return o
}

func (m *machine) initialValue(field *ast.FieldDefinition, c *class, this *object) value {
	if field.Initializer == nil {
		return undefined
	}
	defer m.descend()()
	env := &environment{parent: c.env}
	m.declare(env, "this", this)
	return m.evaluate(field.Initializer, env)
}

// classField returns what an object's class gives it, or absent.
func (m *machine) classField(o *object, key string) value {
	if o.methods == nil {
		return absent
	}
	return m.field(o.methods, key)
}

func (m *machine) staticMethod(c *class, name string) value {
	method, ok := m.adoptField(c.source, name).(*closure)
	if !ok {
		m.refuse("`%s` of a class", name)
	}
	return method
}
