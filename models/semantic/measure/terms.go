package measure

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
)

// matchTerms scores a list of terms by a measure of the idf family. Words are only parts of
// names, as "tp" is of TP53, so a model counts only if it has a term's concept or its whole name.
func (s *Scorer) matchTerms(terms []corpus.Element, embed func(*corpus.Model) vector) Matches {
	m := Matches{Holders: make([][]int, len(terms)), profile: s.profile}
	shares, found := make([]float64, s.corpus.Len()), &corpus.Model{}
	search := s.searchTerms(terms, embed)
	holders, relatives, isHit := search.holders, search.relatives, search.hits()
	for term := range terms {
		m.Holders[term] = slices.Compact(slices.Sorted(slices.Values(holders[term])))
		// CRY makes no hit for CRY1, but speaks for a model that has PER2 as well.
		counted := append(holders[term], slices.DeleteFunc(relatives[term], func(model int) bool { return !isHit[model] })...)
		slices.Sort(counted)
		for _, model := range slices.Compact(counted) {
			shares[model]++
		}
		// A name that no model has would only lend its fragments to the others.
		if len(counted) > 0 {
			found.Elements = append(found.Elements, terms[term])
		}
	}
	m.query = embed(found)
	m.Scores = s.profile.cosines(m.query)
	for model, count := range shares {
		shares[model] = min(count, 1)
		if s.profile.recipe.rich {
			shares[model] = ratio(count, float64(len(found.Elements)))
		}
	}
	floats.Mul(m.Scores, shares)
	return m
}

// termSearch finds the models that have each term, and those that have the name of its
// family, which is its own without the number. Models may repeat in its lists.
type termSearch struct {
	*Scorer
	holders, relatives [][]int
	// named and families give the terms for the [concept.Letters] of a name, of which longest is the longest.
	named, families map[string][]int
	longest         int
	worthReading    []bool // the models whose words suggest that they have one of those names
	entryNames      map[string]string
}

func (s *Scorer) searchTerms(terms []corpus.Element, embed func(*corpus.Model) vector) *termSearch {
	t := &termSearch{
		Scorer: s, holders: make([][]int, len(terms)), relatives: make([][]int, len(terms)), worthReading: make([]bool, s.corpus.Len()),
		named: map[string][]int{}, families: map[string][]int{}, entryNames: map[string]string{},
	}
	for i, term := range terms {
		t.add(i, term, embed)
	}
	hasConcept := t.hits()
	for family := range t.families {
		for _, model := range s.profile.modelsWith(string(wordMark) + family) {
			t.worthReading[model] = t.worthReading[model] || hasConcept[model]
		}
	}
	for model, worth := range t.worthReading {
		if worth {
			t.read(model)
		}
	}
	// A concept that no model has, such as "MAPK cascade", is known all the same, and so are the words of its name.
	for i, term := range terms {
		if len(t.holders[i]) == 0 && len(term.Annotations) > 0 {
			t.holders[i] = s.profile.modelsWithAll(strings.Fields(strings.ToLower(s.corpus.Store.Name(term.Annotations[0].Entry))))
		}
	}
	return t
}

// add finds the models that have the concepts of term i, and notes where to look for its names.
func (t *termSearch) add(i int, term corpus.Element, embed func(*corpus.Model) vector) {
	const shortestFamily = 3
	for _, a := range term.Annotations {
		t.holders[i] = append(t.holders[i], t.profile.modelsWith(t.corpus.Store.Resolve(a.Entry))...)
	}
	slices.Sort(t.holders[i])
	for name := range strings.Lines(term.Name) {
		letters := concept.Letters(name)
		t.named[letters], t.longest = append(t.named[letters], i), max(t.longest, len(letters))
		if family := strings.TrimRightFunc(letters, unicode.IsDigit); family != letters && len(family) >= shortestFamily {
			t.families[family] = append(t.families[family], i)
		}
		words := embed(&corpus.Model{Elements: []corpus.Element{{Kind: term.Kind, Name: name}}})
		for _, model := range t.profile.rarestPostings(words) {
			if _, hasConcept := slices.BinarySearch(t.holders[i], int(model.at)); !hasConcept {
				t.worthReading[model.at] = true
			}
		}
	}
}

func (t *termSearch) read(model int) {
	for _, name := range t.namesIn(t.corpus.Model(model)) {
		eachPhrase(name, t.longest, func(letters []byte, numbered bool) {
			for _, term := range t.named[string(letters)] {
				t.holders[term] = append(t.holders[term], model)
			}
			if numbered {
				return // CRY2 is another member, and not the family
			}
			for _, term := range t.families[string(letters)] {
				t.relatives[term] = append(t.relatives[term], model)
			}
		})
	}
}

// hits says of each model whether it is known to have any term.
func (t *termSearch) hits() []bool {
	hits := make([]bool, t.corpus.Len())
	for _, model := range slices.Concat(t.holders...) {
		hits[model] = true
	}
	return hits
}

func (p *Profile) modelsWith(feature string) (models []int) {
	if number, used := p.features.Find(feature); used {
		for _, model := range p.postings.Row(number) {
			models = append(models, int(model.at))
		}
	}
	return models
}

func (p *Profile) modelsWithAll(words []string) (models []int) {
	counts := map[int]int{}
	for _, word := range words {
		for _, model := range p.modelsWith(string(wordMark) + word) {
			if counts[model]++; counts[model] == len(words) {
				models = append(models, model)
			}
		}
	}
	return models
}

// rarestPostings lists some models, among which are all that have every one of the features.
func (p *Profile) rarestPostings(features vector) (rarest []component) {
	for i, feature := range features {
		if row := p.postings.Row(int(feature.at)); i == 0 || len(row) < len(rarest) {
			rarest = row
		}
	}
	return rarest
}

// namesIn lists the texts from which the measure takes a model's words.
func (t *termSearch) namesIn(m *corpus.Model) (names []string) {
	for _, e := range m.Elements {
		names = append(names, e.Label())
		if !t.profile.recipe.rich {
			continue
		}
		names = append(names, e.ID)
		for _, a := range e.Annotations {
			if _, known := t.entryNames[a.Entry]; !known {
				t.entryNames[a.Entry] = t.corpus.Store.Name(a.Entry)
			}
			names = append(names, t.entryNames[a.Entry])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasPhrase reports whether some whole parts of a name spell the phrase.
func HasPhrase(name, phrase string) (has bool) {
	wanted := concept.Letters(phrase)
	eachPhrase(name, len(wanted), func(letters []byte, _ bool) { has = has || string(letters) == wanted })
	return has
}

// eachPhrase reports the [concept.Letters] of each run of whole parts of a name, and whether
// a number follows. Parts end at signs, between letters and digits, and before a capital that follows a small letter.
func eachPhrase(name string, longest int, found func(letters []byte, numbered bool)) {
	letters, bounds := make([]byte, 0, len(name)), make([]int, 0, 32)
	previous := ' '
	for _, r := range name {
		if concept.IsLetter(r) {
			if !concept.IsLetter(previous) || unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsLower(previous) && unicode.IsUpper(r) {
				bounds = append(bounds, len(letters))
			}
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
		previous = r
	}
	bounds = append(bounds, len(letters))
	for i, start := range bounds {
		for _, end := range bounds[i+1:] {
			if end-start > longest {
				break
			}
			found(letters[start:end], end < len(letters) && unicode.IsDigit(rune(letters[end])))
		}
	}
}
