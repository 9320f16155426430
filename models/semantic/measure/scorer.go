package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/internal/flat"
	"github.com/simkern/simkern/solvers/parallel"
)

// maxMatrix limits the models in a matrix, which itself then takes 3.2 GB.
const maxMatrix = 20_000

// Scorer applies a measure, with a corpus as the background that says how common
// each concept is. It is safe for concurrent use.
type Scorer struct {
	Workers int // all cores if zero
	// Begin, if not nil, is told of each long step, and gives the functions that report its progress.
	Begin func(step string, units int) (advance func(int), finish func())

	measure Measure
	corpus  *corpus.Corpus
	profile *Profile // for the idf family
}

// NewScorer prepares a measure. If known is not nil it must be the corpus's
// [NewProfile], which spares the default measure most of its work.
func NewScorer(ctx context.Context, m Measure, c *corpus.Corpus, known *Profile, workers int) (*Scorer, error) {
	err := m.Check()
	if m.noOntology && err == nil {
		c, err = corpus.New(new(concept.Store), c.Models())
		known = nil
	}
	if m.family == "idf" && (known == nil || m.recipe != recipeOf(Default)) && err == nil {
		known, err = m.recipe.profile(ctx, c, workers)
	}
	if m.noQualifiers {
		for q := range qualifiers {
			for r := range qualifiers {
				m.Tables.qualifier[q][r] = 1
			}
		}
	}
	return &Scorer{Workers: workers, measure: m, corpus: c, profile: known}, err
}

// Name returns the measure's name.
func (s *Scorer) Name() string { return s.measure.Name }

// Matches is how a query compares with the corpus.
type Matches struct {
	Scores []float64 // of each model
	// Holders lists, in order, the models that have each term. Only the idf family gives it.
	Holders [][]int

	profile *Profile // for the idf family
	query   vector
}

// Match scores a query against each model of the corpus. If terms is set, the query is
// no whole model but a term in each element, whose name has a spelling on each line.
// Neighbouring models then give no help, so that a score above 0 means something in common.
func (s *Scorer) Match(ctx context.Context, query *corpus.Model, terms bool) (Matches, error) {
	if s.measure.family != "idf" {
		var m Matches
		err := s.Rows(ctx, []*corpus.Model{query}, s.corpus.Models(), func(_ int, row []float64) error {
			m.Scores = slices.Clone(row)
			return nil
		})
		return m, err
	}
	embed := s.embedder(&flat.Overlay{Base: &s.profile.features})
	if terms {
		return s.matchTerms(query.Elements, embed), nil
	}
	v := embed(query)
	return Matches{Scores: s.profile.scores(v, query.ID, s.corpus), profile: s.profile, query: v}, nil
}

// Matrix returns the scores among some models of the corpus.
func (s *Scorer) Matrix(ctx context.Context, members []int) (*mat.SymDense, error) {
	n := len(members)
	if n == 0 || n > maxMatrix {
		return nil, fmt.Errorf("a matrix takes from 1 to %d models, not %d", maxMatrix, n)
	}
	// Clustering takes half as much again, and the garbage collector lets the heap double.
	if need := 3 * 8 * n * n; !flat.Fits(need) {
		return nil, fmt.Errorf("a matrix of %d models needs about %d MB of memory, which is not there; name fewer models", n, need>>20)
	}
	data := make([]float64, n*n)
	if s.measure.family == "idf" {
		return mat.NewSymDense(n, data), s.eachRow(ctx, n, func(_, i int) error {
			scores := s.profile.memberScores(members[i])
			for j, member := range members {
				data[i*n+j] = scores[member]
			}
			return nil
		})
	}
	models := make([]*corpus.Model, n)
	for i, member := range members {
		models[i] = s.corpus.Model(member)
	}
	return mat.NewSymDense(n, data), s.Rows(ctx, models, models, func(i int, row []float64) error {
		copy(data[i*n:], row)
		return nil
	})
}

// rower scores query i against all targets, into a row of zeros. It is not safe for concurrent use.
type rower func(i int, row []float64)

// Rows calls visit, from several goroutines, with each query's direct scores against
// the targets. The models need not be in the corpus. A row is valid during the call.
func (s *Scorer) Rows(ctx context.Context, queries, targets []*corpus.Model, visit func(query int, row []float64) error) error {
	var newRower func() rower
	if s.measure.family == "idf" {
		newRower = s.weightedRower(queries, targets)
	} else {
		c := s.newComparison()
		var err error
		if newRower, err = c.prepare(ctx, c.code(queries), c.code(targets)); err != nil {
			return err
		}
	}
	workers := parallel.Workers(s.Workers)
	rowers, rows := make([]rower, min(workers, len(queries))), make([][]float64, min(workers, len(queries)))
	return s.eachRow(ctx, len(queries), func(worker, i int) error {
		if rowers[worker] == nil {
			rowers[worker], rows[worker] = newRower(), make([]float64, len(targets))
		}
		clear(rows[worker])
		rowers[worker](i, rows[worker])
		return visit(i, rows[worker])
	})
}

func (s *Scorer) eachRow(ctx context.Context, count int, score func(worker, i int) error) error {
	if s.Begin == nil {
		return parallel.For(ctx, s.Workers, count, score)
	}
	advance, finish := s.Begin("comparing", count)
	defer finish()
	return parallel.For(ctx, s.Workers, count, func(worker, i int) error {
		defer advance(1)
		return score(worker, i)
	})
}

// Round drops the digits of a score that depend on the order of its sums.
func Round(score float64) float64 { return math.Round(score*1e12) / 1e12 }

// Rank returns the positions of the scores from best to worst. Scores that round
// alike keep their order.
func Rank(scores []float64) []int {
	order, rounded := make([]int, len(scores)), make([]float64, len(scores))
	for i, score := range scores {
		order[i], rounded[i] = i, Round(score)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(rounded[b], rounded[a]), a-b) })
	return order
}

func ratio(numerator, denominator float64) float64 {
	if denominator == 0 {
		return 0
	}
	return numerator / denominator
}
