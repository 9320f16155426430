package script

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/evanw/esbuild/pkg/api"
)

// Essence returns the bundle's code without comments, layout, the study's properties
// at the given paths (such as "sim0.outcome"), and whatever only those used. If it is
// unchanged, so are the functions that remain.
func (b *Bundle) Essence(without []string) string {
	key := strings.Join(without, " ")
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if code, ok := b.essences[key]; ok {
		return code
	}
	code := b.cut(without)
	// A property that the rest reads after all, as study.trials, must count.
	unread := slices.DeleteFunc(slices.Clone(without), func(path string) bool {
		key, _, _ := strings.Cut(path, ".")
		return regexp.MustCompile(`[.\["]` + key + `\b|[{,]` + key + `\b[^{}]*}\)?=`).MatchString(code)
	})
	if len(unread) < len(without) {
		code = b.cut(unread)
	}
	b.essences[key] = code
	return code
}

func (b *Bundle) cut(paths []string) string {
	source := []byte(b.Syntax.File.Source())
	walk(reflect.ValueOf(b.Syntax.Body), func(literal *ast.ObjectLiteral) {
		if property(literal, "model") == nil && property(literal, "similarity") == nil {
			return // not a study
		}
		for _, path := range paths {
			if found := propertyAt(literal, strings.Split(path, ".")); found != nil {
				b.blank(source, found)
			}
		}
	})
	shaken := api.Transform(string(source), api.TransformOptions{
		Target: api.ES2022, Supported: unsupported, // as in Load, so that esbuild parses its helpers once
		Format: api.FormatESModule, TreeShaking: api.TreeShakingTrue, MinifyWhitespace: true, LogLevel: api.LogLevelSilent,
	})
	if len(shaken.Errors) > 0 {
		return b.Syntax.File.Source() // more than the essence is always safe
	}
	return string(shaken.Code)
}

// blank overwrites a property, and the comma after it, with spaces.
func (b *Bundle) blank(source []byte, found ast.Property) {
	start, end := int(found.Idx0())-b.Syntax.File.Base(), int(found.Idx1())-b.Syntax.File.Base()
	// The tree does not count closing parentheses as part of an expression.
	end += len(propertyEnd.Find(source[end:]))
	for i := start; i < end; i++ {
		source[i] = ' '
	}
}

var propertyEnd = regexp.MustCompile(`^[\s)]*,?`)

func propertyAt(literal *ast.ObjectLiteral, keys []string) ast.Property {
	found := property(literal, keys[0])
	if len(keys) == 1 {
		return found
	}
	if keyed, ok := found.(*ast.PropertyKeyed); ok {
		if inner, ok := keyed.Value.(*ast.ObjectLiteral); ok {
			return propertyAt(inner, keys[1:])
		}
	}
	return nil
}

func property(literal *ast.ObjectLiteral, key string) ast.Property {
	for _, candidate := range literal.Value {
		switch candidate := candidate.(type) {
		case *ast.PropertyShort:
			if candidate.Name.Name.String() == key {
				return candidate
			}
		case *ast.PropertyKeyed:
			if name, ok := candidate.Key.(*ast.StringLiteral); ok && name.Value.String() == key {
				return candidate
			}
		}
	}
	return nil
}

// walk visits the object literals below a node. goja has no walker of its own.
func walk(node reflect.Value, visit func(*ast.ObjectLiteral)) {
	switch node.Kind() {
	case reflect.Pointer, reflect.Interface:
		if literal, ok := reflect.TypeAssert[*ast.ObjectLiteral](node); ok && literal != nil && node.Kind() == reflect.Pointer {
			visit(literal)
		}
		walk(node.Elem(), visit)
	case reflect.Slice:
		for i := range node.Len() {
			walk(node.Index(i), visit)
		}
	case reflect.Struct:
		for field, content := range node.Fields() {
			if field.IsExported() && field.Name != "DeclarationList" { // that repeats parts of the body
				walk(content, visit)
			}
		}
	}
}
