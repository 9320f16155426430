package workbench

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/workbench/amend"
)

// links are the ways in which a column can act on an input. In the input's formula, each stands
// between the column and the input, as in (feature('level') * input('k')). The link "sets" is the column alone, in brackets.
var links = map[string]string{"multiplies": " * ", "off": " ? 0 : ", "on": " ? 1 : "}

// link changes the formula in sim1.set of the input that the correction names.
func (q correction) link() (string, error) {
	path := []string{"sim1", "set", q.Argument}
	written, err := amend.Get(q.Source, path...)
	if err != nil {
		return "", err
	}
	input, column := "input("+inFormula(q.Argument)+")", "feature("+inFormula(q.Column)+")"
	formula, isText := amend.Unquote(cmp.Or(written, amend.Quote(input)))
	if !isText {
		return "", fmt.Errorf("the study works out %s in its code, so make the change there", q.Argument)
	}
	var changed string
	switch between, isLink := links[q.Change]; {
	case isLink:
		changed = wrapInput(formula, q.Argument, func(inner string) string { return "(" + column + between + inner + ")" })
	case q.Change == "sets":
		changed = wrapInput(formula, q.Argument, func(string) string { return "(" + column + ")" })
	default:
		if changed = unlink(formula, column, input); changed == formula {
			return "", fmt.Errorf("%s reaches %s by its name, or by a formula of the study's own, so make the change in the code", q.Column, q.Argument)
		}
	}
	if changed == input {
		return amend.Delete(q.Source, path...)
	}
	return amend.Set(q.Source, amend.Quote(changed), path...)
}

func unlink(formula, column, input string) string {
	for _, between := range links {
		formula = strings.ReplaceAll(formula, "("+column+between, "(")
	}
	// Brackets that are a function's stay.
	alone := regexp.MustCompile(`(^|\W)\((?:` + regexp.QuoteMeta(column) + "|" + regexp.QuoteMeta(input) + `)\)`)
	for alone.MatchString(formula) {
		formula = alone.ReplaceAllString(formula, "${1}"+strings.ReplaceAll(input, "$", "$$"))
	}
	return formula
}

// formulaParts are a formula's tokens, calls of input, texts and names.
var formulaParts = regexp.MustCompile(`\$[^$]*\$|input\('[^']*'\)|'[^']*'|"(\\.|[^"\\])*"|[\pL\d_.]+`)

// wrapInput wraps each place at which a formula reads an input or, if it never does, the whole formula.
func wrapInput(formula, name string, wrap func(inner string) string) string {
	input := "input(" + inFormula(name) + ")"
	changed := formulaParts.ReplaceAllStringFunc(formula, func(part string) string {
		if part == name || part == input {
			return wrap(input)
		}
		return part
	})
	if changed == formula {
		return wrap("(" + formula + ")")
	}
	return changed
}

func inFormula(words string) string {
	if strings.ContainsAny(words, "'\\\n") {
		return strconv.Quote(words)
	}
	return "'" + words + "'"
}
