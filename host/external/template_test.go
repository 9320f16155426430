package external

import (
	"fmt"
	"strings"
	"testing"
)

func fillWithOnes(source string, language Language) (string, error) {
	parsed, err := parseTemplate("m.t", source, language)
	if err != nil {
		return "", err
	}
	values, names := make([]float64, len(parsed.tokens)), ""
	for i, token := range parsed.tokens {
		values[i], names = 1, names+" "+token.Name
	}
	return (&Program{template: parsed}).Fill(6, values) + " |" + names + strings.Repeat(" !", len(parsed.warnings)), nil
}

func TestTemplates(t *testing.T) {
	for _, c := range []struct {
		language     Language
		source, want string
	}{
		{MATLAB, "a=$5$; b=$boolean(.2),name=b$; c=$2$ $", "a=1.0; b=1; c=1.0 $ | coefficient1 b coefficient2"},
		{MATLAB, "% $5$ genome1_key\r\n % $5$\r\ngenome1_key; genomes", "% $5$ genome1_key\n % 1.0\ngenome7_key; genomes | coefficient1 !"},
		{MATLAB, "printf('%d', $5$) % $6$", "printf('%d', 1.0) % 1.0 | coefficient1 coefficient2 !"},
		{r, "if (a$x == 1 && b[[1]]$y > f()$z) k <- $poisson(2)$ + a$w", "if (a$x == 1 && b[[1]]$y > f()$z) k <- 1 + a$w | coefficient1"},
		{r, `grepl("[0-9]+$", d$x) * $3$`, `grepl("[0-9]+$", d$x) * 1.0 | coefficient1`},
		{r, "\n\nx <- $normal(0,1)$", "m.t:3: bad token $normal(0,1)$"},
		{r, "$1,name=k$\n$2,name=k$", `m.t:2: two tokens are named "k"`},
	} {
		got, err := fillWithOnes(c.source, c.language)
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && got != c.want {
			t.Errorf("%q\ngot  %q, %v\nwant %q", c.source, got, err, c.want)
		}
	}
}

func TestLanguagesAndNumbers(t *testing.T) {
	for name, want := range map[string]Language{"a.b/model.m.t": MATLAB, "Model.v2.R.U": r, "x.octave.u": octave, "sim.py.t": {"", ".py", "#"}} {
		if got, _ := languageOf(name); got != want {
			t.Errorf("%s is %v", name, got)
		}
	}
	for value, want := range map[float64]string{7: "7.0", -0.1: "-0.1", 1e-5: "1e-05", 1e16: "1e+16", 0: "0.0", 1.0 / 3: "0.3333333333333333"} {
		if got := FormatNumber(value, false); got != want {
			t.Errorf("%v is written %s", value, got)
		}
	}
}

func TestResponses(t *testing.T) {
	const failed = "failed"
	for _, c := range []struct {
		language   Language
		kind, want string
		left       output
	}{
		{octave, "int", "2", output{printed: "2.0\n"}},
		{octave, "int", failed, output{printed: "2.5"}},
		{octave, "float", "-1", output{printed: "-1"}},
		{octave, "list", "[1 4 2 5 3 6] by 2", output{printed: "2 3 1 2 3\n4 5 6"}},
		{octave, "list", failed, output{printed: "2 3 1"}},
		{octave, "float", failed, output{printed: "ans = 2"}},
		{octave, "float", failed, output{}},
		{octave, "float", "3", output{printed: "output = 3", variable: "1 1 3"}},
		{octave, "float", "4", output{printed: "4", variable: "1 1 3"}},
		{MATLAB, "list", "[7 8 9] by 3", output{printed: "4", variable: "1 3 7 8 9"}},
		{MATLAB, "list", "[5 6] by 1", output{printed: ">> [1 2 5 6] >>"}},
		{r, "int", "12", output{printed: "[1] 12\n"}},
		{r, "float", "3.75", output{printed: "[1] 3.75\n[1] 9\n"}},
		{r, "int", failed, output{printed: "[1] -1"}},
		{r, "float", "8", output{printed: "8"}},
		{r, "float", failed, output{printed: "done"}},
		{r, "float", failed, output{printed: "[1] 1 2"}},
		{r, "list", "[0.5 1] by 2", output{printed: `[1] "%avg%0.5%avg%1%avg%"`}},
		{r, "list", "[1 2 3] by 3", output{printed: " [1] 1 2\n [3] 3\n"}},
		{r, "", "0.3", output{printed: "[[1]]\n[1] 0.3\n\n"}},
		{r, "", "7", output{printed: "     [,1]\n[1,]    7\n"}},
		{r, "", "[1 2 3 4 5 6] by 2", output{printed: "     [,1] [,2]\n[1,] 1 3\n[2,] 2 4\n     [,3]\n[1,] 5\n[2,] 6\n"}},
		{r, "", failed, output{printed: "     [,1]\n[1,] \"a\"\n"}},
		{r, "", "[1 2] by 2", output{printed: "a b \n1 2 \n"}},
		{r, "", "cell death", output{printed: `[1] "cell death"`}},
	} {
		response, err := c.left.read(c.language, c.kind)
		got := response.Outcome.String()
		if err != nil {
			got = failed
		} else if !response.Shape.HasOutcome {
			got = fmt.Sprint(response.Curves, " by ", len(response.Shape.Times))
		}
		if got != c.want {
			t.Errorf("%s %s %q: got %s (%v), want %s", c.language.name, c.kind, c.left, got, err, c.want)
		}
	}
}

func FuzzTemplateAndResponse(f *testing.F) {
	for _, seed := range []string{"a$x + $gauss(1,2),name=k$ # $3$\ngenome1_key", "2 2 1 2 3 4", `[1] "%avg%1%avg%"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range []Language{MATLAB, octave, r} {
			if filled, err := fillWithOnes(source, language); err == nil && strings.Contains(filled[:strings.LastIndex(filled, " |")], keyMark) {
				t.Error("a mark was left in the program")
			}
			if response, err := (output{printed: source}).read(language, ""); err == nil && len(response.Curves) != response.Shape.Values() {
				t.Error("the curves do not fill their shape")
			}
		}
	})
}
