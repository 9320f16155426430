package script

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func callPlugin(files *Files, environment Environment) (goja.Value, error) {
	function, err := LoadFunction(files, environment)
	if err != nil {
		return nil, err
	}
	r, value, err := function.Open()
	if err != nil {
		return nil, err
	}
	callable, _ := goja.AssertFunction(value)
	return r.Call(callable)
}

func TestImportsAndTypeScriptRunFromASnapshot(t *testing.T) {
	writeFiles(t, map[string]string{
		"my study/main.ts": "import { twice } from '../lib/twice'; import n from './n.json';\nconsole.log({ n, list: [NaN, 'a'] });\nexport default (): number => twice(n);",
		"my study/n.json":  "21",
		"lib/twice.ts":     "\xef\xbb\xbfexport const twice = (x: number) => new Float64Array([2])[0] * x;",
	})
	files := OnDisk("my study/main.ts")
	var console strings.Builder
	if got, err := callPlugin(files, Environment{Console: &console}); err != nil || got.ToFloat() != 42 {
		t.Fatalf("got %v, %v", got, err)
	}
	if want := "{ n: 21, list: [NaN, \"a\"] }\n"; console.String() != want {
		t.Errorf("the console shows %q, want %q", console.String(), want)
	}
	t.Chdir(t.TempDir())
	if got, err := callPlugin(files.Snapshot().Open(), Environment{}); err != nil || got.ToFloat() != 42 {
		t.Fatalf("from the snapshot: got %v, %v", got, err)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"export default () => { 1 +* 2 }":                           `a b.js:2: Unexpected "*"`,
		"export default () => nothing":                              "a b.js:2: ReferenceError: nothing is not defined",
		"export default () => { for (;;) { try {} finally {} } }":   "a b.js:2: the script ran for over",
		"const f = () => [1].map(f); export default f":              "a b.js:2: calls are nested over",
		"export default () => new Float64Array(1e10)":               "a b.js:2: the script asked for memory",
		"export default () => 'ab'.repeat(2e9)":                     "a b.js:2: the script asked for memory",
		"export default () => new Array(1e9).fill(0)":               "a b.js:2: the script asked for memory",
		"export default () => Array.from({ length: 1e9 })":          "a b.js:2: the script asked for memory",
		"export default (n = 10n) => n ** n ** n":                   "a b.js:2: the script asked for a BigInt",
		"export default () => Math.random()":                        "a b.js:2: calling Math.random would make the run unrepeatable",
		"export default () => Date.now()":                           "`random`",
		"export default () => { throw { toString() { throw 1 } } }": "a b.js:2: the script threw a value",
		"import fs from 'fs'; export default fs":                    `a b.js:2: cannot import "fs"`,
		"import x from './a b.txt'; export default x":               "a b.js:2: cannot import",
		"import { od } from 'simkern'; export default od":           `a b.js:2: No matching export in "simkern" for import "od"`,
		"export default { a: 1, a: 2 }":                             `a b.js:2: Duplicate key "a"`,
		"export const x = 1":                                        "a b.js has no default export",
		"export default 3":                                          "must be a function",
	} {
		writeFiles(t, map[string]string{"a b.js": "// first line\n" + source})
		_, err := callPlugin(OnDisk("a b.js"), Environment{Timeout: time.Second})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", source, err, want)
		}
	}
}

func TestGuardedBuiltInsKeepTheirMeaning(t *testing.T) {
	for _, claim := range []string{
		"new Float64Array(1) instanceof Float64Array && !([] instanceof Float64Array) && !(1 instanceof Uint8Array)",
		"new Int32Array(1).constructor === Int32Array && new Uint8Array(2).buffer instanceof ArrayBuffer",
		"Float64Array.of(1, 2).map((x) => 2 * x).slice(1) instanceof Float64Array && Float64Array.BYTES_PER_ELEMENT === 8",
		"((Sub) => new Sub(1) instanceof Sub && !(new Int8Array(1) instanceof Sub))(class extends Int8Array {})",
		"((n) => String(n ** 70n) === '1180591620717411303424' && (-n) ** 3n === -8n && 2 ** 0.5 === Math.SQRT2)(2n)",
		"!Object.keys(globalThis).includes('Float64Array')",
	} {
		writeFiles(t, map[string]string{"p.js": "export default () => " + claim})
		if got, err := callPlugin(OnDisk("p.js"), Environment{}); err != nil || !got.ToBoolean() {
			t.Errorf("%s: got %v, %v", claim, got, err)
		}
	}
}

func TestTheEssenceKeepsWhatTheScriptCanRead(t *testing.T) {
	for source, counts := range map[string]bool{
		"export default { model, trials: N, f: () => 1 }":                                              false,
		"const s = { model, samples: 3, trials: N, f: () => s.samples }; export default s":             false,
		"const base = { model, trials: N }; export default { ...base, f: () => 1 }":                    false,
		"function make(o) { if (o) return { model, trials: N }; return {} } export default make":       false,
		"const make = (o) => ({ model, trials: N }); export default (o) => ({ ...make(o), a: 1 })":     false,
		"const trials = N; export default { model, trials, f: () => 1 }":                               false,
		"const trials = N; export default { model, trials, f: () => trials }":                          true,
		"const s = { model, trials: N, f: () => s.trials }; export default s":                          true,
		"const s = { model, trials: N, f: () => (({ trials }) => trials)(s) }; export default s":       true,
		"const s = { model, trials: N, f: (k) => s[k] }; export default s":                             true,
		"const s = { model, trials: N, f: () => Object.values({ s }) }; export default s":              true,
		"const s = { model, trials: N, n() { return this.trials }, f: () => s.n() }; export default s": true,
		"const b = { model, trials: N }; const s = { ...b, f: () => s.trials }; export default s":      true,
		"const make = () => ({ model, trials: N }); export default { ...make(), f: () => make() }":     true,
		"const other = { model, trials: N }; export default { model, f: () => Object.values(other) }":  true,
		"export default { model, trials: N, get f() { return this.trials } }":                          true,
		"export default { model, trials: N, f: () => globalThis.__export }":                            true,
	} {
		essence := func(trials string) string {
			bundle, err := Load(Generated("s", "const model = 1;"+strings.ReplaceAll(source, "N", trials)))
			if err != nil {
				t.Fatal(err)
			}
			return bundle.Essence([]string{"trials"})
		}
		if differ := essence("4") != essence("8"); differ != counts {
			t.Errorf("%s: that the trials count is %v", source, differ)
		}
	}
}

func TestRunawayAllocationIsStopped(t *testing.T) {
	writeFiles(t, map[string]string{"p.js": "const kept = [];\nexport default () => { for (;;) kept.push('x'.repeat(1e6)) }"})
	_, err := callPlugin(OnDisk("p.js"), Environment{Timeout: time.Minute})
	if err == nil || !strings.Contains(err.Error(), "p.js:2: the script took over 512 MB") {
		t.Fatalf("got %v", err)
	}
}

func TestMemoryKeptBetweenCallsIsLimited(t *testing.T) {
	writeFiles(t, map[string]string{"p.js": "const kept = [];\nexport default () => kept.push(new ArrayBuffer(8e6))"})
	function, err := LoadFunction(OnDisk("p.js"), Environment{})
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC() // the limit counts from the heap as it is, with the garbage of other tests
	r, value, err := function.Open()
	callable, _ := goja.AssertFunction(value)
	for call := 0; call < 400 && err == nil; call++ {
		_, err = r.Call(callable)
		if call > 150 { // now past the limit, so give a busy machine's watchdog time to see it
			time.Sleep(tick)
		}
	}
	if err == nil || !strings.Contains(err.Error(), "p.js:2: the script has kept over 1024 MB") {
		t.Fatalf("got %v", err)
	}
}

func TestBorrowedTimeStopsOnlyACallThatHasJustBegun(t *testing.T) {
	allowance, now := &Allowance{Time: 4 * time.Second}, round{lapse: time.Second}
	allowance.used.Store(int64(5 * time.Second))
	if err := allowance.spend(now, 3*time.Second); err != nil {
		t.Errorf("a long call ended early: %v", err)
	}
	if overrun, _ := errors.AsType[*Overrun](allowance.spend(now, time.Second)); overrun == nil || overrun.MayBeEndless {
		t.Errorf("a new call gave %v", overrun)
	}
}

func TestAnAllowanceTellsAnEndlessCallFromManySlowOnes(t *testing.T) {
	writeFiles(t, map[string]string{"p.js": "function spin() {\n  for (;;);\n}\nconst setup = () => spin();\nexport default setup;"})
	allowance := &Allowance{Time: time.Nanosecond}
	_, err := callPlugin(OnDisk("p.js"), Environment{Allowance: allowance})
	if overrun := allowance.Overrun(); err == nil || overrun == nil || !overrun.MayBeEndless || !strings.HasPrefix(overrun.Error(), "p.js:") {
		t.Errorf("an endless call gave %v and %v", err, overrun)
	}

	allowance = &Allowance{Time: 4 * time.Second}
	for second := 1; second <= 5; second++ {
		now := round{at: time.Unix(int64(second), 0), lapse: time.Second}
		_ = allowance.spend(now, time.Second) // another runtime, whose time is not counted twice
		overrun, stopped := errors.AsType[*Overrun](allowance.spend(now, time.Second))
		if stopped != (second == 5) || stopped && overrun.MayBeEndless {
			t.Errorf("after %d calls of a second: %v", second, overrun)
		}
	}
}
