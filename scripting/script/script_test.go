package script

import (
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
