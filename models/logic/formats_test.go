package logic_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
)

// settle runs a model with some inputs set, and writes each gene's cycle.
func settle(t *testing.T, model *logic.Model, set map[string]float64) string {
	t.Helper()
	request, names := models.Request{Fields: true}, models.InputNames(model)
	var row []float64
	for name, value := range set {
		if !slices.Contains(names, name) {
			t.Fatalf("%s is not among %v", name, names)
		}
		request.Varied, row = append(request.Varied, slices.Index(names, name)), append(row, value)
	}
	results := make([]models.Result, 1)
	if err := must(model.Prepare(request)).NewRunner().Run(t.Context(), models.Batch{Inputs: row}, results); err != nil {
		t.Fatal(err)
	}
	if results[0].Failure != nil {
		return results[0].Failure.Error()
	}
	return fmt.Sprint(results[0].Fields)
}

// In doseGINML, the reporter out-1 answers only the middle dose, and pulse climbs to 2 and falls again.
const doseGINML = `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE gxl SYSTEM "absent.dtd"><gxl>
<graph class="regulatory" nodeorder="dose out-1 pulse">
<node id="pulse" maxvalue="2" basevalue="0"><parameter idActiveInteractions="up" val="2"/></node>
<node id="dose" maxvalue="3" input="true"><parameter val="3"/></node>
<node id="out-1" maxvalue="1"><value val="1"><exp str="dose:1 &amp; !(pulse)"/></value></node>
<edge id="e" from="dose" to="out-1" effects="1:positive 2:negative"/><edge id="up" from="dose" to="pulse" minvalue="3"/>
<edge id="self" from="pulse" to="pulse" minvalue="2"/><edge id="p" from="pulse" to="out-1" minvalue="2"/>
</graph></gxl>`

func zipped(member, content string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(must(archive.Create(member)).Write([]byte(content)))
	must(0, archive.Close())
	return packed.Bytes()
}

func TestStudiesSeeLevels(t *testing.T) {
	for _, data := range [][]byte{[]byte(doseGINML), zipped("GINsim-data/regulatoryGraph.ginml", doseGINML)} {
		model := must(logic.Load("f", data))
		for want, set := range map[string]map[string]float64{
			"[[0] [0] [0]]":       nil,
			"[[1] [1] [0]]":       {"dose": 1, "pulse": 2},
			"[[2] [0] [0]]":       {"dose": 2},
			"[[3 3] [0 0] [1 2]]": {"dose": 3},
			"[[1] [1] [1]]":       {"dose": 1, "clamp.pulse": 1},
			"[[1] [0] [2]]":       {"clamp.dose": 1, "clamp.pulse": 2},

			"dose is 4, but a start must be from 0 to 3":                        {"dose": 4},
			"clamp.pulse is 3, but a clamp must be from 0 to 2, or -1 for none": {"clamp.pulse": 3},
		} {
			if got := settle(t, model, set); got != want {
				t.Errorf("%v: %s, want %s", set, got, want)
			}
		}
	}
}

func TestQualWithLevels(t *testing.T) {
	file := strings.NewReplacer(`q:maxLevel="1"`, `q:maxLevel="3"`, `q:id="b"`, `q:id="b" q:maxLevel="2"`).
		Replace(qualFile(qualTerm(1, 3, "<gt/><ci>b</ci><ci>theta</ci>")))
	model := must(logic.Load("f", []byte(file)))
	for b, want := range []string{"[[1] [0] [1]]", "[[1] [1] [1]]", "[[1] [2] [3]]"} {
		if got := settle(t, model, map[string]float64{"b": float64(b)}); got != want {
			t.Errorf("b = %d: %s, want %s", b, got, want)
		}
	}
}

func TestRandomLevelsAreEven(t *testing.T) {
	nodes := must(logic.Load("f", []byte(doseGINML))).Nodes()
	states, counts := nodes.RandomStates(24_000, 1), map[string]int{}
	for i := range states.Len() {
		counts[nodes.Text(states, i)]++
	}
	for state, count := range counts {
		if len(counts) != 24 || count < 880 || count > 1120 {
			t.Errorf("%s came %d times, among %d states", state, count, len(counts))
		}
	}
}

func TestFaultsInGINML(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`val="2"/>`, `val="2"/><value val="1"><exp str="dose"/></value>`, "the rules of pulse give some states two target levels"},
		{`val="2"/>`, `val="2"/><value val="1"><exp str="dose &amp; pulse"/></value>`, "<nil> []"},
		{`val="2"`, `val="3"`, "f: node pulse: a rule gives the level 3"},
		{`="up" val`, `="e" val`, `lists "e", which is no edge into this node`},
		{`dose:1`, `dose:3`, `no edge from dose to this node has the threshold "3"`},
		{`dose:1`, `dos`, `unknown regulator "dos"`},
		{`(pulse)`, `(pulse`, "a bracket is not closed"},
		{`dose:1`, strings.Repeat("(", 2000), "limit of 1000"},
		{`from="dose"`, `from="drug"`, `edge e: unknown node "drug"`},
		{`maxvalue="3"`, `maxvalue="10"`, "limit of 9"},
		{`id="dose"`, `id="pulse"`, "declared twice"},
		{`"regulatory"`, `"dynamical"`, "only a regulatory graph"},
		{`</gxl>`, ``, "unexpected EOF"},
	} {
		model, err := logic.Load("f", []byte(strings.Replace(doseGINML, c.old, c.new, 1)))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(err, model.Warnings)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.60s: %s, want %s", c.new, got, c.want)
		}
	}
	for want, data := range map[string][]byte{
		"has no GINsim-data": zipped("notes.txt", doseGINML),
		"limit of 32 MB":     zipped("GINsim-data/regulatoryGraph.ginml", strings.Repeat(" ", 33<<20)),
	} {
		if _, err := logic.Load("f", data); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestChoicesPickTheRule(t *testing.T) {
	model := must(logic.Load("f.sif", []byte("a 1 x\nb 1 x\nc -1 x\nd -1 x\n")))
	for _, c := range []struct {
		set  map[string]float64
		rule func(a, b, c, d bool) bool
	}{
		{map[string]float64{}, func(a, b, c, d bool) bool { return (a || b) && !c && !d }},
		{map[string]float64{"link.x": 1}, func(a, b, c, d bool) bool { return a || b || !c && !d }},
		{map[string]float64{"gate.x": 1, "edge.c.x": 0}, func(a, b, _, d bool) bool { return a && b && !d }},
		{map[string]float64{"gate.x": 1, "edge.a.x": 0, "gate.x.inhibitors": 1}, func(_, b, c, d bool) bool { return b && (!c || !d) }},
		{map[string]float64{"gate.x": 1, "edge.a.x": 0, "edge.b.x": 0}, func(_, _, _, _ bool) bool { return false }},
		{map[string]float64{"link.x": 1, "edge.c.x": 0, "edge.d.x": 0}, func(a, b, _, _ bool) bool { return a || b }},
	} {
		for state := range 16 {
			for bit, name := range []string{"a", "b", "c", "d"} {
				c.set[name] = float64(state >> bit & 1)
			}
			got := strings.Fields(settle(t, model, c.set))[1] == "[1]"
			if got != c.rule(state&1 > 0, state&2 > 0, state&4 > 0, state&8 > 0) {
				t.Errorf("%v: x is %v", c.set, got)
			}
		}
	}
}

func TestSIFDialects(t *testing.T) {
	for file, want := range map[string]string{
		"a\t1\tb\r\nb\t-1\ta\r\na\t1\tb\r\n":           "[a b] [edge.b.a edge.a.b] [[0 1 1 0] [0 0 1 1]]",
		"\ufeff# note\ra |-> b\r\r":                    "[a b] [edge.b.a edge.a.b] [[0 1 1 0] [0 0 1 1]]",
		"b <-| a":                                      "[b a] [edge.a.b edge.b.a] [[0 0 1 1] [0 1 1 0]]",
		"a INHIBITS b c\nlone":                         "[a b c lone] [edge.a.b edge.a.c] [[0] [1] [1] [0]]",
		"TNF alpha\t-|\tNF kB\t\n":                     "[TNF alpha NF kB]",
		"a -1 And1\nb -1 And1\nAnd1 1 c":               "[a b c] [edge.And1.c] [[0] [0] [1]]",
		"a -> b\na -| b":                               "[edge.a.b edge.a.b.inhibits link.b]",
		"source\tinteraction\ttarget\na\t\u22121.0\tb": "[a b] [edge.a.b] [[0] [1]] []",
		"\u00e9 1 b\nb 1 e\u0301":                      "[é b] [",
		"a 1 akt\nAKT 1 c":                             `both "akt" and "AKT"`,
		"a\x00 1 b":                                    "cannot be seen",
		"a 1 b\na pp b":                                `f.SIF:2: the relation "pp" has no sign`,
		"a,1,b":                                        "with tabs or spaces between them",
		"a -> b -> c":                                  `"->" cannot name a target`,
		"a 1 and1\nand1 -1 b":                          "must be 1",
		"and1 1 b":                                     "no edge leads into the gate and1",
		"a 1 and1\nand1 1 and2":                        "leads into another",
		"a.b 1 c\na 1 b.c":                             "one name",
		"\n":                                           "there are no edges",
		"a 1" + manyTargets(logic.MaxEdges+1):          "limit of 20000",
	} {
		model, err := logic.Load("f.SIF", []byte(file))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(model.States(), models.InputNames(model)[2*len(model.Nodes()):], " ", settle(t, model, nil), " ", model.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.40q: %s, want %s", file, got, want)
		}
	}
}

func TestGINMLPastItsLimits(t *testing.T) {
	for content, want := range map[string]string{
		"": "f.ginml: the file is empty",
		`<gxl><graph class="regulatory">` + strings.Repeat("<node/>", logic.MaxEdges+1) + "</graph></gxl>": "limit of 20000 nodes",
	} {
		if _, err := logic.Load("f.ginml", []byte(content)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func manyTargets(count int) string {
	var names strings.Builder
	for i := range count {
		fmt.Fprint(&names, " n", i)
	}
	return names.String()
}

// checkRuns wants a level for each node from any small model that loads.
func checkRuns(t *testing.T, name string, data []byte) {
	model, err := logic.Load(name, data)
	if err != nil || model.Nodes().Bits() > 16 {
		return
	}
	if got := settle(t, model, nil); strings.Count(got, "[") != 1+len(model.Nodes()) || got != settle(t, model.Nominal(), nil) {
		t.Errorf("got %s", got)
	}
}

func FuzzSIF(f *testing.F) {
	f.Add("a\t1\tand1\rb -1 and1\nand1 1 c d\nc |-> a\n")
	f.Fuzz(func(t *testing.T, file string) { checkRuns(t, "f.sif", []byte(file)) })
}

func FuzzGINML(f *testing.F) {
	f.Add([]byte(doseGINML))
	f.Add(zipped("GINsim-data/regulatoryGraph.ginml", doseGINML))
	f.Fuzz(func(t *testing.T, file []byte) { checkRuns(t, "f", file) })
}
