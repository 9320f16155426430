package ontology

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/simkern/simkern/models/semantic/concept"
)

// lines is a file being read, and the builder that it is read into. The first
// fault ends the reading.
type lines struct {
	*concept.Builder
	file    string // the base name
	ctx     context.Context
	scanner *bufio.Scanner
	number  int
	err     error
	named   map[concept.ID]bool
}

func newLines(ctx context.Context, b *concept.Builder, file string, content io.Reader, endInReturn bool) *lines {
	scanner := bufio.NewScanner(content)
	scanner.Buffer(nil, maxLine)
	if endInReturn {
		scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			if i := bytes.IndexByte(data, '\r'); i >= 0 {
				return i + 1, data[:i], nil
			}
			return bufio.ScanLines(data, atEOF)
		})
	}
	return &lines{Builder: b, file: file, ctx: ctx, scanner: scanner, named: map[concept.ID]bool{}}
}

// nameOnce is for files that repeat an entry's name on each of its lines.
func (l *lines) nameOnce(entry concept.ID, name string) {
	if !l.named[entry] {
		l.named[entry] = true
		l.Name(entry, name)
	}
}

func (l *lines) failf(format string, args ...any) { l.err = cmp.Or(l.err, fmt.Errorf(format, args...)) }

// isComment holds for blank lines too.
func isComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '!' || line[0] == '#'
}

// all yields each line of data. The bytes last until the next one.
func (l *lines) all(yield func([]byte) bool) {
	for l.err == nil && l.scanner.Scan() {
		if l.number++; l.number%64 == 0 {
			l.err = cmp.Or(l.ctx.Err(), l.Check())
		}
		if line := l.scanner.Bytes(); !isComment(line) && !yield(line) {
			return
		}
	}
	if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		l.failf("the next line is longer than %d MB", maxLine>>20)
	} else if err != nil {
		l.err = err // it explains a last line that was cut short
	}
}

// rows yields the trimmed fields of each line, of which there must be at least
// needed. No more than wanted are split off, and missing ones are empty.
func (l *lines) rows(separator string, needed, wanted int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		fields := make([]string, wanted)
		for line := range l.all {
			rest, more := string(line), true
			for i := range fields {
				if !more && i < needed {
					l.failf("expected %d columns, found %d", needed, i)
				}
				fields[i], rest, more = strings.Cut(rest, separator)
				fields[i] = strings.TrimSpace(fields[i])
			}
			if l.err == nil && !yield(fields) {
				return
			}
		}
	}
}

// in returns the entry of an id in a namespace that is spelt as in keys.
func (l *lines) in(namespace, id string) concept.ID {
	if id == "" {
		l.failf("an identifier is missing")
	}
	return l.Entry(namespace + ":" + id)
}

// parsed returns the entry of a prefixed identifier or URI.
func (l *lines) parsed(identifier string) concept.ID {
	if identifier == "" {
		l.failf("an identifier is missing")
	}
	return l.Entry(concept.Parse(identifier))
}

// synonyms gives an entry each name in a list.
func (l *lines) synonyms(entry concept.ID, list, separator string) {
	for name := range strings.SplitSeq(list, separator) {
		l.Synonym(entry, name)
	}
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
