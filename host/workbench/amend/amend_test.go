package amend_test

import (
	"strings"
	"testing"

	"github.com/simkern/simkern/host/workbench/amend"
)

const study = `import { ode } from "simkern";
const half = 1 / 2, pattern = /[{]model: /, name = ` + "`a${half}}`" + `;
// export default { model: 1 }
export default {
  model: ode({ states: { x: 1 } }),
  sim1: {
    set: { 'k 1': "k * 2", j: f(1, 2) },
    observe: ["x"] // the only state
  },
  features: {},
};`

func TestOnlyThePropertyChanges(t *testing.T) {
	for _, c := range []struct{ path, value, old, new string }{
		{"sim1/set/k 1", "3", `'k 1': "k * 2"`, `"k 1": 3`},
		{"sim1/set/m", "3", "f(1, 2) }", "f(1, 2), m: 3 }"},
		{"sim1/times", "3", `["x"] // the only state`, "[\"x\"], // the only state\n    times: 3,"},
		{"features/a\"b/ignore", "true", "features: {}", `features: { "a\"b": { ignore: true } }`},
		{"group", `"site"`, "features: {},", "features: {},\n  group: \"site\","},
		{"sim1/set/k 1", "", `'k 1': "k * 2", `, ""},
		{"features", "", "\n  features: {},", ""},
		{"sim1/absent/too", "", "", ""},
	} {
		path := strings.Split(c.path, "/")
		got, err := amend.Set(study, c.value, path...)
		if c.value == "" {
			got, err = amend.Delete(study, path...)
		}
		if want := strings.Replace(study, c.old, c.new, 1); err != nil || got != want {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", c.path, err, got, want)
		}
		if back, err := amend.Get(got, path...); err != nil || back != c.value {
			t.Errorf("%s reads back as %q, %v", c.path, back, err)
		}
	}
}

func TestWhatCodeWorksOutIsRefused(t *testing.T) {
	for _, source := range []string{
		`export default { model, sim1: trials }`,
		`export default { model, sim1: { set: { ...others } } }`,
		`export default { ...base, model }`,
		`export default (o) => { if (o.a) return { model: a }; return { model: b } }`,
		`export default { model: (`,
	} {
		if got, err := amend.Set(source, "1", "sim1", "set", "k"); err == nil {
			t.Errorf("%s became %s", source, got)
		}
	}
}

func TestQuotedTextComesBack(t *testing.T) {
	for _, words := range []string{"", `a"b'c\d`, "line\nbreak\u2028", "µ</script>"} {
		if back, ok := amend.Unquote(amend.Quote(words)); !ok || back != words {
			t.Errorf("%q came back as %q", words, back)
		}
	}
}
