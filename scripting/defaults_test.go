package scripting_test

import (
	"fmt"
	"testing"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
)

func TestAStudysFunctionShowsItsDefaults(t *testing.T) {
	for source, want := range map[string]string{
		`({ noise = 0.05, shift = -2, kind = "a b", on = true, n = 1000, worked = 1 + Math.PI, free }) => ({ model: () => 1 })`: "[{noise [0.05]} {shift [-2]} {kind [a b]} {on [true]} {n [1000]}]",
		`function study({ dose = 3 } = {}) { return { model: () => dose } }`:                                                    "[{dose [3]}]",
		`(options) => ({ model: () => 1 })`: "[]",
		`{ model: () => 1 }`:                "[]",
	} {
		loaded, err := scripting.Load(script.Generated("s", "export default "+source), nil, scripting.Host{})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(loaded.Defaults); got != want {
			t.Errorf("%s has the defaults %s, not %s", source, want, got)
		}
	}
}
