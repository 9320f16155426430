package measure

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/models/semantic/chance"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/solvers/random"
)

// MaxSamples limits the random models of a sampled p-value.
const MaxSamples = 100_000

// PValue is the probability that a random model scores as high as a hit.
type PValue struct {
	Judges string  `json:"judges"` // the score that it is about
	Score  float64 `json:"score"`
	P      float64 `json:"p"`
	SD     float64 `json:"sd,omitempty"` // of a sampled p-value
}

// PValues judges a hit by the concepts that it shares with the query. All are exact but Sampled.
type PValues struct {
	Overlap  PValue `json:"overlap"`
	Database PValue `json:"database"`
	Cosine   PValue `json:"cosine"`
	Tenths   PValue `json:"tenths"`
	Sampled  PValue `json:"sampled"`
}

// PValues judges some models of the corpus as hits for a query. A random model is
// a set of concepts, so the sampled p-value judges the measure itself only if that
// is a vector measure, and else the cosine.
func (s *Scorer) PValues(ctx context.Context, query *corpus.Model, hits []*corpus.Model, samples int, seed random.Key) ([]PValues, error) {
	c := s.newComparison()
	models := c.code(append([]*corpus.Model{query}, hits...))
	own, concepts := c.used(models[0]), make([][]int32, len(hits))
	for i := range hits {
		concepts[i] = c.used(models[i+1])
	}
	all := make([]PValues, len(hits))
	c.judgeCounts(all, own, concepts)
	if err := c.judgeTenths(ctx, all, own, concepts); err != nil {
		return nil, err
	}
	return all, c.judgeBySampling(ctx, all, models, samples, seed)
}

// become changes the measure to a named one with binary vectors, and keeps the tables.
func (c *comparison) become(name string) {
	tables, length := c.Tables, c.pathLength
	c.Measure, _ = Named(name) // the name is one of ours
	c.Tables, c.pathLength = tables, length
}

func (c *comparison) judgeCounts(all []PValues, own []int32, hits [][]int32) {
	isOwn := make([]bool, c.keys.Len())
	var query []chance.Term
	for _, u := range own {
		isOwn[u] = true
		query = append(query, chance.Term{Weight: 1, P: c.corpus.Chance(int(u))})
	}
	others := []chance.Term{{Weight: 1, P: c.corpus.Chance(c.keys.Len())}} // one slot for all unseen concepts
	for u := range c.corpus.Concepts.Len() {
		if !isOwn[u] {
			others = append(others, chance.Term{Weight: 1, P: c.corpus.Chance(u)})
		}
	}
	overlap, cosine := chance.NewSum(query, len(query)), chance.NewCosine(query, others)
	for i, concepts := range hits {
		shared := 0
		for _, u := range concepts {
			if isOwn[u] {
				shared++
			}
		}
		p, score := overlap.AtLeast(shared), ratio(float64(shared), math.Sqrt(float64(len(own)*len(concepts))))
		all[i].Overlap = PValue{Judges: "shared concepts", Score: float64(shared), P: p}
		all[i].Database = PValue{Judges: "shared concepts, in any model of the index", Score: float64(shared), P: chance.AnyOf(p, c.corpus.Len())}
		all[i].Cosine = PValue{Judges: "cosine", Score: score, P: cosine.AtLeast(score)}
	}
}

// judgeTenths judges v' T w, where T is the concept similarity in whole tenths.
func (c comparison) judgeTenths(ctx context.Context, all []PValues, own []int32, hits [][]int32) error {
	if c.family != "tvsm" || !c.usesRelations() {
		c.become("tvsm-f1f2")
	}
	related, err := c.similarities(ctx, own)
	if err != nil {
		return err
	}
	terms := make([]chance.Term, c.keys.Len())
	for _, u := range own {
		for _, k := range related[u] {
			terms[k.concept].Weight += int(float64(10*k.similarity) + 0.5)
			terms[k.concept].P = c.corpus.Chance(int(k.concept))
		}
	}
	scores := make([]int, len(hits))
	for i, concepts := range hits {
		for _, u := range concepts {
			scores[i] += terms[u].Weight
		}
	}
	terms = slices.DeleteFunc(terms[:c.corpus.Concepts.Len()], func(t chance.Term) bool { return t.Weight == 0 })
	slices.SortStableFunc(terms, func(a, b chance.Term) int { return a.Weight - b.Weight }) // the range of sums then grows late
	sum := chance.NewSum(terms, slices.Max(append(scores, 0)))
	for i, score := range scores {
		all[i].Tenths = PValue{Judges: "related concepts, as " + c.concepts + " in tenths", Score: float64(score), P: sum.AtLeast(score)}
	}
	return nil
}

// judgeBySampling takes the query and then the hits.
func (c comparison) judgeBySampling(ctx context.Context, all []PValues, models []model, samples int, seed random.Key) error {
	if c.family == "idf" || c.family == "pref" || c.Weights != Binary {
		c.become("cosine")
	}
	probabilities := make([]float64, c.corpus.Concepts.Len())
	for u := range probabilities {
		probabilities[u] = c.corpus.Chance(u)
	}
	targets := slices.Clone(models[1:])
	for _, concepts := range chance.Draw(seed.Name("random models"), probabilities, min(samples, MaxSamples)) {
		annotations := make([]annotation, len(concepts))
		for i, u := range concepts {
			annotations[i].concept = int32(u)
		}
		targets = append(targets, model{{annotations: annotations}})
	}
	newRower, err := c.prepare(ctx, models[:1], targets)
	if err != nil {
		return err
	}
	scores := make([]float64, len(targets))
	newRower()(0, scores)
	drawn := scores[len(all):]
	slices.Sort(drawn)
	for i := range all {
		below, _ := slices.BinarySearch(drawn, scores[i]-chance.Tolerance)
		p, sd := chance.Estimate(len(drawn)-below, len(drawn))
		all[i].Sampled = PValue{c.Name, scores[i], p, sd}
	}
	return nil
}
