package ontology

import (
	"context"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/solvers/reftest"
)

// holds tests a claim: "KEY named NAME", "KEY called SYNONYM", "KEY = KEY" or "KEY RELATION KEY".
func holds(s *concept.Store, claim string) bool {
	words := strings.SplitN(claim, " ", 3)
	c, known := s.Find(words[0])
	switch words[1] {
	case "named":
		return s.Name(words[0]) == words[2]
	case "=":
		return known && s.Key(c) == words[2]
	case "called":
		found := false
		s.Search(concept.OneOf(words[2:]), func(m concept.Match) { found = found || m.Concept == s.Resolve(words[0]) })
		return found
	}
	return known && slices.ContainsFunc(s.Out(c), func(e concept.Edge) bool {
		return e.Relation().String() == words[1] && s.Key(e.Other()) == words[2]
	})
}

// check takes claims, each false if it begins with "not ".
func check(t *testing.T, name string, s *concept.Store, claims []string) {
	t.Helper()
	for _, claim := range claims {
		if positive, negated := strings.CutPrefix(claim, "not "); holds(s, positive) == negated {
			t.Errorf("%.50q: want %s", name, claim)
		}
	}
}

func TestRealFiles(t *testing.T) {
	for file, claims := range map[string][]string{
		"ontologies/sbo.obo.gz":     {"sbo:0000001 named rate law", "sbo:0000001 is_a sbo:0000064"},
		"ontologies/nodes.dmp.gz":   {"taxonomy:2 is_a taxonomy:131567", "not taxonomy:1 is_a taxonomy:1"},
		"ontologies/names.dmp.gz":   {"taxonomy:9606 named Homo sapiens", "taxonomy:9606 called human"},
		"ontologies/merged.dmp.gz":  {"taxonomy:219 = taxonomy:210"},
		"ontologies/ec2go.gz":       {"ec-code:2.7.1.1 = go:0004396", "not ec-code:1 = go:0016491"},
		"ontologies/kegg2go.gz":     {"kegg.reaction:R00004 = go:0004427"},
		"ontologies/interpro2go.gz": {"interpro:IPR000003 hasFunction go:0003677", "interpro:IPR000003 named Retinoid X receptor/HNF4"},
		"samples/uniprot_sprot.dat.gz": {
			"uniprot:P15455 named 12S seed storage protein CRU4", "uniprot:Q3E711 = uniprot:P15455", "uniprot:P15455 called CRA1",
			"uniprot:P15455 inOrganism taxonomy:3702", "ncbigene:834435 encodes uniprot:P15455", "uniprot:P15455 hasFunction go:0045735",
			"not uniprot:P15455 called 12S seed storage protein CRU4 alpha chain",
		},
		"samples/goa_yeast-2.0.gaf.gz":             {"uniprot:P17536 named TPM1", "uniprot:P17536 hasProcess go:0000001", "uniprot:P17536 called YNL079C"},
		"samples/goa_yeast-2.1.gaf.gz":             {"uniprot:A0A023PXA5 isLocated go:0005575", "uniprot:A0A023PXA5 inOrganism taxonomy:559292"},
		"samples/enzyme.dat":                       {"ec-code:3.1.1.34 named Lipoprotein lipase", "ec-code:3.1.1.34 called Diglyceride lipase"},
		"samples/gene2go.tsv":                      {"ncbigene:814630 inProcess go:0006351", "ncbigene:814629 inOrganism taxonomy:3702"},
		"samples/interpro-ParentChildTreeFile.txt": {"interpro:IPR025764 is_a interpro:IPR000010", "interpro:IPR000008 named C2 domain"},
		"samples/interpro-entry.list":              {"interpro:IPR000014 named PAS domain"},
		"samples/interpro-protein2ipr.dat":         {"uniprot:A0A001 has_part interpro:IPR003439"},
		"samples/kegg-compound.txt":                {"kegg.compound:C00023 = chebi:18248", "kegg.compound:C00099 named beta-Alanine"},
		"samples/kegg-enzyme.txt":                  {"ec-code:6.2.1.25 named benzoate---CoA ligase", "ec-code:6.2.1.25 called benzoyl-coenzyme A synthetase"},
		"samples/kegg-link-pathway-hsa.tsv":        {"kegg.genes:hsa:124 isPartOf kegg.pathway:hsa00010"},
		"samples/kegg-list-pathway-hsa.tsv":        {"kegg.pathway:hsa00030 named Pentose phosphate pathway - Homo sapiens (human)"},
		"samples/ChEBI2Reactome_All_Levels.txt":    {"chebi:15422 isPartOf reactome:R-HSA-389357"},
		"samples/UniProt2Reactome_All_Levels.txt":  {"uniprot:P08237 isPartOf reactome:R-HSA-389356", "reactome:R-HSA-389356 named CD28 co-stimulation"},
		"samples/ReactomePathways.txt":             {"reactome:R-BTA-389357 named CD28 dependent PI3K/Akt signaling"},
		"samples/ReactomePathwaysRelation.txt":     {"reactome:R-HSA-389357 isPartOf reactome:R-HSA-389356"},
		"samples/SGD_features.tab.gz":              {"sgd:S000000364 named CDC28", "sgd:S000000364 called YBR160W", "sgd:S000002143 named YAL069W"},
		"samples/cob-to-external.sssom.tsv":        {"cob:0000008 = chebi:24636", "pato:0000125 = cob:0000003"},
	} {
		var b concept.Builder
		if _, err := Load(t.Context(), &b, reftest.Path(t, "semantic/"+file)); err != nil {
			t.Error(err)
		}
		check(t, file, b.Store(), claims)
	}
}

const obo = `format-version: 1.4

[Term]
id: CHEBI:1
name: N-{[a]oxy}acid ! a comment
alt_id: CHEBI:9
synonym: "the \"quoted\" one" EXACT []
synonym: "C2H4" RELATED FORMULA [ChEBI:]
xref: kegg.compound:C00001 {source="kegg"}
xref: KEGG COMPOUND:56-65-5 "CAS Registry Number"
xref: EC:1.1.1.1 {source="skos:broadMatch"}
is_a: CHEBI:2 {is_inferred="true"} ! parent
relationship: RO:0000087 CHEBI:3 ! has role
relationship: occurs_in CHEBI:4

[Typedef]
id: RO:0000087
name: has role

[Term]
id: CHEBI:5
xref: KEGG:C00001
is_obsolete: true
`

var oboClaims = []string{
	"chebi:9 named N-{[a]oxy}acid", `chebi:1 called the "quoted" one`, "not chebi:1 called C2H4", "kegg.compound:C00001 = chebi:1",
	"chebi:1 is_a chebi:2", "chebi:1 is_a ec-code:1.1.1.1", "chebi:1 has_role chebi:3", "chebi:5 = chebi:5", "not ro:0000087 named has role",
}

func asUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

var written = map[string][]string{
	obo: oboClaims, "\ufeff" + obo: oboClaims, asUTF16(obo): oboClaims, "saved-by: x\n" + obo: oboClaims,
	strings.ReplaceAll(obo, "\n", " \r\n"): oboClaims, strings.ReplaceAll(obo, "\n", "\r"): oboClaims,

	"cpd:C00002\tchebi:15422\nhsa:7157\tup:P04637\nec:2.7.1.1\thsa:3098\n": {
		"kegg.compound:C00002 = chebi:15422", "kegg.genes:hsa:7157 encodes uniprot:P04637", "kegg.genes:hsa:3098 hasFunction ec-code:2.7.1.1",
	},
	"C00001\tH2O; Water\nhsa:7157\tCDS\t17:1..2\tTP53, P53; tumor protein\n": {"kegg.compound:C00001 called water", "kegg.genes:hsa:7157 named TP53"},
	"9606\t1\tGO:1\tIEA\tNOT enables\tx\t-\tFunction\n":                      {"not ncbigene:1 hasFunction go:1"},
	"SGD\tS1\tA\tNOT|enables\tGO:1\tr\tIEA\t\tF\t\t\tgene\ttaxon:4932\n":     {"not sgd:S1 hasFunction go:1", "sgd:S1 named A"},
	"ID   X_HUMAN  Reviewed;\nAC   P1;\nGN   Name=A {ECO:1, ECO:2}; Synonyms=B, C;\nOX   NCBI_TaxID=9606 {ECO:3};\n//\n": {
		"uniprot:P1 called A", "uniprot:P1 called C", "uniprot:P1 inOrganism taxonomy:9606",
	},
	"object_id\tpredicate_id\tsubject_id\tpredicate_modifier\nb:1\tskos:narrowMatch\ta:1\nb:2\tskos:exactMatch\ta:2\tNot\n": {
		"b:1 is_a a:1", "not b:2 = a:2",
	},
}

func TestWrittenFiles(t *testing.T) {
	for content, claims := range written {
		var b concept.Builder
		if err := Read(t.Context(), &b, "file", strings.NewReader(content)); err != nil {
			t.Errorf("%.50q: %v", content, err)
		}
		check(t, content, b.Store(), claims)
	}
}

func TestFaultsNameTheLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "file: not in a known format",
		"<rdf:RDF>":                      "download its .obo form",
		"[Term]\nid: a:1\n\n[Term]\n":    "file:4: this [Term] needs exactly one id",
		"[Term]\nid: a:1\nid: a:2\n":     "file:1: this [Term] needs exactly one id",
		"1\t|\t1\t|\tx\t|\n2\t|\tx\t|\n": `file:2: "x" is no taxon number`,
		"1\t|\t1\t|\tx\t|\n2\n":          "file:2: expected 3 columns, found 1",
		"IPR1::a::\n----IPR2::b::\n":     "file:2: IPR2 has no parent",
		"ID   1.1.1.1\nDE   x.\n":        "does not end with //",

		"[Term]\nid: a:1\n" + strings.Repeat("x", maxLine): "longer than 16 MB",
	} {
		err := Read(t.Context(), new(concept.Builder), "file", strings.NewReader(content))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for content := range written {
		f.Add(content)
	}
	f.Add("ENTRY       C00023\nNAME        Iron\nDBLINKS     ChEBI: 18248\n///\nEC:1.1.1.1 > GO:x ; GO:1\nIPR1::a::\n--IPR2::b::\n")
	f.Fuzz(func(t *testing.T, content string) {
		var b concept.Builder
		for _, format := range formats {
			format.read(newLines(context.Background(), &b, "file", strings.NewReader(content), len(content)%7 == 0))
		}
		s := b.Store()
		for id := range concept.ID(s.Len()) {
			if key := s.Resolve(s.Key(id)); s.Resolve(key) != key {
				t.Fatalf("%q resolves to %q, which is no concept", s.Key(id), key)
			}
		}
	})
}
