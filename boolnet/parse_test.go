package boolnet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "targets, factors\na, maj(a, b, !c)\nb, a | 0\n"
	want := successors(parse(clean))
	for _, file := range []string{
		"a, maj(a, b, !c)\nb, a | 0",
		strings.ReplaceAll(clean, "\n", "\r"),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"Targets;Factors;\n;;\na;maj(a, b, !c);\nb;a | 0;\n",
		"targets\tfactors\na\tmaj(a, b,\t!c)\nb\ta\t| FALSE\n",
		"\"Gene\",\"Rule\"\n\"a\",\"maj(a, b, !c)\"\n\"b\",\"!!a\"\n",
		"targets, factors, probabilities\na,\u00a0sumgt(a, b, !c, 1), 1.0\nb, sumgt(a, a, 1), 1\n",
		"a, " + strings.Repeat("(", 50_000) + "maj(a, b, !c)" + strings.Repeat(")", 50_000) + "\nb, a",
	} {
		if n, err := Parse("f", []byte(file)); err != nil || !slices.Equal(successors(n), want) {
			t.Errorf("%.80q: %v", file, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for file, want := range map[string]string{
		"targets, factors":                   "f: there are no rules",
		"My model\ntargets, factors\na, a":   `f:1: expected "gene, expression", found "My model"`,
		"a, b\ntargets, factors":             "f:2: the header must be the first line",
		"\n# note\na,":                       `f:3: expected "gene, expression"`,
		"a, (a & b":                          `f:1: rule for a: expected ")", but the line ends`,
		"a, a) & b":                          `expected & or | at ") & b"`,
		"a, ~b":                              "rules are written with !, & and |",
		"Erk1/2, a":                          `"Erk1/2" cannot name a gene`,
		"a, b, c":                            `unexpected "c" after the rule for a`,
		"a, sumgt(a, b)":                     "the last argument of sumgt must be a whole number",
		"a, a\nb, a[-2]":                     `f:2: rule for b: the time index at "[-2]" makes the network temporal`,
		"a, all[t=-2..-1](a[t])":             "temporal",
		"a, b\nb, a\na, !b":                  "f:3: a second rule for a makes the network probabilistic",
		"a\tb\t0.5":                          "f:1: a rule with probability 0.5",
		"a, " + strings.Repeat("(", 200_000): "nest deeper than the limit",
		"a, maj(a" + strings.Repeat(", a", 20_000) + ")": "limit of 2,000,000 gates",
	} {
		if _, err := Parse("f", []byte(file)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: %v, want %s", file, err, want)
		}
	}
}

func FuzzParseAndSearch(f *testing.F) {
	f.Add("targets, factors\na, !(b | c) & 1 # note\nb, sumis(a, maj(b, c, d), 1)\nc, 0")
	f.Add("a;any(a, b);1\r\nb\tall[t=1..2](a[-t])")
	f.Fuzz(func(t *testing.T, file string) {
		n, err := Parse("f", []byte(file))
		if err != nil || len(n.genes) > 8 {
			return
		}
		var want []string
		for _, attractor := range must(n.Exhaustive(t.Context(), 1)) {
			want = append(want, describe(texts(attractor.States), 0))
		}
		checkAttractors(t, "sat", must(n.SAT(t.Context())), want)
		if len(must(n.Asynchronous(t.Context()))) == 0 {
			t.Error("no asynchronous attractor")
		}
	})
}
