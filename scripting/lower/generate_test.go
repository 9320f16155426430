package lower_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/scripting/lower"
)

// writer makes up a function from templates, in which a capital letter after @ stands
// for something else that it makes up.
type writer struct {
	*rand.Rand
	templates    map[byte][]string
	counters     []string
	loops, names int
}

var templates = map[byte][]string{
	'N': {"@V", "@V", "@A[@I]", "@A[@I]", "x[@I]", "@C", "@K", "(@N + @N)", "(@N - @N)", "(@N * @N)", "(@N / @N)", "(@N % @K)", "(-@N)",
		"(@B ? @N : @N)", "(@N || @N)", "(@A[@I] ?? @N)", "Math.max(@N, @N)", "Math.min(@N, @N, @N)", "Math.abs(@N)", "Math.round(@N)",
		"Math.sign(@N)", "Math.floor(@N)", "Math.sqrt(@N)", "Math.tanh(@N)", "(+@B)", "clip(@N, @N)", "@A.length", "o.p", "t[@K & 1][@C]",
		"@A.reduce((sum, v, k) => sum + v * @A[k], @N)", "Math.max(...@A)", "@A.findIndex((v) => v > @N)", "@A.filter((v) => v < @N).length"},
	'B': {"(@N < @N)", "(x[@C] > y[@C])", "(@N >= @N)", "(@N === @N)", "(@C < @I)", "(@C === @K)", "(@C !== @I)", "(@B && @B)", "(@B || @B)", "!@B", "f",
		"(x[@C] > 0.9)", "@A.some((v) => v > @N)"},
	'K': {"zero", "one", "two", "three", "twenty", "half"},
	'V': {"r", "s", "n"},
	'A': {"x", "y", "p", "q"},
	'L': {"p", "q"},
	'I': {"@C", "@C", "@C", "@C - 1", "@C + 1", "x.length - 1 - @C", "@C + @C", "@C - @C", "n"},
	'S': {"r = @N;", "s += @N;", "r += @N;", "n++;", "n += 2;", "n = 0;", "o.p += @N;", "f = @B;", "@L[@C] = @N;", "@L[@C] += @N;", "t[1][@C] = @N;",
		"[p, q] = [q, p];", "[r, s] = [s, r];", "p = @A.map((v, k) => v + @N);", "q = @A.slice();", "p = q;", "out.push(@N);",
		"if (@B) { @S }", "if (@B) { @S @S } else { @S }", "if (@B) @J", "if (@B) { @S @J }", "{ const v = @N; s -= v; @S }",
		"switch (Math.round(@N)) { case 0: @S case 1: @S break; default: @S }", "p = x.map((_, k) => k);", "s += x[p[@C]];", "t[0] = q;", "if (@B) throw 1;", "r = out.length;",
		"@F", "@F", "@F", "@F", "@F", "@F"},
	'F': {"for (let # = 0; # < x.length; #++) { @S @S }", "for (let # = x.length - 1; # >= @K; # -= 1) { @S @S }", "for (let # = 1; # < x.length - 1; # += 2) { @S }",
		"for (let # = 0; # < @U; #++) { @S }", "for (const [#, w#] of @A.entries()) { s += w#; @S }", "{ let # = -1; while (++# < y.length && @B) { @S } n += #; }",
		"for (let # = 0; # < 3; #++) { @S @S }"},
}

var blank = regexp.MustCompile(`@[A-Z]`)

func (w *writer) write(kind byte, depth int) string {
	pick := func(options ...string) string { return options[w.IntN(len(options))] }
	switch {
	case kind == 'C':
		return pick(append(slices.Repeat(w.counters, 4), "zero", "one")...)
	case kind == 'U':
		return pick(append(w.counters[:len(w.counters)-1:len(w.counters)-1], "x.length")...)
	case kind == 'J' && w.loops > 0:
		return pick("break;", "continue;", "break outer;", "continue outer;", "return r + 1000;")
	case kind == 'J':
		return "return s - 1000;"
	case kind == 'F' && w.loops == 2:
		return "s += 1;"
	case depth <= 0 && kind == 'N':
		return w.fill(pick("@V", "@K", "x[@C]", "y[@C]", "@A[@C]"), depth)
	case depth <= 0 && kind == 'B':
		return w.fill(pick("f", "(x[@C] > y[@C])", "(@C > 4)"), depth)
	case depth <= 0 && kind == 'S':
		return w.fill(pick(w.templates['S'][:17]...), 2)
	case kind == 'D' || kind == 'R':
		return w.fill(pick(w.templates[kind]...), min(depth-1, 1))
	case kind != 'F':
		return w.fill(pick(w.templates[kind]...), depth-1)
	}
	w.names++
	counter, label := fmt.Sprint("i", w.names), ""
	if w.loops == 0 {
		label = "outer: "
	}
	w.counters, w.loops = append(w.counters, counter), w.loops+1
	defer func() { w.counters, w.loops = w.counters[:len(w.counters)-1], w.loops-1 }()
	loop := strings.NewReplacer("#", counter, "for (", label+"for (", "while (", label+"while (").Replace(pick(w.templates['F']...))
	return w.fill(loop, depth)
}

func (w *writer) fill(template string, depth int) string {
	return blank.ReplaceAllStringFunc(template, func(blank string) string {
		if blank[1] == 'N' || blank[1] == 'B' {
			return w.write(blank[1], min(depth, 2))
		}
		return w.write(blank[1], depth)
	})
}

func newWriter(seed uint64, templates map[byte][]string) *writer {
	return &writer{Rand: rand.New(rand.NewPCG(seed, 1)), templates: templates}
}

func generate(seed uint64) string { return newWriter(seed, templates).function("@S\n  @F\n  @S\n  @F") }

func (w *writer) function(body string) string {
	// Constants have names because goja miscompiles a break under a literal that is false.
	return `const zero = 0, one = 1, two = 2, three = 3, twenty = 20, half = 0.5;
function clip(v, top) { if (v > top) return top; if (v < 0) return 0; return v; }
const code = (v) => (v !== v ? 7 : Math.max(-1e6, Math.min(1e6, v)));
const total = (items) => items.reduce((sum, v, k) => sum + code(v) * (k + 1), 0);
export default (a, b) => {
  const x = a[0], y = b[1], o = { p: 1 }, t = [x.slice(), y.slice()], out = [];
  let r = 0, s = x[0], n = 0, f = false, p = a[1].slice(), q = new Array(x.length).fill(1);
  ` + w.fill(body, 3) + `
  return total([r, s, n, +f, o.p]) + total(p) + total(q) / 3 + total(t[1]) + total(out);
};`
}

// agree fails if the function of a seed is lowered, and differs from goja. It reports whether lanes gave all the answers.
func agree(t *testing.T, generate func(seed uint64) string, seed uint64) bool {
	source := generate(seed)
	s, err := compile(source, 2, []int{4, 23, 24}[seed%3])
	if _, refused := errors.AsType[*lower.Refusal](err); refused && !strings.Contains(err.Error(), "the compiler fails") {
		t.Logf("seed %d: %v", seed, err)
		return false
	}
	doubted := 0
	if err == nil {
		doubted, err = s.check(seed, 0)
	}
	if err != nil {
		t.Errorf("seed %d: %v\n%s", seed, err, source)
	}
	return doubted == 0
}

func mostAgree(t *testing.T, generate func(seed uint64) string, seeds int) {
	lowered := 0
	for seed := range uint64(seeds) {
		if agree(t, generate, seed) {
			lowered++
		}
	}
	if lowered < seeds*3/4 {
		t.Errorf("only %d of %d were lowered", lowered, seeds)
	}
}

func TestGeneratedFunctionsAgreeWithGoja(t *testing.T) { mostAgree(t, generate, 120) }

func FuzzGeneratedFunction(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { agree(t, generate, seed) })
}
