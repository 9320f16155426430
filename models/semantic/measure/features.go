package measure

import (
	"strings"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/internal/flat"
)

// recipe is a measure of the idf family: the cosine of two models' concepts and
// words, each weighted by how few models of the corpus have it.
type recipe struct {
	words      bool // of the elements' names
	rich       bool // the features and weights of the default measure
	neighbours int  // how many of its nearest models lend a model their features
	mutual     bool // only those that have it among their own nearest do
}

func recipeOf(name string) recipe {
	switch name {
	case "idf-names":
		return recipe{words: true}
	case "idf-names-k5":
		return recipe{words: true, neighbours: 5}
	case Default:
		return recipe{words: true, rich: true, neighbours: 10, mutual: true}
	}
	return recipe{}
}

// A feature is a concept's key, or this mark and a word. Keys are trimmed, so none begins with it.
const wordMark = ' '

// counter counts in how many elements of a model each feature is.
type counter struct {
	recipe
	store    *concept.Store
	features interface{ Add(string) int }
	entries  map[string][]int64 // the features that each entry brings
	word     []byte
}

func (r recipe) newCounter(store *concept.Store, features interface{ Add(string) int }) *counter {
	return &counter{recipe: r, store: store, features: features, entries: map[string][]int64{}}
}

func (c *counter) count(m *corpus.Model) vector {
	var all, own vector
	add := func(feature int64) { own = append(own, component{feature, 1}) }
	for i := range m.Elements {
		e := &m.Elements[i]
		if e.Kind == corpus.Logical && !c.rich {
			continue
		}
		own = own[:0]
		if c.words {
			c.split(e.Label(), c.rich && (e.Kind == corpus.Species || e.Kind == corpus.Logical), add)
		}
		if c.rich && e.Name != "" {
			c.split(e.ID, false, add)
		}
		for _, a := range e.Annotations {
			for _, feature := range c.entry(a.Entry) {
				add(feature)
			}
		}
		all = append(flat.Grow(all, len(own)), gather(own, func(once, _ float64) float64 { return once })...)
	}
	return gather(all, plus)
}

// entry returns an entry's concept and, for a rich recipe, the words of its name.
func (c *counter) entry(key string) []int64 {
	features, ok := c.entries[key]
	if !ok {
		features = []int64{int64(c.features.Add(c.store.Resolve(key)))}
		if c.rich {
			c.split(c.store.Name(key), false, func(feature int64) { features = append(features, feature) })
		}
		c.entries[key] = features
	}
	return features
}

// split finds the words of a name: runs of two or more ASCII letters, broken where a
// capital follows a small letter. With symbols, a run and its digits, such as p53 or
// cdc25, are a word too if they have three characters.
func (c *counter) split(name string, symbols bool, found func(feature int64)) {
	isSmall := func(i int) bool { return 'a' <= name[i] && name[i] <= 'z' }
	isCapital := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	for i := 0; i < len(name); {
		start := i
		c.word = append(c.word[:0], wordMark)
		for ; i < len(name) && (isSmall(i) || isCapital(i) && (i == start || isCapital(i-1))); i++ {
			c.word = append(c.word, name[i]|('a'-'A'))
		}
		if i == start {
			i++
			continue
		}
		if i-start >= 2 {
			found(int64(c.features.Add(string(c.word))))
		}
		letters := i
		for ; symbols && i < len(name) && '0' <= name[i] && name[i] <= '9'; i++ {
			c.word = append(c.word, name[i])
		}
		if i > letters && i-start >= 3 {
			found(int64(c.features.Add(string(c.word))))
		}
	}
}

func isWord(feature string) bool { return strings.HasPrefix(feature, string(wordMark)) }
