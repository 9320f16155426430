package external

import (
	"fmt"
	"math"
	"strings"

	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// template is a program cut at its tokens: there is one more piece than there are tokens.
type template struct {
	pieces   []string
	tokens   []formula.Token
	readsKey bool
	warnings []string
}

const (
	firstKey = "genome1_key"
	// keyMark stands for the key file's name in a piece.
	keyMark = "\x00"
)

func parseTemplate(name, source string, language Language) (*template, error) {
	if strings.Contains(source, keyMark) {
		return nil, fmt.Errorf("%s is not a text file", name)
	}
	t := &template{}
	var piece strings.Builder
	var namer formula.Namer
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)) {
		number++
		if strings.HasPrefix(line, language.comment) {
			piece.WriteString(line)
			continue
		}
		t.readsKey = t.readsKey || strings.Contains(line, firstKey)
		if language == r { // key files end in .r, and most file systems but Linux's would not mind
			line = strings.ReplaceAll(line, firstKey+".R", firstKey+r.Extension)
		}
		for inComment := false; ; {
			before, body, after, found := cutToken(line, language)
			piece.WriteString(strings.ReplaceAll(before, firstKey, keyMark))
			if !found {
				break
			}
			token, err := formula.ParseToken(body)
			if err == nil {
				token.Name, err = namer.Name(token)
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, number, err)
			}
			inComment = inComment || strings.Contains(notComment().ReplaceAllString(before, ""), language.comment)
			if inComment {
				t.warnings = append(t.warnings, fmt.Sprintf("%s:%d: the token $%s$ is in a comment, and is drawn all the same; only a %s in the first column protects it",
					name, number, body, language.comment))
			}
			t.pieces, t.tokens, line = append(t.pieces, piece.String()), append(t.tokens, token), after
			piece.Reset()
		}
	}
	t.pieces = append(t.pieces, piece.String())
	return t, nil
}

var (
	notComment = text.Pattern(`"[^"]*("|$)|'[^']*'`)
	// In R, a $ after a name or a closing bracket is list access, and one that ends a
	// quoted pattern is an anchor.
	listOwner = text.Pattern("[\\pL\\pN_.)\\]`]$")
)

// cutToken finds the shortest text, not empty, between two dollar signs.
func cutToken(line string, language Language) (before, body, after string, found bool) {
	for at := 0; at < len(line)-1; at++ {
		if line[at] != '$' || line[at+1] == '$' ||
			language == r && (listOwner().MatchString(line[max(at-4, 0):at]) || line[at+1] == '"' || line[at+1] == '\'') {
			continue
		}
		body, after, found = strings.Cut(line[at+1:], "$")
		if found {
			return line[:at], body, after, true
		}
		break
	}
	return line, "", "", false
}

// Fill returns the program for one sample, given a value for each token.
func (p *Program) Fill(row int, values []float64) string {
	var filled strings.Builder
	for i, piece := range p.template.pieces {
		filled.WriteString(strings.ReplaceAll(piece, keyMark, KeyName(row)))
		if i < len(values) {
			filled.WriteString(FormatNumber(values[i], p.template.tokens[i].Law.Whole()))
		}
	}
	return filled.String()
}

// KeyFile has a `name=value;` line for each of a sample's features. One with no value is
// left out, so that a program that needs it fails. isFloat marks the columns whose whole
// numbers are written with a point.
func (l Language) KeyFile(table *frame.Table, row int, isFloat func(column string) bool) string {
	var lines strings.Builder
	for i := range table.Columns {
		switch column := &table.Columns[i]; {
		case math.IsNaN(column.Values[row]):
		case column.Levels != nil:
			fmt.Fprintf(&lines, "%s=%s;\n", variable(column.Name), l.quote(column.Text(row)))
		default:
			fmt.Fprintf(&lines, "%s=%s;\n", variable(column.Name), FormatNumber(column.Values[row], !isFloat(column.Name)))
		}
	}
	return lines.String()
}

// DrawsFloat reports whether the template has a token of that name that is not a count.
func (p *Program) DrawsFloat(name string) bool { return p.floats[name] }

// distinctVariables checks that no two columns become one variable.
func distinctVariables(table *frame.Table) error {
	columns := map[string]string{}
	for _, name := range table.Names() {
		if other, taken := columns[variable(name)]; taken {
			return fmt.Errorf("the columns %q and %q would both be the variable %s in a key file; rename one", other, name, variable(name))
		}
		columns[variable(name)] = name
	}
	return nil
}
