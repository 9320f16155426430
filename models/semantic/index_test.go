package semantic_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/measure"
)

const lesson = "../../scripts/lessons/search/"

func build(ctx context.Context, from semantic.Sources) *semantic.Index {
	x, _, err := semantic.Build(ctx, from)
	return must(x, err)
}

func lessonIndex(ctx context.Context) *semantic.Index {
	return build(ctx, semantic.Sources{Models: []string{lesson + "models"}, Ontologies: []string{lesson + "names.obo"}})
}

func search(t *testing.T, x *semantic.Index, name string, q semantic.Query) *semantic.Result {
	return must(x.Search(t.Context(), must(x.Scorer(t.Context(), must(measure.Named(name)), 0)), q))
}

func write(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	return must(path, os.WriteFile(path, data, 0o600))
}

func encoded(x *semantic.Index) []byte {
	var file bytes.Buffer
	must(0, x.Write(&file))
	return file.Bytes()
}

func reopen(t *testing.T, x *semantic.Index) *semantic.Index {
	opened := must(semantic.Open(write(t, "models.index", encoded(x))))
	t.Cleanup(func() { must(0, opened.Close()) })
	return opened
}

func TestAddingGivesTheSameAsBuildingAtOnce(t *testing.T) {
	const term = "[Term]\nid: GO:0006468\nis_a: "
	old, current := write(t, "more.obo", []byte(term+"GO:0006412")), write(t, "more.obo", []byte(term+"GO:0006470"))
	atOnce := build(t.Context(), semantic.Sources{Models: []string{lesson + "models"}, Ontologies: []string{lesson + "names.obo", current}})
	inSteps := reopen(t, build(t.Context(), semantic.Sources{Models: []string{lesson + "models/p53-pulses.xml"}, Ontologies: []string{old, lesson + "names.obo"}}))
	inSteps = reopen(t, build(t.Context(), semantic.Sources{Base: inSteps, Ontologies: []string{current}}))
	inSteps = reopen(t, build(t.Context(), semantic.Sources{Base: inSteps, Models: []string{lesson + "models"}}))
	for _, name := range measure.Names {
		q := semantic.Query{Model: atOnce.Model(0)}
		if got, want := search(t, inSteps, name, q), search(t, atOnce, name, q); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

// The file stands for what users have stored, so never make it anew: add another.
func TestAnIndexOfFormat1OpensWhole(t *testing.T) {
	x := must(semantic.Open("testdata/format1.index"))
	defer x.Close()
	if !x.Sound(t.Context()) {
		t.Error("it is not what its models and facts build")
	}
	got := ""
	for _, hit := range search(t, x, "idf-mutual", semantic.Query{Model: x.Model(3)}).Hits {
		got += fmt.Sprintf("%s %.3f, ", hit.Model, hit.Score)
	}
	if want := "p53-pulses 1.000, mitotic-arrest 0.811, erk-cascade 0.103, glycolysis 0.003, "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOpenRefusesOtherFiles(t *testing.T) {
	good := encoded(lessonIndex(t.Context()))
	changed := func(at int, to byte) []byte {
		data := slices.Clone(good)
		data[at] = to
		return data
	}
	for want, files := range map[string][][]byte{
		"not an index":         {nil, []byte("model,group\n"), changed(0, 'x')},
		"from a newer simkern": {changed(16, 99)},
		"damaged":              {good[:24], good[:len(good)-8], good[:len(good)/2+1], changed(len(good)/2, 0xfe), append(slices.Clone(good), 0)},
	} {
		for i, data := range files {
			if _, err := semantic.Open(write(t, "x", data)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("file %d: got %v, want %q", i, err, want)
			}
		}
	}
}

func TestOpenRefusesColumnsThatDisagree(t *testing.T) {
	good := encoded(lessonIndex(t.Context()))
	const header, word = 24, 8
	var starts []int
	for at := header; at < len(good)-word; at += word + (int(binary.LittleEndian.Uint64(good[at:]))+word-1)/word*word {
		starts = append(starts, at)
	}
	// The first three columns are the entries' text, its ends, and their hash table.
	full := slices.Clone(good)
	for at := starts[2] + word; at < starts[3]; at += 4 {
		full[at] = 1
	}
	files := [][]byte{full}
	for _, column := range []int{0, 1, len(starts) - 2} {
		files = append(files, slices.Concat(good[:starts[column]], make([]byte, word), good[starts[column+1]:]))
	}
	for i, data := range files {
		body := data[:len(data)-word]
		data = binary.LittleEndian.AppendUint64(body, uint64(crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))))
		if _, err := semantic.Open(write(t, "x", data)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("file %d: got %v", i, err)
		}
	}
}

func TestWhatAModelSaysOfItselfIsNotCompared(t *testing.T) {
	x, text := lessonIndex(t.Context()), string(must(os.ReadFile(lesson+"models/glycolysis.xml")))
	described := strings.Replace(text, `id="glycolysis" name="Glycolysis in two lumped steps">`, `metaid="m" id="p53" name="p53 and Mdm2">
		<notes><p xmlns="http://www.w3.org/1999/xhtml">p53 and Mdm2</p></notes>
		<annotation><rdf:RDF><rdf:Description rdf:about="#m"><bqbiol:is><rdf:Bag>
		<rdf:li rdf:resource="https://identifiers.org/uniprot:P04637"/></rdf:Bag></bqbiol:is></rdf:Description></rdf:RDF></annotation>`, 1)
	plain, other := must(corpus.Parse("a", []byte(text))), must(corpus.Parse("p53", []byte(described)))
	for _, name := range measure.Names {
		got, want := search(t, x, name, semantic.Query{Model: other}).Hits, search(t, x, name, semantic.Query{Model: plain}).Hits
		if other.Title == plain.Title || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

// Neighbours must not drown the difference between a model and others of its family.
func TestAnEditedModelFindsItsOriginal(t *testing.T) {
	x, s := scorer(t, measure.Default)
	r, tried, first, nearTop := rand.New(rand.NewPCG(1, 2)), 0, 0, 0
	for i := 0; i < x.Len(); i += 3 {
		m := x.Model(i)
		m.ID, m.Elements = "edited", slices.DeleteFunc(m.Elements, func(corpus.Element) bool { return r.IntN(10) == 0 })
		scores := must(s.Match(t.Context(), m, false)).Scores
		order := measure.Rank(scores)
		tried++
		if measure.Round(scores[order[0]]) == measure.Round(scores[i]) {
			first++
		}
		if slices.Contains(order[:5], i) {
			nearTop++
		}
	}
	t.Logf("of %d: %d first, %d among five", tried, first, nearTop)
	if first < tried*90/100 || nearTop < tried*98/100 {
		t.Errorf("of %d originals, %d come first and %d among the first five", tried, first, nearTop)
	}
}

func TestTerms(t *testing.T) {
	x := lessonIndex(t.Context())
	for text, want := range map[string]string{
		"tp53": "uniprot:P04637", "p04637": "uniprot:P04637", "UniProtKB:P04637": "uniprot:P04637", "ERK2": "uniprot:P28482",
		"urn:miriam:obo.chebi:CHEBI%3A15422": "chebi:15422", "EC 2.7.1.1": "go:0004396", "Cyclin B": "uniprot:P14635",
		"GO:9999999": "", "CHEBI:banana": "", "Cdk1:cyclin B": "", "P2RX10": "",
	} {
		got := ""
		for _, c := range search(t, x, measure.Default, semantic.Query{Terms: []string{text}}).Terms[0].Concepts {
			got += c.Key
		}
		if got != want {
			t.Errorf("%s means %q, want %q", text, got, want)
		}
	}
	bare := must(semantic.New(t.Context(), new(concept.Store), []*corpus.Model{
		{ID: "a", Elements: []corpus.Element{{Kind: corpus.Logical, ID: "IkBa"}}}, {ID: "b"},
	}, 1))
	if hits := search(t, bare, measure.Default, semantic.Query{Terms: []string{"IKBA"}, Top: 2}).Hits; len(hits) != 1 || hits[0].Model != "a" {
		t.Errorf("IKBA finds %+v, want the model with IkBa", hits)
	}
}

// A peroxidase model calls one of its species "per2".
func TestOneAmbiguousTermDoesNotOutvoteTheRest(t *testing.T) {
	x, _ := scorer(t, measure.Default)
	if best := search(t, x, measure.Default, semantic.Query{Terms: []string{"PER2", "CRY1", "CLOCK", "ARNTL"}}).Hits[0]; !strings.Contains(best.Title, "Circadian") {
		t.Errorf("clock genes find %s", best.Title)
	}
}

func TestIdentifiersMayBeDividedBySpaces(t *testing.T) {
	q := semantic.Query{Terms: []string{"P04637 GO:0006468", "EC 2.7.1.1", "Cyclin B"}}
	if terms := search(t, lessonIndex(t.Context()), measure.Default, q).Terms; len(terms) != 4 || terms[1].Text != "GO:0006468" {
		t.Errorf("the terms are %+v", terms)
	}
}

func species(name string, entries ...string) corpus.Element {
	e := corpus.Element{Kind: corpus.Species, ID: "s", Name: name}
	for _, entry := range entries {
		e.Annotations = append(e.Annotations, corpus.Annotation{Entry: entry, Qualifier: "is"})
	}
	return e
}

func TestANameIsMatchedWholeOrNotAtAll(t *testing.T) {
	x := must(semantic.New(t.Context(), new(concept.Store), []*corpus.Model{
		{ID: "calvin", Title: "Poolman2000 - photosynthesis", Elements: []corpus.Element{species("TP"), species("kb"), species("IL-2")}},
		{ID: "damage", Elements: []corpus.Element{species("p53", "uniprot:P04637"), species("Mdm2", "uniprot:Q00987")}},
		{ID: "immune", Title: "After IL-2", Elements: []corpus.Element{species("nuclear NFkB"), species("NFkB"), species("IL-6 mRNA"), species("x", "hgnc.symbol:RELA")}},
	}, 1))
	for list, want := range map[string]string{
		"TP53": "TP53?p53", "NF-kB": "immune", "il-6": "immune", "IL-7": "IL-7?", "tp1, kb2": "tp1? kb2?", "rela": "immune",
		"p53, Mmd2": "Mmd2?Mdm2 damage", "p53 Mdm2": "damage", "Poolman": "calvin", "IMMUNE": "immune", "pool": "pool?",
		"p53 Mmd2": "p53 Mmd2?p53, Mdm2", "IL-2": "calvin immune",
	} {
		var got []string
		result := search(t, x, measure.Default, semantic.Query{Terms: semantic.SplitTerms(list)})
		for _, term := range result.Terms {
			if term.Unknown {
				got = append(got, term.Text+"?"+term.Nearest)
			}
		}
		for _, hit := range result.Hits {
			got = append(got, hit.Model)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %s", list, got, want)
		}
	}
	if got := search(t, x, measure.Default, semantic.Query{Terms: []string{"NF-kB", "rela", "p53"}}).Hits[0].InCommon(); got != "RELA, NF-kB" {
		t.Errorf("the best hit has %q in common", got)
	}
	if got := must(x.Lookup("RELA", 1, 3)); len(got) != 1 || got[0].Key != "hgnc.symbol:RELA" {
		t.Errorf("a gene symbol finds %+v", got)
	}
}

func TestAConceptThatNoModelHasNeedsAllOfItsWords(t *testing.T) {
	names := write(t, "go.obo", []byte("[Term]\nid: GO:0006915\nname: apoptotic process\nsynonym: \"apoptosis\" EXACT []\n"))
	store := build(t.Context(), semantic.Sources{Models: []string{lesson + "models"}, Ontologies: []string{names}}).Store
	x := must(semantic.New(t.Context(), store, []*corpus.Model{
		{ID: "adaption", Elements: []corpus.Element{species("slow process")}},
		{ID: "caspases", Title: "Apoptosis in HeLa cells"},
		{ID: "death", Elements: []corpus.Element{species("process, apoptotic")}},
	}, 1))
	result := search(t, x, measure.Default, semantic.Query{Terms: []string{"apoptosis"}, Top: 1})
	if result.Matching != 2 || result.Hits[0].Model != "death" {
		t.Errorf("got %+v", result)
	}
}

func TestAnIndexKeepsWhatAModelSaysOfItself(t *testing.T) {
	m := &corpus.Model{ID: "a", About: []corpus.Annotation{{Entry: "pubmed:1", Qualifier: "isDescribedBy"}}, Elements: []corpus.Element{species("x")}}
	if got := reopen(t, must(semantic.New(t.Context(), new(concept.Store), []*corpus.Model{m}, 1))).Model(0); !reflect.DeepEqual(got, m) {
		t.Errorf("got %+v", got)
	}
}

func TestReactionsAreAlignedByTheirParticipants(t *testing.T) {
	reaction := func(name string, annotated bool, parts ...corpus.Participant) corpus.Element {
		e := corpus.Element{Kind: corpus.Reaction, Name: name, Participants: parts}
		if annotated {
			e.Annotations = species("", "go:0006412").Annotations
		}
		return e
	}
	from := func(i int) corpus.Participant { return corpus.Participant{Species: i, Role: corpus.Reactant} }
	to := func(i int) corpus.Participant { return corpus.Participant{Species: i, Role: corpus.Product} }
	a, b, c := species("A", "x:a"), species("B", "x:b"), species("C", "x:c")
	x := reopen(t, must(semantic.New(t.Context(), new(concept.Store), []*corpus.Model{
		{ID: "1", Elements: []corpus.Element{a, b, c, reaction("A made", true, to(0)), reaction("C made", true, to(2)), reaction("A to B", false, from(0), to(1))}},
		{ID: "2", Elements: []corpus.Element{b, a, reaction("B made", true, to(0)), reaction("A lost", true, from(1)), reaction("birth", false, to(1)), reaction("back", false, from(0), to(1))}},
	}, 1)))
	scorer, got := must(x.Scorer(t.Context(), must(measure.Named(semantic.AlignMeasure)), 1)), ""
	for _, p := range must(semantic.Align(t.Context(), scorer, x.Model(0), x.Model(1), semantic.AlignThreshold)).Pairs {
		got += fmt.Sprintf("%s=%s %.3g, ", p.First.Name, p.Second.Name, p.Score)
	}
	if want := "A=A 1, B=B 1, A made=birth 0.5, A to B=back 0.405, "; got != want {
		t.Errorf("got %s want %s", got, want)
	}
}

func TestAddingNeverReplacesAnotherModel(t *testing.T) {
	copyOf := func(id string) string { return write(t, "model.xml", must(os.ReadFile(lesson+"models/"+id+".xml"))) }
	first, second := copyOf("glycolysis"), copyOf("p53-pulses")
	x := build(t.Context(), semantic.Sources{Models: []string{first}})
	for _, path := range []string{second, second, copyOf("p53-pulses"), copyOf("glycolysis"), first} {
		x = build(t.Context(), semantic.Sources{Base: x, Models: []string{path}})
		if i, _ := x.Find("model"); x.Len() != 2 || !strings.Contains(x.Title(i), "Glycolysis") || !strings.Contains(x.Title(1-i), "p53") {
			t.Fatalf("after %s the index has %q", path, x.IDs())
		}
	}
}

func TestAReplacedOntologyLeavesNothingBehind(t *testing.T) {
	kept := write(t, "kept.obo", []byte("[Term]\nid: GO:1\n\n[Term]\nid: GO:2\nis_a: GO:3\n"))
	old := write(t, "x.obo", []byte("[Term]\nid: GO:3\nalt_id: GO:4\n\n[Term]\nid: GO:5\n"))
	current := write(t, "x.obo", []byte("[Term]\nid: GO:6\n"))
	x := build(t.Context(), semantic.Sources{Models: []string{lesson + "models"}, Ontologies: []string{old, kept}})
	x = build(t.Context(), semantic.Sources{Base: reopen(t, x), Ontologies: []string{current}})
	for id, want := range map[int]bool{1: true, 2: true, 3: true, 4: false, 5: false, 6: true} {
		if _, known := x.Store.Find(fmt.Sprint("go:", id)); known != want {
			t.Errorf("go:%d is known: %v", id, known)
		}
	}
	if !x.Sound(t.Context()) {
		t.Error("the index is not what its facts build")
	}
}

func TestLookupInGOAndChEBI(t *testing.T) {
	x, _ := indexes(t)
	for text, want := range map[string]string{
		"hexokinaze activity": "go:0004396", "C00002": "chebi:15422", "adenosine triphospate": "chebi:15422", "Mdm2": "uniprot:Q00987",
	} {
		if got := must(x.Lookup(text, semantic.DefaultPrecision, 3)); len(got) == 0 || got[0].Key != want {
			t.Errorf("%s finds %+v, want %s", text, got, want)
		}
	}
	if got := must(x.Lookup("hexokinaze activity", 1, 3)); len(got) != 0 {
		t.Errorf("an exact search finds %+v", got)
	}
	if loose, strict := must(x.Lookup("glucoze", 0, 4)), must(x.Lookup("glucoze", 0.7, 4)); !reflect.DeepEqual(loose, strict) {
		t.Errorf("the best names are %+v or %+v, by the precision", loose, strict)
	}
}

func TestAlign(t *testing.T) {
	x, s := scorer(t, semantic.AlignMeasure)
	self := must(semantic.Align(t.Context(), s, x.Model(8), x.Model(8), semantic.AlignThreshold))
	if len(self.Pairs) < 30 || slices.ContainsFunc(self.Pairs, func(p semantic.Pair) bool { return p.First != p.Second || p.Score != 1 && p.First.Kind != "reaction" }) {
		t.Errorf("a model aligns with itself as %+v", self.Pairs)
	}
	// Both models have three forms of Erk2 with one annotation.
	partners := map[string]string{}
	for _, p := range must(semantic.Align(t.Context(), s, x.Model(8), x.Model(9), semantic.AlignThreshold)).Pairs {
		partners[p.First.Name] = p.Second.Name
	}
	if partners["Erk2-P"] != "Erk2-P" || partners["Erk2-PP"] != "Erk2-PP" || partners["phosphorylation of P-MAPK"] != "phosphorylation of MAPK-P" {
		t.Errorf("partners are %v", partners)
	}
	// Of these two models of glycolysis, only the first has the compounds named here.
	for _, p := range must(semantic.Align(t.Context(), s, x.Model(63), x.Model(60), semantic.AlignThreshold)).Pairs {
		if slices.Contains([]string{"Succinate", "Trehalose", "CO2"}, p.First.Name) {
			t.Errorf("%s is paired with %s", p.First.Name, p.Second.Name)
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("TP53, GO:0005634;N,N-dimethyl\n\"2.7.1.1\"")
	x := lessonIndex(f.Context())
	f.Fuzz(func(t *testing.T, list string) {
		if terms := semantic.SplitTerms(list); len(terms) > 0 {
			for _, hit := range search(t, x, measure.Default, semantic.Query{Terms: terms, Samples: 1}).Hits {
				if !(hit.Score >= 0 && hit.Score <= 1) {
					t.Errorf("%q scores %g", list, hit.Score)
				}
			}
		}
	})
}

func ExampleSplitTerms() {
	fmt.Printf("%q\n", semantic.SplitTerms("CDK1,14-3-3; fructose 1,6-bisphosphate\nATP"))
	// Output: ["CDK1" "14-3-3" "fructose 1,6-bisphosphate" "ATP"]
}

func Example() {
	ctx := context.Background()
	index, _, err := semantic.Build(ctx, semantic.Sources{
		Models:     []string{"../../scripts/lessons/search/models"},
		Ontologies: []string{"../../scripts/lessons/search/names.obo"},
	})
	if err != nil {
		panic(err)
	}
	m, _ := measure.Named(measure.Default)
	scorer, _ := index.Scorer(ctx, m, 0)
	result, _ := index.Search(ctx, scorer, semantic.Query{Terms: []string{"TP53", "MDM2"}})
	for _, hit := range result.Hits {
		fmt.Println(hit.Model, hit.InCommon())
	}
	// Output:
	// p53-pulses MDM2, TP53
	// mitotic-arrest TP53
}
