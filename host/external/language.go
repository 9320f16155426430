package external

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Language is that of a template.
type Language struct {
	name string
	// Extension ends the names of filled programs and key files.
	Extension string
	comment   string
}

// The languages that need no command. Any other is known only by its extension.
var (
	MATLAB = Language{"m", ".m", "%"}
	octave = Language{"octave", ".m", "%"}
	r      = Language{"r", ".r", "#"}
)

// languageOf reads a name such as model.m.t or Model.v2.R.u.
func languageOf(path string) (language Language, known bool) {
	parts := strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:]
	if IsTemplate(path) {
		parts = parts[:len(parts)-1]
	}
	for _, part := range slices.Backward(parts) {
		for _, language := range []Language{MATLAB, octave, r} {
			if part == language.name {
				return language, true
			}
		}
	}
	language = Language{Extension: ".txt", comment: "#"}
	if len(parts) > 0 {
		language.Extension = "." + parts[len(parts)-1]
	}
	return language, false
}

// IsTemplate reports whether a name ends as the original tool's templates do, in .t or .u.
func IsTemplate(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".t" || extension == ".u"
}

// FormatNumber writes the shortest form that reads back exactly. Unless whole is set it has
// a point or an exponent, as the original tool's numbers do.
func FormatNumber(value float64, whole bool) string {
	if size := math.Abs(value); size != 0 && !(size >= 1e-4 && size < 1e16) {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	written := strconv.FormatFloat(value, 'f', -1, 64)
	if !whole && !strings.Contains(written, ".") {
		return written + ".0"
	}
	return written
}

var (
	// assignable matches k, RP.k, v(3) and v[3].
	assignable = text.Pattern(`^[A-Za-z]\w*(\.\w+|\(\d+(,\d+)*\)|\[\d+(,\d+)*\])*$`)
	notInName  = text.Pattern(`\W`)
	control    = text.Pattern(`[[:cntrl:]]`)
)

// variable makes a feature's name safe to assign to: other characters become _.
func variable(name string) string {
	if assignable().MatchString(name) {
		return name
	}
	name = notInName().ReplaceAllString(name, "_")
	if !assignable().MatchString(name) {
		return "x" + name
	}
	return name
}

// quote makes text a literal. For an unknown language, it is one in both Python and the shell.
func (l Language) quote(text string) string {
	text = control().ReplaceAllString(text, " ")
	switch l {
	case MATLAB, octave:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case r:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
	}
	return "'" + strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`).Replace(text) + "'"
}

// KeyName is the name, without its extension, of a sample's key file. Rows count from 0.
func KeyName(row int) string { return fmt.Sprintf("genome%d_key", row+1) }

// ProgramName is that of a filled program. SIM0 is trial 0.
func ProgramName(trial, row int) string {
	if trial == 0 {
		return fmt.Sprintf("genome%d", row+1)
	}
	return fmt.Sprintf("trial%d_genome%d", trial, row+1)
}

// functionLine matches `function y = name(x)`, and captures its indent and the name.
var functionLine = text.Pattern(`(?m)^([ \t]*)function[ \t\[](?:[^=(%\n]*=)?(?:\s|\.\.\.)*([A-Za-z]\w*)`)

var (
	// firstFunction matches a file that starts with a function, and captures what precedes it, its results and its name.
	firstFunction = text.Pattern(`\A((?:\s|[%#].*\n)*)function\b([^=(%\n]*=)?\s*([A-Za-z]\w*)`)
	// codeWord matches quoted text and comments whole, so that no word in them counts.
	codeWord = text.Pattern(`\w+'?|'[^'\n]*'|"[^"\n]*"|[%#].*`)
)

// asScript returns a call in place of a function file, whose first result becomes `output`.
// Octave lets a script start with a function too, but then the script goes on to call it.
func (l Language) asScript(program string) string {
	first := firstFunction().FindStringSubmatch(program)
	if l != MATLAB && l != octave || first == nil {
		return program
	}
	switch before, results, name := first[1], first[2], first[3]; {
	case slices.Contains(codeWord().FindAllString(program[len(first[0]):], -1), name):
		return before + "1; " + program[len(before):] // a first statement marks it as a script
	case results == "":
		return name + "();"
	default:
		return "output = " + name + "();"
	}
}

// localFunctions gives each function in a script a file of its own, with its lines where they
// were. MATLAB has them after the code that calls them, where Octave would not yet know them.
func (l Language) localFunctions(script string) map[string]string {
	files := map[string]string{}
	if l != MATLAB && l != octave {
		return files
	}
	all := functionLine().FindAllStringSubmatchIndex(script, -1)
	end := len(script)
	for _, at := range slices.Backward(all) {
		if nested := at[3]-at[2] > all[0][3]-all[0][2]; !nested {
			files[script[at[4]:at[5]]+l.Extension] = strings.Repeat("\n", strings.Count(script[:at[0]], "\n")) + script[at[0]:end]
			end = at[0]
		}
	}
	return files
}
