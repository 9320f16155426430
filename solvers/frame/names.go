package frame

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simkern/simkern/solvers/text"
)

// name is a column's or an input's name, in the form in which it is compared.
type name struct{ stem, unit string }

func parseName(written string) name {
	stem, unit := SplitUnit(written)
	stem = withoutSeparators(stem)
	if len(stem) > 2 {
		stem = strings.TrimPrefix(stem, "#") // a header may be written as a comment: #ID
	}
	if utf8.RuneCountInString(stem) != 1 {
		stem = Fold(stem)
	}
	return name{stem, Fold(withoutSeparators(unit))}
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }

// withoutSeparators keeps a final "-", which tells CD4- from CD4, and a leading one before a digit.
func withoutSeparators(written string) string {
	joined := strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return r
	}, written)
	if strings.HasSuffix(written, "-") {
		joined += "-"
	}
	if len(written) > 1 && written[0] == '-' && unicode.IsDigit(rune(written[1])) {
		joined = "-" + joined
	}
	return joined
}

// SplitUnit parts "dose (mg)" or "dose [mg]" into the name and its unit, which may be empty.
func SplitUnit(written string) (stem, unit string) {
	written = strings.TrimSpace(written)
	if !strings.HasSuffix(written, ")") && !strings.HasSuffix(written, "]") {
		return written, ""
	}
	depth := 0
	for at := len(written) - 1; at > 0; at-- {
		switch written[at] {
		case ')', ']':
			depth++
		case '(', '[':
			depth--
		}
		if depth == 0 {
			return strings.TrimSpace(written[:at]), written[at+1 : len(written)-1]
		}
	}
	return written, ""
}

func (n name) agrees(other name) bool {
	return n.stem == other.stem && (n.unit == other.unit || n.unit == "" || other.unit == "")
}

// SameName is the rule for names. Letter case, spaces, "_", "-" and a unit in brackets make
// no difference, except that a name of one letter keeps its case, and two units must agree.
func SameName(a, b string) bool { return a == b || parseName(a).agrees(parseName(b)) }

// HasName reports whether one of names is the same as name.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(name, other) })
}

// Index finds names in a list, by the rule of [SameName].
type Index struct {
	written []string
	parsed  []name
	byStem  map[string][]int
}

// NewIndex indexes names.
func NewIndex(names []string) *Index {
	index := &Index{written: names, parsed: make([]name, len(names)), byStem: make(map[string][]int, len(names))}
	for i, written := range names {
		index.parsed[i] = parseName(written)
		stem := index.parsed[i].stem
		index.byStem[stem] = append(index.byStem[stem], i)
	}
	return index
}

// Matches returns the positions of the closest names: those spelt exactly so, or else those
// that differ only in letter case, or else those with the same unit, or else all that agree.
func (x *Index) Matches(written string) []int {
	wanted := parseName(written)
	tests := []func(i int) bool{
		func(i int) bool { return x.written[i] == written },
		func(i int) bool { return strings.EqualFold(x.written[i], written) },
		func(i int) bool { return x.parsed[i] == wanted },
		func(i int) bool { return x.parsed[i].agrees(wanted) },
	}
	for _, test := range tests {
		var found []int
		for _, i := range x.byStem[wanted.stem] {
			if test(i) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// Alike returns the positions of all the names that are the same as this one, however close.
func (x *Index) Alike(written string) []int {
	wanted := parseName(written)
	return slices.DeleteFunc(slices.Clone(x.byStem[wanted.stem]), func(i int) bool { return !x.parsed[i].agrees(wanted) })
}

// Find returns the position of a name that has exactly one match.
func (x *Index) Find(written string) (int, bool) {
	if found := x.Matches(written); len(found) == 1 {
		return found[0], true
	}
	return -1, false
}

// Ambiguous is the error for a name that stands for two columns.
func Ambiguous(name, first, second string) error {
	return fmt.Errorf("%q could be column %q or %q; rename one", name, first, second)
}

// measure is one unit of measurement, in lower case, with any prefix and power.
var measure = text.Pattern(`^(?:[kdcmuμnpf]?(?:g|l|m|mol|molar|s|gy|u|iu|eq|pa|da|hz|j|cal|v|w)[23]?|` +
	`mcg|cc|mmhg|ppm|psi|lbs?|oz|ft|cfu|pfu|moi|bpm|rpm|au|%|pct|percent|°?[cfk]|deg[cf]?|celsius|kelvin|h|d|y|` +
	`(?:sec|second|min|minute|hr|hour|day|wk|week|mo|month|yr|year|unit|cell|(?:kilo|milli|micro)?(?:gram|lit(?:re|er)))s?|copies)$`)

// NearMiss reports whether a header is an input's name followed by a unit, as Dose_mg and
// "dose in mg/kg" are for dose. Such a column does not set the input, though it was surely meant to.
func NearMiss(header, input string) bool {
	for at, r := range header {
		if !isSeparator(r) && r != '.' && r != ',' && r != '/' || at == 0 || !SameName(header[:at], input) {
			continue
		}
		words := strings.FieldsFunc(Fold(header[at:]), func(r rune) bool { return isSeparator(r) || strings.ContainsRune(".,/*·^", r) })
		words = slices.DeleteFunc(words, func(word string) bool { return word == "in" || word == "per" || word == "1" })
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !measure().MatchString(word) }) {
			return true
		}
	}
	return false
}

// IsPattern reports whether a name stands for many, as "mut_*" does.
func IsPattern(name string) bool { return strings.Count(name, "*") == 1 }

// MatchPattern returns the part of a name for which the "*" of a pattern stands. Around that
// part, letter case makes no difference, and a space, "_" and "-" are the same.
func MatchPattern(pattern, name string) (part string, ok bool) {
	before, after, isPattern := strings.Cut(pattern, "*")
	if !isPattern || len(name) <= len(before)+len(after) {
		return "", false
	}
	alike := func(a, b string) bool { return strings.EqualFold(spaced(a), spaced(b)) }
	end := len(name) - len(after)
	if !alike(name[:len(before)], before) || !alike(name[end:], after) {
		return "", false
	}
	return name[len(before):end], true
}

func spaced(written string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return ' '
		}
		return r
	}, written)
}
