package netflow

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const transport = "c two ways\np min 3 3\nn 1 2.5\nn 3 -2.5\na 1 2 0 2 1\na 2 3 1 -1 0.5\na 1 3 0 -1 2\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := must(Parse("f", []byte(transport)))
	for _, file := range []string{
		"\ufeff" + strings.ReplaceAll(transport, "\n", " \r\n\r\n"),
		strings.ReplaceAll(transport, "\n", "\r"),
		strings.ToUpper(strings.ReplaceAll(transport, " ", "\t")),
		"\xff\xfe" + strings.Join(strings.Split(transport, ""), "\x00") + "\x00",
		strings.ReplaceAll(transport, " -1 ", " inf "),
	} {
		if got, err := Parse("f", []byte(file)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v", file, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for file, want := range map[string]string{
		"":                                "f: there is no line",
		"a 1 2 0 1 1":                     "f:1: the line \"p min NODES ARCS\" must come first",
		"p max 2 1":                       "f:1: expected \"p min",
		"p min 2 2\na 1 2 0 1 1":          "promises 2 arcs, but the file ends after 1",
		"p min 2 0\na 1 2 0 1 1":          "f:2: there are more arcs than the 0",
		"p min 2 1\na 0 1 0 1 1":          "f:2: \"0\" is not a node",
		"p min 2 1\na 1 2 0 1 1,5":        "f:2: the cost \"1,5\" is not a number",
		"p min 2 1\na 1 2 0 nan 1":        "f:2: the capacity \"nan\" is not a number",
		"p min 2 1\na 1 2 0 1":            "f:2: expected \"a FROM",
		"p min 2 0\nn 1 1\nn 1 2":         "f:3: node 1 has a supply already",
		"p min 2 0\nn 1 9007199254740993": "f:2: the supply",
		"p min 2 0\np min 2 0":            "f:2: there is a second p line",
		"p min 99999999999 1":             "past the limits",
		"Transport problem\np min 2 0":    "f:1: a line must start with",
	} {
		if _, err := Parse("f", []byte(file)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %s", file, err, want)
		}
	}
}

func FuzzParseAndSolve(f *testing.F) {
	f.Add(transport)
	f.Add("p min 2 3\nn 1 1e-7\nn 2 -1e-7\na 1 2 -3 1e19 -2\na 2 1 0 4 1e12\na 1 1 0 -1 1e-9")
	f.Fuzz(func(t *testing.T, file string) {
		p, err := Parse("f", []byte(file))
		if err != nil || len(p.Supply) > 1000 {
			return
		}
		if solution, _ := p.Solve(t.Context()); solution.Status == Optimal {
			checkFlows(t, p, solution)
		}
	})
}
