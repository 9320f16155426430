package semantic

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/measure"
	"github.com/simkern/simkern/solvers/random"
)

// Defaults of a [Query].
const (
	DefaultTop     = 20
	DefaultSamples = 998 // the least sampled p-value is then 0.001
)

// Query is a search: by a model or else by terms.
type Query struct {
	Model *corpus.Model
	Terms []string // names and identifiers of genes, compounds and so on
	// Top is how many hits to return. If it is zero, they are the best DefaultTop of
	// those that score above 0. A search by terms never returns a score of 0.
	Top     int
	Samples int // random models for the sampled p-value; DefaultSamples if zero
	Seed    int
}

// Result is the answer to a [Query].
type Result struct {
	Measure string `json:"measure"`
	Query   string `json:"query,omitempty"` // the model's id
	Terms   []Term `json:"terms,omitempty"`
	Hits    []Hit  `json:"hits"`
	// Matching counts the models that score above 0, of which Hits are the best.
	Matching int `json:"matching"`
}

// Hit is a model of the index that is like the query.
type Hit struct {
	Model   string          `json:"model"`
	Title   string          `json:"title"`
	File    string          `json:"file,omitempty"` // as it was named when it was indexed
	Score   float64         `json:"score"`
	PValues measure.PValues `json:"p_values"`
	Shared  []Concept       `json:"shared"`          // the rarest first
	Words   []string        `json:"words,omitempty"` // shared ones, if the measure reads names
	Named   []string        `json:"named,omitempty"` // the terms that it has only in its names, title or id
}

// Concept is a concept as it is shown.
type Concept struct {
	Key    string `json:"concept"`
	Name   string `json:"name"`
	Models int    `json:"models"` // how many in the index use it
}

// Search ranks the index's models. The scorer must be one of this index.
func (x *Index) Search(ctx context.Context, scorer *measure.Scorer, q Query) (*Result, error) {
	result := &Result{Measure: scorer.Name(), Hits: []Hit{}}
	query := q.Model
	if query == nil {
		var err error
		if query, result.Terms, err = x.resolve(q.Terms); err != nil {
			return nil, err
		}
	}
	result.Query = query.ID
	matches, err := scorer.Match(ctx, query, q.Model == nil)
	if err != nil {
		return nil, err
	}
	titled := x.matchTitles(result.Terms, matches)
	x.suggest(result.Terms)
	scores := matches.Scores
	for _, score := range scores {
		if score > 0 {
			result.Matching++
		}
	}
	best := measure.Rank(scores)[:min(len(scores), cmp.Or(q.Top, DefaultTop))]
	if q.Top == 0 || q.Model == nil {
		best = slices.DeleteFunc(best, func(i int) bool { return scores[i] == 0 })
	}
	models := make([]*corpus.Model, len(best))
	for rank, i := range best {
		models[rank] = x.Model(i)
	}
	pValues, err := scorer.PValues(ctx, query, models, cmp.Or(q.Samples, DefaultSamples), random.Key(q.Seed))
	if err != nil {
		return nil, err
	}
	wanted := x.conceptsOf(query)
	for rank, m := range models {
		model, shared := best[rank], x.shared(wanted, m)
		result.Hits = append(result.Hits, Hit{
			Model: m.ID, Title: m.Title, File: m.File, Score: measure.Round(scores[model]), PValues: pValues[rank],
			Shared: shared, Words: matches.SharedWords(model), Named: namedIn(model, result.Terms, matches, titled[model], shared),
		})
	}
	return result, nil
}

// conceptsOf returns the keys of a model's concepts, each with the shortest label among
// the elements that point to it, which is the least likely to be of a complex.
func (x *Index) conceptsOf(m *corpus.Model) map[string]string {
	labels := map[string]string{}
	for _, e := range m.Elements {
		for _, a := range e.Annotations {
			key := x.Store.Resolve(a.Entry)
			if held, ok := labels[key]; !ok || len(e.Label()) < len(held) {
				labels[key] = e.Label()
			}
		}
	}
	return labels
}

func (x *Index) shared(wanted map[string]string, m *corpus.Model) []Concept {
	shared := []Concept{}
	for key, label := range x.conceptsOf(m) {
		if _, ok := wanted[key]; ok {
			if len(label) <= 2 { // such as "x", which says nothing
				label = cmp.Or(x.Label(key), label)
			}
			shared = append(shared, x.describe(key, label))
		}
	}
	slices.SortFunc(shared, func(a, b Concept) int { return cmp.Or(a.Models-b.Models, cmp.Compare(a.Key, b.Key)) })
	return shared
}

// describe names a concept as the ontologies do, or else by a fallback, or as models do.
func (x *Index) describe(key, fallback string) Concept {
	c := Concept{Key: key, Name: cmp.Or(x.Store.Name(key), fallback, x.Label(key))}
	if u, used := x.Concepts.Find(key); used {
		_, c.Models = x.Count(u)
	}
	return c
}

// InCommon lists the names of the shared concepts and terms, or else the shared words.
func (h Hit) InCommon() string {
	var names []string
	listed := map[string]bool{}
	for _, c := range h.Shared {
		if name := cmp.Or(c.Name, c.Key); !listed[name] {
			names, listed[name] = append(names, name), true
		}
	}
	names = append(names, h.Named...)
	if len(names) == 0 {
		names = h.Words
	}
	return cmp.Or(strings.Join(names, ", "), "nothing directly")
}
