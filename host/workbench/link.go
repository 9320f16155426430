package workbench

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/workbench/amend"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/formula"
)

// link changes the formula in sim1.set of the input that the correction names.
func (q correction) link() (string, error) {
	if q.Argument == study.TimeBinding && q.Change == "unlink" {
		return amend.Delete(q.Source, "sim1", "at")
	} else if q.Argument == study.TimeBinding {
		return amend.Set(q.Source, amend.Quote("feature("+inFormula(q.Column)+")"), "sim1", "at")
	}
	path := []string{"sim1", "set", q.Argument}
	written, err := amend.Get(q.Source, path...)
	if err != nil {
		return "", err
	}
	input, column := "input("+inFormula(q.Argument)+")", "feature("+inFormula(q.Column)+")"
	earlier, isText := amend.Unquote(cmp.Or(written, amend.Quote(input)))
	if !isText {
		return "", fmt.Errorf("the study works out %s in its code, so make the change there", q.Argument)
	}
	changed := unlink(earlier, column, input)
	if q.Change != "unlink" {
		changed = wrapInput(earlier, q.Argument, func(inner string) string { return "(" + q.term(column, inner) + ")" })
	} else if changed == earlier {
		return "", fmt.Errorf("%s reaches %s by its name, or by a formula of the study's own, so make the change in the code", q.Column, q.Argument)
	}
	if changed == input {
		return amend.Delete(q.Source, path...)
	}
	if _, err := formula.Parse(changed); err != nil {
		return "", fmt.Errorf("%s has a formula of the study's own, so make the change in the code", q.Argument)
	}
	return amend.Set(q.Source, amend.Quote(changed), path...)
}

// term is what takes the input's place. Each kind starts with the column and ends with the
// input, so that one can be taken out from among others.
func (q correction) term(column, input string) string {
	where := column
	if q.Level != "" {
		where += " == " + inFormula(q.Level)
	}
	switch q.Change {
	case "multiplies":
		return column + " * " + input
	case "scales":
		return fmt.Sprintf("(%s ? %g : 1) * %s", where, q.Number, input)
	case "holds":
		return fmt.Sprintf("%s ? %g : %s", where, q.Number, input)
	}
	return column
}

const (
	textPattern   = `(?:'[^']*'|"(?:\\.|[^"\\])*")`
	numberPattern = `[-+.e\d]+`
)

func unlink(formula, column, input string) string {
	quoted := regexp.QuoteMeta(column)
	where := quoted + `(?: == ` + textPattern + `)? \? ` + numberPattern + ` : `
	formula = regexp.MustCompile(`\((?:`+quoted+` \* |\(`+where+`1\) \* |`+where+`)`).ReplaceAllLiteralString(formula, "(")
	// Brackets that are a function's stay.
	alone := regexp.MustCompile(`(^|\W)\((?:` + quoted + "|" + regexp.QuoteMeta(input) + `)\)`)
	for alone.MatchString(formula) {
		formula = alone.ReplaceAllString(formula, "${1}"+strings.ReplaceAll(input, "$", "$$"))
	}
	return formula
}

// formulaParts are a formula's tokens, calls of input, texts and names.
var formulaParts = regexp.MustCompile(`\$[^$]*\$|input\('[^']*'\)|` + textPattern + `|[\pL\d_.]+`)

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
