package lower

import (
	"reflect"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/simkern/simkern/scripting/script"
)

// Function is a script's function, open for lowering by one goroutine.
//
// goja does not show what a closure has captured. So the function is found in a copy
// of its bundle in which every closure, as it is made, is registered with its syntax
// and with a peephole, `name => eval(name)`, on its scope.
type Function struct {
	// Progress, if not nil, is told what share of its limits a lowering has used. It may end
	// before they are reached, and the share starts again from 0 if another way is tried.
	Progress func(share float64)

	where   string
	runtime *script.Runtime
	value   goja.Value
	syntax  []*definition // by the number given to the register
}

const (
	register       = "__closure"
	registerSource = `function __closure(f, id, peephole) {
  (__closure.known ??= new WeakMap()).set(f, [id, peephole]);
  return f;
}
__name => eval(__name);`
)

// Open runs the script's top level, and finds the function. The error is a [*Refusal].
func Open(function script.Function) (*Function, error) {
	f := &Function{where: function.Where}
	program, err := f.instrument(function.Bundle)
	if err == nil {
		f.runtime, f.value, err = function.Start(function.Bundle.WithProgram(program))
	}
	if err != nil {
		return nil, &Refusal{Where: function.Where, Construct: "a script that cannot be inspected (" + err.Error() + ")"}
	}
	f.runtime.Quiet = true
	return f, nil
}

func (f *Function) instrument(bundle *script.Bundle) (*goja.Program, error) {
	tree, err := bundle.Parse()
	if err != nil {
		return nil, err
	}
	helpers, err := goja.Parse("register", registerSource)
	if err != nil {
		return nil, err
	}
	registrar{f, helpers.Body[1].(*ast.ExpressionStatement).Expression}.visit(reflect.ValueOf(tree))
	tree.Body = append(tree.Body, helpers.Body[0])
	return goja.CompileAST(tree, true)
}

// registrar wraps each function of a syntax tree in a call of the register.
type registrar struct {
	*Function
	peephole ast.Expression
}

func (r registrar) visit(node reflect.Value) {
	switch node.Kind() {
	case reflect.Pointer:
		if keyed, ok := reflect.TypeAssert[*ast.PropertyKeyed](node); ok && keyed != nil {
			if keyed.Kind == ast.PropertyKindGet || keyed.Kind == ast.PropertyKindSet {
				r.visit(reflect.ValueOf(keyed.Value))
				return
			}
			keyed.Kind = ast.PropertyKindValue // a method becomes a function that can be wrapped
		}
		r.visit(node.Elem())
		if class, ok := reflect.TypeAssert[*ast.ClassLiteral](node); ok && class != nil {
			r.registerClass(class)
		}
	case reflect.Interface:
		r.visit(node.Elem())
		if expression, ok := node.Addr().Interface().(*ast.Expression); ok && define(*expression) != nil {
			*expression = r.wrap(*expression, *expression)
		}
	case reflect.Slice:
		for i := range node.Len() {
			r.visit(node.Index(i))
		}
		if statements, ok := node.Addr().Interface().(*[]ast.Statement); ok {
			*statements = append(r.declared(*statements), *statements...)
		}
	case reflect.Struct:
		for field, content := range node.Fields() {
			if field.IsExported() && field.Name != "DeclarationList" && field.Name != "File" { // the former repeats parts of the body
				r.visit(content)
			}
		}
	}
}

// declared registers the functions that a block declares, which exist from its start.
func (r registrar) declared(statements []ast.Statement) (calls []ast.Statement) {
	for _, statement := range statements {
		if declaration, ok := statement.(*ast.FunctionDeclaration); ok && define(declaration.Function) != nil {
			calls = append(calls, &ast.ExpressionStatement{Expression: r.wrap(declaration.Function.Name, declaration.Function)})
			r.syntax[len(r.syntax)-1].name = nil // the name is the block's
		}
	}
	return calls
}

func (r registrar) wrap(function, literal ast.Expression) ast.Expression {
	at, id := literal.Idx0(), len(r.syntax)
	r.syntax = append(r.syntax, define(literal))
	return &ast.CallExpression{
		Callee:          &ast.Identifier{Name: register, Idx: at},
		ArgumentList:    []ast.Expression{function, &ast.NumberLiteral{Idx: at, Literal: strconv.Itoa(id), Value: int64(id)}, r.peephole},
		LeftParenthesis: at, RightParenthesis: literal.Idx1() - 1,
	}
}

// definition is a function of either syntax, or else a class with its constructor, if it has one.
type definition struct {
	ast.Node
	name        *ast.Identifier
	parameters  *ast.ParameterList
	variables   []*ast.VariableDeclaration
	body        ast.Node // a *ast.BlockStatement or *ast.ExpressionBody
	arrow       bool
	class       *ast.ClassLiteral
	constructor *definition
	// source and mentions are filled in when they are first needed.
	source   string
	mentions []string
}

// define returns nil for anything but a plain function.
func define(expression ast.Expression) *definition {
	switch f := expression.(type) {
	case *ast.FunctionLiteral:
		if !f.Async && !f.Generator {
			return &definition{Node: f, name: f.Name, parameters: f.ParameterList, variables: f.DeclarationList, body: f.Body}
		}
	case *ast.ArrowFunctionLiteral:
		if !f.Async {
			return &definition{Node: f, parameters: f.ParameterList, variables: f.DeclarationList, body: f.Body, arrow: true}
		}
	}
	return nil
}

// registered returns the syntax and peephole of a closure that the script made.
func (f *Function) registered(function *goja.Object) (*definition, goja.Callable) {
	vm := f.runtime.VM
	known, ok := vm.Get(register).ToObject(vm).Get("known").(*goja.Object)
	if !ok {
		return nil, nil
	}
	lookUp, _ := goja.AssertFunction(known.Get("get"))
	found, _ := lookUp(known, function) // WeakMap's get does not throw
	entry, ok := found.(*goja.Object)
	if !ok {
		return nil, nil
	}
	peephole, _ := goja.AssertFunction(entry.Get("1"))
	return f.syntax[entry.Get("0").ToInteger()], peephole
}
