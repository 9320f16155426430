package lower_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/simkern/simkern/solvers/lanes"
)

// irregularTemplates lets the values decide indexes (D), lengths and the ends of loops. The list
// `path` holds records (R), and so does `cells`, which starts with holes. The table `rows` is ragged.
func irregularTemplates() map[byte][]string {
	all := maps.Clone(templates)
	all['D'] = []string{"bin(x[@C])", "bin(y[@C])", "bin(@N)", "bin(r)", "(bin(s) - 1)", "(bin(x[@C]) + @C)"}
	all['R'] = []string{"[@N, @N]", "{ p: @N, q: @B }", "null", "@N", `"up"`, `(@B ? "left" : [@N, [@C]])`, "last"}
	all['N'] = slices.Concat(all['N'], []string{"@A[@D]", "x[@D]", "t[bin(s) % 2][@D]", "a[bin(r) % 2][@D]", "(out[@D] ?? 3)", "out.length", "path.length",
		"bytes[@D]", "rows[@D]?.[@D]", "worth(path[@D])", "worth(path.at(-1))", "worth(cells[@D])", "worth(last)", "out.indexOf(@N)", "Math.min(9, ...out)"})
	all['S'] = slices.Concat(all['S'], []string{"@L[bin(@N)] = @N;", "t[bin(s) % 2][bin(@N)] += @N;", "bytes[@D] = 300 * @N;", "cells[bin(@N)] = @R;", "last = @R;",
		"if (@B) out.push(@N);", "if (@B) path.push(@R);", "if (@B) path.unshift(@R);", "if (@B) out.unshift(@N, @N);", "s += out.pop() ?? 1;", "r += worth(path.shift());",
		"path.reverse();", "out.sort((v, w) => code(v) - code(w));", "r += total(x.slice(bin(@N)));", "s += total(out.filter((v) => v > @N).map((v, k) => v + k));",
		"if (@B) out.length = 0;", "if (@B) rows.push(x.slice(bin(@N)));", "rows.push([]);", "rows[bin(@N) % rows.length].push(@N);",
		"if (rows.at(-1).length > 0) rows.at(-1)[0] = @N;", "s += rows[0].pop() ?? 2;", "r += total(new Array(bin(@N)).fill(@N));"})
	all['F'] = slices.Concat(all['F'][:2], []string{
		"for (let # = bin(r); # < x.length; #++) { @S @S }", "for (let # = 0; # < bin(s); #++) { @S @S }", "for (let # = bin(s); # > 0; # >>= 1) { @S @S }",
		"{ let # = x.length; while (# > 0) { # -= 1 + bin(@N); if (# < 0) break; @S @S } }", "{ let # = -1; while (true) { if (++# >= bin(r)) break; @S @S } n += #; }",
		"for (const [#, w#] of out.slice(0, 20).entries()) { s += w#; @S }",
	})
	return all
}

func generateIrregular(seed uint64) string {
	w := newWriter(seed, irregularTemplates())
	return w.function(`const bin = (v) => Math.floor(Math.abs(code(+v)) * 17) % x.length, path = [], cells = new Array(x.length), bytes = new Int8Array(x.length);
  const worth = (v) => (Array.isArray(v) ? v[0] + 2 * (Array.isArray(v[1]) ? v[1][0] : v[1]) : v && typeof v === "object" ? v.p + v.q : typeof v === "string" ? v.length : v === null ? 5 : v ?? 6);
  const rows = [[1]];
  let last = null;
  for (let k = bin(s); k > 0; k--) if (x[k] > y[k]) out.push(x[k]);
  @S
  @F
  @S
  @F
  r = code(r) + total(path.map(worth)) + total(Array.from(cells, worth)) + total(bytes) + total(rows.map(total)) + code(worth(last));`)
}

func TestIrregularFunctionsAgreeWithGoja(t *testing.T) { mostAgree(t, generateIrregular, 45) }

func FuzzIrregularFunction(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { agree(t, generateIrregular, seed) })
}

func TestIrregularCasesAgreeWithGoja(t *testing.T) {
	cases(t, "testdata/irregular.txt", func(t *testing.T, _, source string) {
		for _, length := range []int{7, 70} {
			s, err := compile(source, 1, length)
			if err != nil {
				t.Fatalf("%d points: %v", length, err)
			}
			if doubted, err := s.check(1, firstFiniteLane); err != nil || doubted > 0 {
				t.Errorf("%d points: %v, with %d lanes left to goja", length, err, doubted)
			}
		}
	})
}

func TestWhatOutgrowsItsRoomIsLeftToGoja(t *testing.T) {
	for _, growth := range []string{"out.push(k)", "if (k > x[0]) out.push(k)", "out.unshift(k)", "out.push([k, k])"} {
		s, err := compile(`export default ([x]) => { const out = []; for (let k = 0; k < 20000 + x[1]; k++) `+growth+`; return out.length + out.flat().at(-1) }`, 1, 2)
		if err != nil {
			t.Fatal(err)
		}
		if doubted, err := s.check(1, checkedLanes-1); err != nil || doubted != 1 {
			t.Errorf("%s: %v, with %d lanes left to goja", growth, err, doubted)
		}
	}
}

func TestALoopThatNeverEndsGivesNoNumber(t *testing.T) {
	for _, term := range []string{"x[k]", "y[k]"} { // on one side, and for the pair
		s, err := compile(`export default ([x], [y]) => {
			let sum = 0;
			for (let v = x[0]; v < 2; v *= 0.5) for (let k = 0; k < x.length; k++) sum += v * `+term+`;
			return sum }`, 1, 100)
		if err != nil {
			t.Fatal(err)
		}
		ones := slices.Repeat([]float64{1}, 100*lanes.Vector)
		ones[1] = 3
		if got := s.run([2][]float64{ones, ones}); !math.IsNaN(got[0]) || got[1] != 0 {
			t.Errorf("%s: got %v", term, got)
		}
	}
}
