package report_test

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/report"
	operations "github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/models"
)

func loadModel(t *testing.T, study string) models.Model {
	t.Helper()
	source, err := operations.Load(study, nil, operations.Scripts{})
	if err != nil {
		t.Fatal(err)
	}
	return source.Sim1.Model
}

func studyOf(t *testing.T, model string) models.Model {
	t.Helper()
	return loadModel(t, clitest.Write(t, ".", "study.js", `import { ode, reactions, boolnet } from "simkern"; export default { model: `+model+` };`))
}

func tooltips(svg []byte) (titles []string) {
	for _, match := range regexp.MustCompile(`<title>([^<]*)</title>`).FindAllSubmatch(svg, -1) {
		titles = append(titles, html.UnescapeString(string(match[1])))
	}
	slices.Sort(titles)
	return titles
}

func TestWiringHasTheTrueSignsOfEachFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "m.bnet", "targets, factors\nA, A\nB, A & !(C | D)\nC, (A & !B) | (!A & B)\nD, (B & C) | (B & !C)\n")
	clitest.Write(t, ".", "m.sif", "A 1 B\nC -1 B\nB 1 <C>\n")
	clitest.Write(t, ".", "m.bnd", "node A { rate_up = B ? 0 : 1; rate_down = B ? 1 : 0; }\nnode B { logic = A; }\n")
	clitest.Write(t, ".", "m.cfg", "max_time = 5;\n")
	const rules = "A = A;A acts on C;A raises B;B = A and not C and not D;B acts on C;B raises D;C = (A and not B) or (B and not A);" +
		"C lowers B;D = (B and C) or (B and not C);D lowers B"
	for model, want := range map[string]string{
		`boolnet("m.bnet")`:                      rules,
		`boolnet("m.bnet", { update: "async" })`: rules,
		`boolnet("m.sif")`:                       "<C> = B;A = A;A raises B;B = A and not C;B raises <C>;C = C;C lowers B",
		`boolnet("m.bnd")`:                       "A = not B;A raises B;B = A;B lowers A",
		`reactions({ species: { S: 9, I: 1, R: 0, D: 0 }, reactions: ["S + I -> 2 I @ 1", "I -> R @ 1", "I -> D @ 1"], time: 1, stochastic: true })`: "D;I;I lowers S;I raises D;I raises R;R;S;S raises I",
	} {
		figures := report.ModelFigures(t.Context(), studyOf(t, model), nil)
		wiring := figures[slices.IndexFunc(figures, func(f report.ModelFigure) bool { return f.Name == "wiring" })].Draw().SVG()
		checkSVG(t, "wiring", wiring)
		if got := strings.Join(tooltips(wiring), ";"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", model, got, want)
		}
	}
}

func TestAHeldGeneChangesItsLookAndNoPlace(t *testing.T) {
	model, places := loadModel(t, "boolean"), regexp.MustCompile(`<text x="[^"]*" y="[^"]*"`)
	free, held := report.Model(model, nil).SVG(), report.Model(model, map[string]float64{"clamp.p53": 0}).SVG()
	if bytes.Equal(free, held) || !slices.EqualFunc(places.FindAll(free, -1), places.FindAll(held, -1), bytes.Equal) {
		t.Error("the picture is the same, or its genes have moved")
	}
	if !bytes.Contains(held, []byte(`data-gene="p53"`)) {
		t.Error("a page cannot find p53")
	}
}

func TestEachBuiltInModelIsDrawn(t *testing.T) {
	for study, want := range map[string]string{"flowering": "wiring equations", "radiation": "wiring equations", "boolean": "wiring equations", "network": "network"} {
		var names []string
		for _, each := range report.ModelFigures(t.Context(), loadModel(t, study), nil) {
			checkSVG(t, study+"-"+each.Name, each.Draw().SVG())
			names = append(names, each.Name)
		}
		if strings.Join(names, " ") != want {
			t.Errorf("%s has the figures %q", study, names)
		}
	}
}

func TestAttractorsAndFlowArePlotted(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "m.bnet", "A, !B\nB, !A\nC, 1\n")
	clitest.Write(t, ".", "m.min", "p min 3 3\nn 1 4\nn 3 -4\na 1 2 0 3 1\na 2 3 0 9 1\na 1 3 0 9 5\n")
	for line, wanted := range map[string][]string{
		"attractors m.bnet":                      {">3 (50%)<", ">1 (25%)<", "A lowers B"},
		"attractors m.bnet --method traps":       {">2<"},
		"attractors m.bnet --fix A=0 --random 9": {">1 (100%)<"},
		"flow m.min":                             {">3 × 1<", ">1 × 5<", "node 3 demands 4"},
	} {
		simkern(t, line+" --plot p.png")
		simkern(t, line+" --plot p.svg")
		svg := clitest.Read(t, "p.svg")
		checkSVG(t, "plot", []byte(svg))
		for _, want := range wanted {
			if !strings.Contains(svg, want) {
				t.Errorf("%s: %s is not drawn", line, want)
			}
		}
	}
	clitest.Fails(t, 2, ".svg or .png", "flow", "m.min", "--plot", "p.pdf")
}
