package script

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
)

// Position gives a place in the syntax tree as the user's "file:line".
func (b *Bundle) Position(index file.Idx) string {
	if place, ok := b.place(b.Syntax.File.Position(int(index) - b.Syntax.File.Base())); ok {
		return place
	}
	return b.Name()
}

func (b *Bundle) place(position file.Position) (string, bool) {
	if !strings.HasPrefix(position.Filename, userSpace+":") {
		return "", false
	}
	return fmt.Sprintf("%s:%d", b.modulePath(position.Filename), position.Line), true
}

// innermost is the place of the deepest frame that is in a user's file.
func (b *Bundle) innermost(stack []goja.StackFrame) (string, bool) {
	for _, frame := range stack {
		if place, ok := b.place(frame.Position()); ok {
			return place, true
		}
	}
	return "", false
}

func (b *Bundle) modulePath(id string) string {
	index, err := strconv.Atoi(strings.TrimPrefix(id, userSpace+":"))
	if err != nil || index < 0 || index >= len(b.modules) {
		return id
	}
	return b.Files.Path(b.modules[index].name)
}

// Locate finds the "file:line" of a property, given the keys that lead to it and,
// if it is text, its value. Values do not remember where they were written, so this
// searches the source: for the value, or else for each key in turn.
func (b *Bundle) Locate(keys []string, value string) string {
	if b.isGenerated() {
		return b.Name()
	}
	line := b.modules[0].follow(keys)
	if firstLine, _, _ := strings.Cut(strings.TrimSpace(value), "\n"); firstLine != "" {
		holdsValue := regexp.MustCompile("[\"'`]\\s*" + regexp.QuoteMeta(strings.ToValidUTF8(firstLine, "")))
		for index, candidate := range b.modules {
			from := max(line, 0)
			if index > 0 {
				from = 0
			}
			for _, start := range []int{from, 0} {
				if found := candidate.find(holdsValue, start); found >= 0 {
					return fmt.Sprintf("%s:%d", b.Files.Path(candidate.name), found+1)
				}
			}
		}
	}
	if line < 0 {
		return b.Name()
	}
	return fmt.Sprintf("%s:%d", b.Name(), line+1)
}

func (b *Bundle) isGenerated() bool { return strings.HasSuffix(b.Files.entry, generated) }

// follow returns the line, from 0, of the last key found, or -1.
func (m module) follow(keys []string) int {
	line := -1
	for _, key := range keys {
		property := regexp.MustCompile(`(^|[^\w$.])` + regexp.QuoteMeta(strings.ToValidUTF8(key, "")) + `["']?\s*[:(]`)
		if found := m.find(property, max(line, 0)); found >= 0 {
			line = found
		}
	}
	return line
}

func (m module) find(pattern *regexp.Regexp, from int) int {
	found := slices.IndexFunc(strings.Split(m.source, "\n")[from:], func(line string) bool {
		return !strings.HasPrefix(strings.TrimSpace(line), "//") && pattern.MatchString(line)
	})
	if found < 0 {
		return -1
	}
	return from + found
}

func (b *Bundle) defaultExport() string {
	return fmt.Sprintf("%s:%d", b.Name(), max(b.modules[0].find(regexp.MustCompile(`export\s+default|as\s+default`), 0), 0)+1)
}
