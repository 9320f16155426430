package script

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// walk visits a node and those below it, but for those below a node at which visit says no.
// goja has no walker of its own.
func walk(root ast.Node, visit func(ast.Node) bool) {
	var descend func(reflect.Value)
	descend = func(value reflect.Value) {
		switch value.Kind() {
		case reflect.Interface:
			descend(value.Elem())
		case reflect.Pointer:
			if node, isNode := reflect.TypeAssert[ast.Node](value); !value.IsNil() && (!isNode || visit(node)) {
				descend(value.Elem())
			}
		case reflect.Slice:
			for i := range value.Len() {
				descend(value.Index(i))
			}
		case reflect.Struct:
			for field, content := range value.Fields() {
				if field.IsExported() && field.Name != "DeclarationList" && field.Name != "File" { // the former repeats parts of the body
					descend(content)
				}
			}
		}
	}
	descend(reflect.ValueOf(root))
}

// Words lists, in order, the texts and the names of properties that the script spells out.
func (b *Bundle) Words() []string {
	var words []string
	walk(b.Syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.StringLiteral:
			words = append(words, node.Value.String())
		case *ast.DotExpression:
			words = append(words, node.Identifier.Name.String())
		case *ast.PropertyShort:
			words = append(words, node.Name.Name.String())
		}
		return true
	})
	slices.Sort(words)
	return slices.Compact(words)
}

// Mentions lists, in order, the names of the variables that some code reads, sets or declares.
func Mentions(code ast.Node) []string {
	names := []string{}
	walk(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Identifier:
			names = append(names, node.Name.String())
		case *ast.PropertyShort:
			names = append(names, node.Name.Name.String())
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// IsExpression reports whether code in parentheses is well formed.
func IsExpression(code string) bool {
	_, err := goja.Parse("", code)
	return err == nil
}
