package manual

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// token is a number, a word, three dots, or any other mark. Spaces do not count.
var token = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:e[-+]\d+)?|\pL+|\.\.\.|\S`)

func mustShow(t *testing.T, shown, printed string) {
	t.Helper()
	if line, found := firstMissing(shown, printed); found {
		t.Errorf("the page shows\n%swhich is not in, or not in its place in,\n%s", line, printed)
	}
}

// firstMissing returns the first line that a page shows but that was not printed after the one before it.
// A page may leave out lines, end a line early with "...", and round a number.
func firstMissing(shown, printed string) (line string, found bool) {
	rest := slices.Collect(strings.Lines(printed))
	for line := range strings.Lines(shown) {
		want := token.FindAllString(line, -1)
		if len(want) == 0 || want[0] == "..." {
			continue
		}
		at := slices.IndexFunc(rest, func(other string) bool { return agree(want, token.FindAllString(other, -1)) })
		if at < 0 {
			return line, true
		}
		rest = rest[at+1:]
	}
	return "", false
}

func agree(shown, printed []string) bool {
	if last := len(shown) - 1; shown[last] == "..." {
		shown, printed = shown[:last], printed[:min(last, len(printed))]
	}
	return slices.EqualFunc(shown, printed, func(a, b string) bool { return a == b || roundsTo(b, a) })
}

// roundsTo allows a decimal to be off by one in the last place shown. A whole number must be exact.
func roundsTo(printed, shown string) bool {
	x, printedErr := strconv.ParseFloat(printed, 64)
	y, shownErr := strconv.ParseFloat(shown, 64)
	_, decimals, isDecimal := strings.Cut(shown, ".")
	return printedErr == nil && shownErr == nil && isDecimal && math.Abs(x-y) <= 1.01*math.Pow10(-len(decimals))
}

func TestWhatAPageMayShow(t *testing.T) {
	const printed = "samples  100\nscore    0.8349 (R²)\ntime,A\n10,2.99999\n"
	for shown, wrong := range map[string]bool{
		"samples 100\n...\nscore 0.83 ...\n10,3.000\n": false,
		"score 0.85 (R²)\n":                            true,
		"score 0.83\n":                                 true,
		"samples 101\n":                                true,
		"time,A\nsamples 100\n":                        true,
	} {
		if _, found := firstMissing(shown, printed); found != wrong {
			t.Errorf("%q: a line is missing: %t", shown, found)
		}
	}
}
