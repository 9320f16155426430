package semantic

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
)

// MaxTerms limits a search by terms. It is several times the genes of any genome.
const MaxTerms = 200_000

// Term is a name or identifier of a query, and what it was taken to mean. A name
// without concepts can still match the words in a model.
type Term struct {
	Text     string    `json:"term"`
	Concepts []Concept `json:"concepts"`
}

// resolve makes a model with an element for each distinct term.
func (x *Index) resolve(texts []string) (*corpus.Model, []Term, error) {
	if len(texts) > MaxTerms {
		return nil, nil, fmt.Errorf("%d terms are more than the limit of %d", len(texts), MaxTerms)
	}
	named := map[string][]Entry{} // by lower-case name
	for _, text := range texts {
		named[strings.ToLower(strings.TrimSpace(text))] = nil
	}
	x.entries(concept.OneOf(slices.Collect(maps.Keys(named))), func(e Entry) {
		named[strings.ToLower(e.Matched)] = append(named[strings.ToLower(e.Matched)], e)
	})
	delete(named, "")

	query, identify := &corpus.Model{}, x.identifier()
	var terms []Term
	for _, text := range texts {
		text = strings.TrimSpace(text)
		entries, isNew := named[strings.ToLower(text)]
		if delete(named, strings.ToLower(text)); !isNew {
			continue
		}
		term, element := Term{text, meanings(distinct(entries))}, corpus.Element{Kind: corpus.Species, Name: text}
		if key, ok := identify(text); ok {
			term.Concepts, element = []Concept{x.describe(key, "")}, corpus.Element{Kind: kindOf(key)}
		}
		for _, c := range term.Concepts {
			element.Annotations = append(element.Annotations, corpus.Annotation{Entry: c.Key, Qualifier: "is"})
		}
		terms, query.Elements = append(terms, term), append(query.Elements, element)
	}
	if len(terms) == 0 {
		return nil, nil, errors.New("there are no terms to search for")
	}
	return query, terms, nil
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
