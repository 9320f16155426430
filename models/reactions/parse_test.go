package reactions

import (
	"fmt"
	"strings"
	"testing"
)

var examples = map[string]string{
	"S + I -> 2 I : beta * S * I":           `[{1 S} {1 I}] [{2 I}] ["beta * S * I"] false false`,
	"A+A->B@k":                              `[{2 A}] [{1 B}] ["k"] false true`,
	"-> A : t > 1 ? 5 : 0":                  `[] [{1 A}] ["t > 1 ? 5 : 0"] false false`,
	"2*A → ∅ : 1":                           `[{2 A}] [] ["1"] false false`,
	"2E1 <-> 0.5 B @ min(a, b), c":          `[{2 E1}] [{0.5 B}] ["min(a, b)" "c"] true true`,
	"A -> B":                                "has no rate",
	"A -> B : ":                             "has no rate",
	"A = B : 1":                             "one arrow",
	"A -> B -> C : 1":                       "one arrow",
	"-> : 1":                                "both sides are empty",
	"A + -> B : 1":                          `"" is not a species`,
	"A B -> C : 1":                          `"A B" is not a species`,
	"2\u00a0A \u2212> B : 1":                "[{2 A}] [{1 B}]",
	strings.Repeat("A+", 1000) + "A -> : 1": "limit of 1000",
	strings.Repeat("A+", 999) + "A -> : 1":  "[{1000 A}]",
	"0 A -> B : 1":                          "must be above 0",
	"A <-> B @ k":                           "needs two constants",
	"A -> B @ k, l":                         "takes one constant",
	"A <-> 1000000000 B @ on, off ":         "at most 100",
}

func TestParse(t *testing.T) {
	for written, want := range examples {
		r, err := Parse(written)
		got := fmt.Sprintf("%v %v %q %v %v", r.Reactants, r.Products, r.Laws, r.Reversible, r.MassAction)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", written, got, want)
		}
	}
}

// Whatever is read can be written plainly and read again.
func FuzzParse(f *testing.F) {
	for written := range examples {
		f.Add(written)
	}
	side := func(terms []Term) string {
		var parts []string
		for _, term := range terms {
			parts = append(parts, fmt.Sprintf("%.400f %s", min(term.Count, 1e15), term.Species))
		}
		return strings.Join(parts, " + ")
	}
	f.Fuzz(func(t *testing.T, written string) {
		first, err := Parse(written)
		if err != nil {
			return
		}
		if len(first.Laws) == 0 || len(first.Laws) > 2 {
			t.Fatalf("%q has the laws %q", written, first.Laws)
		}
		plain := side(first.Reactants) + " -> " + side(first.Products)
		second, err := Parse(plain + " : 1")
		if err != nil || side(second.Reactants)+" -> "+side(second.Products) != plain {
			t.Fatalf("%q is %+v, and then %+v, %v", written, first, second, err)
		}
	})
}
