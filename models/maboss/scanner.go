package maboss

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/simkern/simkern/solvers/text"
)

// token is a name, a number, a sign, or text with its quotes. It is empty at the end of a file.
type token struct {
	text string
	line int
}

// refusal carries an error out of the parser's recursion.
type refusal struct{ error }

// scanner gives the tokens of one file. Its methods panic with a refusal.
type scanner struct {
	file   string
	tokens []token
	at     int
}

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isName(s string) bool { return s != "" && isLetter(s[0]) }

func scan(file File) *scanner {
	s := &scanner{file: file.Name}
	if len(file.Data) > maxBytes {
		panic(refusal{fmt.Errorf("%s is over the limit of %d MB", file.Name, maxBytes>>20)})
	}
	rest, err := text.Decode(file.Data)
	if err != nil {
		rest = string(file.Data) // published comments are in all sorts of encodings
	}
	rest = text.Plain(rest)
	line := 1
	for rest != "" {
		length, kept := s.measure(rest, line)
		if kept {
			s.tokens = append(s.tokens, token{rest[:length], line})
		}
		line += strings.Count(rest[:length], "\n")
		rest = rest[length:]
	}
	s.tokens = append(s.tokens, token{"", line})
	return s
}

// measure gives the length of the token, space or comment at the start of rest.
func (s *scanner) measure(rest string, line int) (length int, isToken bool) {
	switch c := rest[0]; {
	case c <= ' ':
		return 1, false
	case c == '#' || strings.HasPrefix(rest, "//"):
		comment, _, _ := strings.Cut(rest, "\n")
		return len(comment), false
	case strings.HasPrefix(rest, "/*"):
		comment, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			s.failAt(line, "this comment has no */")
		}
		return len(comment) + 4, false
	case c == '"':
		for length = 1; length < len(rest); length++ {
			switch rest[length] {
			case '"':
				return length + 1, true
			case '\\':
				length++
			}
		}
		s.failAt(line, "this text has no closing quote")
	case isLetter(c) || c == '$' || c == '@':
		length = 1
		for length < len(rest) && (isLetter(rest[length]) || isDigit(rest[length])) {
			length++
		}
		return length, true
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return len(numberPattern.FindString(rest[:min(len(rest), 400)])), true
	}
	for _, sign := range []string{"&&", "||", "<=", ">=", "==", "!="} {
		if strings.HasPrefix(rest, sign) {
			return 2, true
		}
	}
	_, length = utf8.DecodeRuneInString(rest)
	return length, true
}

func (s *scanner) failAt(line int, format string, args ...any) {
	panic(refusal{fmt.Errorf("%s:%d: %w", s.file, line, fmt.Errorf(format, args...))})
}

// fail blames the token that was read last.
func (s *scanner) fail(format string, args ...any) {
	s.failAt(s.tokens[max(s.at-1, 0)].line, format, args...)
}

func (s *scanner) peek() string { return s.tokens[s.at].text }

// take reads a sign or a keyword, if it is next.
func (s *scanner) take(wanted string) bool {
	found := strings.EqualFold(s.peek(), wanted)
	if found {
		s.at++
	}
	return found
}

func (s *scanner) expect(wanted string) {
	if !s.take(wanted) {
		s.unexpected(`"` + wanted + `"`)
	}
}

func (s *scanner) unexpected(wanted string) {
	if s.peek() == "" {
		s.fail("expected %s, but the file ends", wanted)
	}
	s.failAt(s.tokens[s.at].line, "expected %s, not %.40q", wanted, s.peek())
}

func (s *scanner) name(wanted string) string {
	if !isName(s.peek()) {
		s.unexpected(wanted)
	}
	s.at++
	return s.tokens[s.at-1].text
}
