// Package formula reads formulas and $...$ tokens, and lowers them to the solvers' graph.
//
// The syntax is that of expr, which is used only to parse. Every value is a float64,
// and a comparison is 1 or 0.
package formula

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// Formula is a parsed formula.
type Formula struct {
	Source string
	Tokens []Token
	tree   ast.Node
}

const (
	maxLength = 100_000
	// tokenPrefix and a number stand for each token while expr parses.
	tokenPrefix = "__token"
)

// pieces finds what expr must not see as written: tokens, JavaScript's Math. and ===, and names
// such as cost.12, whose end it would read as a number. Quoted text is matched so as to be left alone.
var pieces = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\$[^$]*\$?|\b[A-Za-z_]\w*\.\d+\b|\bMath\.\w+|[=!]==`)

// Parse reads a formula.
func Parse(source string) (*Formula, error) {
	f := &Formula{Source: source}
	var failure error
	plain := pieces.ReplaceAllStringFunc(source, func(piece string) string {
		switch piece[0] {
		case '"', '\'':
			return piece
		case '=', '!':
			return piece[:2]
		case '$':
			body, closed := strings.CutSuffix(piece[1:], "$")
			token, err := ParseToken(body)
			if !closed {
				err = fmt.Errorf("the token %s has no closing $", piece)
			}
			if failure == nil {
				failure = err
			}
			f.Tokens = append(f.Tokens, token)
			return " " + tokenPrefix + strconv.Itoa(len(f.Tokens)-1) + " "
		}
		if name, ok := strings.CutPrefix(piece, "Math."); ok {
			return cmp.Or(map[string]string{"PI": "pi", "E": "exp(1)"}[name], name)
		}
		return "input(" + strconv.Quote(piece) + ")"
	})
	if failure != nil {
		return nil, failure
	}
	if f.tree, failure = parseTree(plain); failure != nil {
		return nil, fmt.Errorf("cannot read the formula %.80q: %w", source, failure)
	}
	return f, nil
}

// Number is the formula for a constant.
func Number(value float64) *Formula {
	return &Formula{Source: strconv.FormatFloat(value, 'g', -1, 64), tree: &ast.FloatNode{Value: value}}
}

// Draw is the formula for one token alone.
func Draw(token Token) *Formula {
	return &Formula{Source: token.Identity(), Tokens: []Token{token}, tree: &ast.IdentifierNode{Value: tokenPrefix + "0"}}
}

// For is the product of an input and the factor f, with tokens named after the input.
func (f *Formula) For(input string) *Formula {
	product := &Formula{
		Source: input + " * (" + f.Source + ")",
		tree:   &ast.BinaryNode{Operator: "*", Left: &ast.IdentifierNode{Value: input}, Right: f.tree},
	}
	for i, token := range f.Tokens {
		token.Name = input + "_" + cmp.Or(token.Name, "factor"+strings.Repeat("'", i))
		product.Tokens = append(product.Tokens, token)
	}
	return product
}

// IsToken reports whether the formula is one token and nothing else.
func (f *Formula) IsToken() bool {
	identifier, ok := f.tree.(*ast.IdentifierNode)
	return ok && identifier.Value == tokenPrefix+"0"
}

// Crossing turns crossing(x, level) or crossing(x < level) into a gap that is above
// zero once the level is passed.
func (f *Formula) Crossing() (*Formula, error) {
	name, sides, _ := callOf(f.tree)
	if len(sides) == 1 {
		if test, ok := sides[0].(*ast.BinaryNode); ok && test.Operator[0] == '>' {
			sides = []ast.Node{test.Left, test.Right}
		} else if ok && test.Operator[0] == '<' {
			sides = []ast.Node{test.Right, test.Left}
		}
	}
	if name != "crossing" || len(sides) != 2 {
		return nil, errors.New("write crossing(x, level) for a rise above a level, or crossing(x < level) for a fall below it")
	}
	return &Formula{Source: f.Source, Tokens: f.Tokens, tree: &ast.BinaryNode{Operator: "-", Left: sides[0], Right: sides[1]}}, nil
}

func parseTree(source string) (ast.Node, error) {
	if len(source) > maxLength {
		return nil, fmt.Errorf("it is longer than the limit of %d characters", maxLength)
	}
	source, err := bracketNegations(source)
	if err != nil {
		return nil, err
	}
	tree, err := parser.ParseWithConfig(source, &conf.Config{}) // which has no limit on nodes beside that on length
	if located, ok := errors.AsType[*file.Error](err); ok {
		return nil, errors.New(tokenStandIn.ReplaceAllString(located.Message, "$$...$$"))
	} else if err != nil {
		return nil, err
	}
	return tree.Node, nil
}

var tokenStandIn = regexp.MustCompile(tokenPrefix + `\d+`)

// callOf hides that expr parses calls of its own built-ins, such as min, differently.
func callOf(node ast.Node) (name string, arguments []ast.Node, ok bool) {
	switch call := node.(type) {
	case *ast.BuiltinNode:
		return call.Name, call.Arguments, true
	case *ast.CallNode:
		if callee, ok := call.Callee.(*ast.IdentifierNode); ok {
			return callee.Value, call.Arguments, true
		}
	}
	return "", nil, false
}
