package semantic

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
)

// maxTerms limits a search by terms. It is several times the genes of any genome.
const maxTerms = 200_000

// Term is a name or identifier of a query, and what it was taken to mean. A name
// without concepts can still match the words in a model.
type Term struct {
	Text     string    `json:"term"`
	Concepts []Concept `json:"concepts"`
}

// resolve makes a model with an element for each distinct term.
func (x *Index) resolve(texts []string) (*corpus.Model, []Term, error) {
	var terms []Term
	var names []string                   // the terms in lower case
	named := map[string][]Entry{"": nil} // the concepts of each name
	identify := x.identifier()
	for _, text := range splitIdentifiers(texts, identify) {
		text = norm.NFC.String(strings.TrimSpace(text))
		name := strings.ToLower(text)
		if _, seen := named[name]; !seen {
			named[name], names, terms = nil, append(names, name), append(terms, Term{Text: text})
		}
	}
	if len(terms) == 0 || len(terms) > maxTerms {
		return nil, nil, fmt.Errorf("a search takes from 1 to %d terms, not %d", maxTerms, len(terms))
	}
	x.entries(concept.OneOf(names), func(e Entry) {
		named[strings.ToLower(e.Matched)] = append(named[strings.ToLower(e.Matched)], e)
	})
	query, spellings := &corpus.Model{}, x.Spellings(names)
	for i, name := range names {
		// Words break at capitals, so a name must be tried as the models spell it.
		element := corpus.Element{Kind: corpus.Species, Name: strings.Join(append(spellings[name], name), " ")}
		terms[i].Concepts = meanings(distinct(named[name]))
		if key, ok := identify(terms[i].Text); ok {
			terms[i].Concepts, element = []Concept{x.describe(key, "")}, corpus.Element{Kind: kindOf(key)}
		}
		for _, c := range terms[i].Concepts {
			element.Annotations = append(element.Annotations, corpus.Annotation{Entry: c.Key, Qualifier: "is"})
		}
		query.Elements = append(query.Elements, element)
	}
	return query, terms, nil
}

// splitIdentifiers takes apart each text that is only identifiers with spaces between.
func splitIdentifiers(texts []string, identify func(string) (string, bool)) (split []string) {
	isName := func(word string) bool {
		_, ok := identify(word)
		return !ok
	}
	for _, text := range texts {
		if words := strings.Fields(text); len(words) > 1 && !slices.ContainsFunc(words, isName) {
			split = append(split, words...)
		} else {
			split = append(split, text)
		}
	}
	return split
}

// meanings chooses among the concepts of one name, such as a gene's in many organisms:
// those that models use, or else the likeliest.
func meanings(entries []Entry) []Concept {
	chosen := []Concept{}
	for _, e := range entries {
		if e.Models > 0 {
			chosen = append(chosen, e.Concept)
		}
	}
	if len(chosen) == 0 && len(entries) > 0 {
		chosen = append(chosen, entries[0].Concept)
	}
	return chosen
}

// kindOf guesses which elements a concept annotates, for measures that compare only those of one kind.
func kindOf(key string) corpus.Kind {
	if slices.Contains([]string{"go", "ec-code", "kegg.reaction", "rhea"}, concept.Namespace(key)) {
		return corpus.Reaction
	}
	return corpus.Species
}

// bareForms are the identifiers that need no prefix, by the patterns of their registries.
var bareForms = [...]struct{ namespace, pattern string }{
	{"uniprot", `[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}`},
	{"kegg.compound", `C\d{5}`},
	{"kegg.drug", `D\d{5}`},
	{"kegg.reaction", `R\d{5}`},
	{"ec-code", `\d\.\d+\.\d+\.\d+`},
	{"interpro", `IPR\d{6}`},
	{"sgd", `S\d{9}`},
	{"ensembl", `ENS[A-Z]*\d{11}`},
	{"reactome", `R-[A-Z]{3}-\d+|REACT_\d+`},
	{"ncbigene", `\d+`},
}

// identifier returns a function that gives the concept of a URI or identifier. Text
// that merely looks like one, such as the complex "Cdc2:CycB" or the gene P2RX10,
// counts only if the index knows the entry or its prefix.
func (x *Index) identifier() func(text string) (key string, ok bool) {
	var patterns []*regexp.Regexp
	for _, form := range bareForms {
		patterns = append(patterns, regexp.MustCompile("^(?:"+form.pattern+")$"))
	}
	namespaces := map[string]bool{"go": true, "chebi": true, "uniprot": true}
	for u := range x.Concepts.Len() {
		namespaces[concept.Namespace(x.Concepts.At(u))] = true
	}
	known := func(key string) bool {
		_, inStore := x.Store.Find(key)
		_, inCorpus := x.Concepts.Find(key)
		return inStore || inCorpus
	}
	return func(text string) (string, bool) {
		if strings.Contains(text, ":") {
			key := concept.Parse(text)
			if known(key) || strings.Contains(text, "://") || namespaces[concept.Namespace(key)] {
				return x.Store.Resolve(key), true
			}
		}
		bare := strings.ToUpper(text)
		for _, prefix := range []string{"KEGG:", "CPD:", "RN:", "EC "} {
			bare = strings.TrimPrefix(bare, prefix)
		}
		for i, form := range bareForms {
			if key := form.namespace + ":" + bare; patterns[i].MatchString(bare) && known(key) {
				return x.Store.Resolve(key), true
			}
		}
		return "", false
	}
}

// SplitTerms splits a list at line ends, tabs, semicolons and commas, but not at
// a comma between the locants of a chemical name, as in "fructose 1,6-bisphosphate".
func SplitTerms(list string) []string {
	const kept = "\x00"
	locants := regexp.MustCompile(`\b(\d+|[NOS])'*(,(\d+|[NOS])'*)+[-)]`)
	list = locants.ReplaceAllStringFunc(list, func(found string) string { return strings.ReplaceAll(found, ",", kept) })
	var terms []string
	for term := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune("\r\n\t;,", r) }) {
		if term = strings.TrimSpace(strings.Trim(strings.TrimSpace(term), `"`)); term != "" {
			terms = append(terms, strings.ReplaceAll(term, kept, ","))
		}
	}
	return terms
}
