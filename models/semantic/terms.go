package semantic

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/measure"
)

// maxTerms limits a search by terms. It is several times the genes of any genome.
const maxTerms = 200_000

// Term is a name or identifier of a query, and what it was taken to mean. A name
// without concepts can still be the name of something in a model.
type Term struct {
	Text     string    `json:"term"`
	Concepts []Concept `json:"concepts"`
	// Unknown is set if it has neither concepts nor a model. Nearest may then be what was meant.
	Unknown bool   `json:"unknown,omitempty"`
	Nearest string `json:"nearest,omitempty"`
}

// Meaning says in a few words what the term was taken to mean.
func (t Term) Meaning() string {
	switch {
	case t.Nearest != "":
		return "not known; did you mean " + t.Nearest + "?"
	case t.Unknown:
		return "not known"
	case len(t.Concepts) == 0:
		return "no concept, but in the names or titles of some models"
	}
	var meanings []string
	for _, c := range t.Concepts {
		meanings = append(meanings, strings.TrimSpace(c.Key+" "+c.Name))
	}
	return strings.Join(meanings, "; ")
}

// resolve makes a model with an element for each distinct term.
func (x *Index) resolve(texts []string) (*corpus.Model, []Term, error) {
	if len(texts) > maxTerms {
		return nil, nil, fmt.Errorf("a search takes at most %d terms, not %d", maxTerms, len(texts))
	}
	var wanted []string
	for _, text := range texts {
		text = norm.NFC.String(strings.TrimSpace(text))
		wanted = append(append(wanted, text), strings.Fields(text)...)
	}
	named := map[string][]Entry{} // by the name in lower case
	x.entries(concept.OneOf(wanted), func(e Entry) {
		named[strings.ToLower(e.Matched)] = append(named[strings.ToLower(e.Matched)], e)
	})
	identify := x.identifier()
	terms := distinctTerms(texts, func(text string) bool {
		_, isIdentifier := identify(text)
		return isIdentifier || named[strings.ToLower(text)] != nil
	})
	if len(terms) == 0 {
		return nil, nil, errors.New("there is no term to search for")
	}
	query, spellings := &corpus.Model{}, x.Spellings(wanted)
	for i, term := range terms {
		// Words break at capitals and signs, so a name must be tried as the models spell it.
		letters := concept.Letters(term.Text)
		names := slices.Concat(spellings[letters], []string{strings.ToLower(term.Text), letters})
		element := corpus.Element{Kind: corpus.Species, Name: strings.Join(names, "\n")}
		terms[i].Concepts = meanings(distinct(named[strings.ToLower(term.Text)]))
		if key, ok := identify(term.Text); ok {
			terms[i].Concepts, element = []Concept{}, corpus.Element{Kind: kindOf(key)}
			if x.knows(key) {
				terms[i].Concepts = []Concept{x.describe(key, "")}
			}
		}
		for _, c := range terms[i].Concepts {
			element.Annotations = append(element.Annotations, corpus.Annotation{Entry: c.Key, Qualifier: "is"})
		}
		query.Elements = append(query.Elements, element)
	}
	return query, terms, nil
}

// distinctTerms takes apart each text that means nothing as a whole, if each of its words does.
func distinctTerms(texts []string, hasMeaning func(string) bool) (terms []Term) {
	seen := map[string]bool{"": true}
	for _, text := range texts {
		text = norm.NFC.String(strings.TrimSpace(text))
		parts := strings.Fields(text)
		isOne := hasMeaning(text) && !strings.Contains(text, ":") // "GO:1 p53" has the form of one identifier
		if isOne || slices.ContainsFunc(parts, func(word string) bool { return !hasMeaning(word) }) {
			parts = []string{text}
		}
		for _, part := range parts {
			if !seen[strings.ToLower(part)] {
				seen[strings.ToLower(part)] = true
				terms = append(terms, Term{Text: part})
			}
		}
	}
	return terms
}

// knows reports whether an ontology or a model has the entry.
func (x *Index) knows(key string) bool {
	_, inStore := x.Store.Find(key)
	_, inCorpus := x.Concepts.Find(key)
	return inStore || inCorpus || x.profile.Has(key)
}

// mostExplained bounds the terms that each take a pass through all titles, or through all names.
const mostExplained = 20

// matchTitles finds the models whose id is a term, or whose title has it, and returns those terms
// for each. A term that finds nothing else gives them its share of the score. Otherwise they
// come after the models that it does find.
func (x *Index) matchTitles(terms []Term, matches measure.Matches) map[int][]int {
	least := 1 / float64(len(terms))
	for _, score := range matches.Scores {
		if score > 0 {
			least = min(least, score)
		}
	}
	titled, ids, tried := map[int][]int{}, x.IDs(), 0
	for i := range terms {
		term, credit := &terms[i], least/2
		term.Unknown = len(term.Concepts) == 0 && (matches.Holders == nil || len(matches.Holders[i]) == 0)
		if term.Unknown {
			credit = 1 / float64(len(terms))
		}
		if tried == mostExplained || !term.Unknown && len(terms) > mostExplained {
			continue
		}
		tried++
		for model, id := range ids {
			if strings.EqualFold(id, term.Text) || measure.HasPhrase(x.Title(model), term.Text) {
				term.Unknown, titled[model] = false, append(titled[model], i)
				matches.Scores[model] = max(matches.Scores[model], credit)
			}
		}
	}
	return titled
}

// namedIn lists the terms that a model has in its names or its title, and by no shared concept.
func namedIn(model int, terms []Term, matches measure.Matches, titled []int, shared []Concept) (named []string) {
	isShared := func(c Concept) bool {
		return slices.ContainsFunc(shared, func(other Concept) bool { return other.Key == c.Key })
	}
	for i, term := range terms {
		holds := false
		if matches.Holders != nil {
			_, holds = slices.BinarySearch(matches.Holders[i], model)
		}
		if (holds || slices.Contains(titled, i)) && !slices.ContainsFunc(term.Concepts, isShared) {
			named = append(named, term.Text)
		}
	}
	return named
}

// suggest gives the first unknown terms what may have been meant: a like name or, for
// several words, a list of them.
func (x *Index) suggest(terms []Term) {
	tried := 0
	for i, term := range terms {
		if !term.Unknown || tried >= mostExplained {
			continue
		}
		words := strings.Fields(term.Text)
		tried += len(words)
		terms[i].Nearest = x.nearestName(term.Text)
		if terms[i].Nearest != "" || len(words) == 1 {
			continue
		}
		for w, word := range words[:min(len(words), mostExplained)] {
			words[w] = cmp.Or(x.nearestName(word), word)
		}
		terms[i].Nearest = strings.Join(words, ", ")
	}
}

// nearestName returns the most alike of the names that models give to concepts, or "".
func (x *Index) nearestName(text string) string {
	const precision = 0.7 // two swapped letters in four
	var found []Entry
	x.Corpus.Search(concept.Like(text, precision), func(match concept.Match) {
		found = append(found, Entry{Concept: x.describe(match.Concept, ""), Matched: match.Name, Ratio: match.Ratio})
	})
	if len(found) == 0 {
		return ""
	}
	return distinct(found)[0].Matched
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
	return func(text string) (string, bool) {
		if strings.Contains(text, ":") {
			key := concept.Parse(text)
			if x.knows(key) || strings.Contains(text, "://") || namespaces[concept.Namespace(key)] {
				return x.Store.Resolve(key), true
			}
		}
		bare := strings.ToUpper(text)
		for _, prefix := range []string{"KEGG:", "CPD:", "RN:", "EC "} {
			bare = strings.TrimPrefix(bare, prefix)
		}
		for i, form := range bareForms {
			if key := form.namespace + ":" + bare; patterns[i].MatchString(bare) && x.knows(key) {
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
		term = strings.TrimSpace(strings.Trim(strings.TrimSpace(term), `"`))
		if term != "" {
			terms = append(terms, strings.ReplaceAll(term, kept, ","))
		}
	}
	return terms
}
