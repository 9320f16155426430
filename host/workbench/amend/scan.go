package amend

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// token is a word or a sign. Only the lexer is used, since TypeScript passes through it too.
type token struct {
	kind       js.TokenType
	text       string
	start, end int
}

type tokens []token

// object is a literal, between the offsets of its braces.
type object struct {
	open, close int
	properties  []property
	// computed is set if it has a part, such as a spread, that may hold any key.
	computed bool
}

// property holds the offsets of its key, its value, its end, and the end of its comma.
type property struct {
	key                     string
	start, value, end, next int
	inner                   *object // if the value is a literal
}

func scan(source string) (all tokens) {
	input := parse.NewInputString(source)
	lexer := js.NewLexer(input)
	for {
		kind, text := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !all.endInValue() {
			kind, text = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			return all
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
		default:
			all = append(all, token{kind, string(text), input.Offset() - len(text), input.Offset()})
		}
	}
}

func (t tokens) endInValue() bool {
	if len(t) == 0 {
		return false
	}
	last := t[len(t)-1]
	return last.depth() < 0 || js.IsIdentifier(last.kind) || js.IsNumeric(last.kind)
}

// depth is 1 for an opening bracket, and -1 for a closing one.
func (t token) depth() int {
	switch t.kind {
	case js.OpenBraceToken, js.OpenParenToken, js.OpenBracketToken, js.TemplateStartToken:
		return 1
	case js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.TemplateEndToken:
		return -1
	}
	return 0
}

// study finds the one literal that has a model, and is no other's property.
func (t tokens) study() (study object, ok bool) {
	count := 0
	for i := 1; i < len(t); i++ {
		if t[i].text != "{" || !slices.Contains([]string{"default", "return", "(", "="}, t[i-1].text) {
			continue
		}
		if found, end := t.object(i); found.find("model") != nil {
			study, count, i = found, count+1, end
		}
	}
	return study, count == 1
}

// object reads the literal that opens at a token, and returns the index of its last.
func (t tokens) object(open int) (o object, end int) {
	first, depth := open+1, 0
	for i := first; i < len(t); i++ {
		depth += t[i].depth()
		if depth > 0 || depth == 0 && t[i].text != "," {
			continue
		}
		if i > first {
			next := t[i-1].end
			if depth == 0 {
				next = t[i].end
			}
			o.properties = append(o.properties, t[first:i].property(next))
			o.computed = o.computed || t[first].text == "..." || t[first].text == "["
		}
		if depth < 0 {
			o.open, o.close = t[open].start, t[i].start
			return o, i
		}
		first = i + 1
	}
	return object{}, len(t)
}

func (t tokens) property(next int) property {
	p := property{start: t[0].start, value: t[0].start, end: t[len(t)-1].end, next: next}
	if len(t) == 1 {
		p.key = t[0].text
	}
	if len(t) < 3 || t[1].text != ":" {
		return p
	}
	p.key, p.value = t[0].text, t[2].start
	if words, ok := Unquote(p.key); ok {
		p.key = words
	}
	if t[2].text == "{" {
		if inner, end := t.object(2); end == len(t)-1 {
			p.inner = &inner
		}
	}
	return p
}

func (o object) find(key string) *property {
	at := slices.IndexFunc(o.properties, func(p property) bool { return p.key == key })
	if at < 0 {
		return nil
	}
	return &o.properties[at]
}

// Quote writes text as a string literal.
func Quote(words string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(words) // text always encodes
	return strings.TrimSpace(out.String())
}

// Unquote reads a source that is one string literal.
func Unquote(literal string) (words string, ok bool) {
	found := scan(literal)
	if len(found) != 1 || found[0].kind != js.StringToken {
		return "", false
	}
	inner := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`).Replace(literal[1 : len(literal)-1])
	words, err := strconv.Unquote(`"` + inner + `"`)
	return words, err == nil
}
