package scripting

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// defaultsOf reads the defaults in the head of a study's function, as in ({ noise = 0.05 }) => ...
// Calling the function shows which options it asks for, but not what it takes in their absence.
// Call it inside a guard, as a script may replace toString.
func defaultsOf(function value) (defaults []Option) {
	program, err := parser.ParseFile(nil, "", "("+function.js.String()+")", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil
	}
	for _, property := range firstPattern(program) {
		if short, ok := property.(*ast.PropertyShort); ok {
			if word, isPlain := plainValue(short.Initializer); isPlain {
				defaults = append(defaults, Option{short.Name.Name.String(), []string{word}})
			}
		}
	}
	return defaults
}

// firstPattern gives the names into which a function takes its first argument apart.
func firstPattern(program *ast.Program) []ast.Property {
	var parameters []*ast.Binding
	if statement, ok := program.Body[0].(*ast.ExpressionStatement); ok {
		switch function := statement.Expression.(type) {
		case *ast.FunctionLiteral:
			parameters = function.ParameterList.List
		case *ast.ArrowFunctionLiteral:
			parameters = function.ParameterList.List
		}
	}
	if len(parameters) > 0 {
		if pattern, ok := parameters[0].Target.(*ast.ObjectPattern); ok {
			return pattern.Properties
		}
	}
	return nil
}

func plainValue(expression ast.Expression) (word string, ok bool) {
	switch literal := expression.(type) {
	case *ast.NumberLiteral:
		return fmt.Sprint(literal.Value), true
	case *ast.StringLiteral:
		return literal.Value.String(), true
	case *ast.BooleanLiteral:
		return literal.Literal, true
	case *ast.UnaryExpression:
		word, ok = plainValue(literal.Operand)
		return "-" + word, ok && literal.Operator == token.MINUS
	}
	return "", false
}
