package measure

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newScorer(t *testing.T, m Measure, store *concept.Store, models []*corpus.Model, workers int) *Scorer {
	return must(NewScorer(t.Context(), m, must(corpus.New(store, models)), nil, workers))
}

// species makes a model from annotations such as "is a", each on its own species.
func species(id string, annotations ...string) *corpus.Model {
	m := &corpus.Model{ID: id}
	for _, a := range annotations {
		qualifier, entry, _ := strings.Cut(a, " ")
		m.Elements = append(m.Elements, corpus.Element{Kind: corpus.Species, Annotations: []corpus.Annotation{{Entry: entry, Qualifier: qualifier}}})
	}
	return m
}

func TestVectorMeasures(t *testing.T) {
	query := species("q", "is a", "isVersionOf a", "is unseen")
	target := species("t", "is a", "is b", "isVersionOf c", "occursIn d")
	weight := math.Sqrt(0.3)
	for _, c := range []struct {
		name    string
		weights Weights
		want    float64
	}{
		{"cosine", Binary, 1 / math.Sqrt(8)},
		{"dice", Binary, 2.0 / 6},
		{"overlap", Binary, 1.0 / 2},
		{"cosine", BestQualifier, 1 / math.Sqrt(2*2.3)},
		{"cosine", SumOfQualifiers, (1 + weight) / math.Sqrt(((1+weight)*(1+weight)+1)*2.3)},
	} {
		m := must(Named(c.name))
		m.Weights = c.weights
		got := must(newScorer(t, m, new(concept.Store), []*corpus.Model{target}, 1).Match(t.Context(), query, false)).Scores[0]
		if math.Abs(got-c.want) > 1e-15 {
			t.Errorf("%s with weights %d = %g, want %g", c.name, c.weights, got, c.want)
		}
	}
}

// The better path from a to c has two edges, so only the worse one may go on to d.
func TestPathsKeepToTheirLength(t *testing.T) {
	var b concept.Builder
	b.Relate(b.Entry("a"), concept.IsTautomerOf, b.Entry("b"))
	b.Relate(b.Entry("b"), concept.IsTautomerOf, b.Entry("c"))
	b.Relate(b.Entry("a"), concept.PartOf, b.Entry("c"))
	b.Relate(b.Entry("d"), concept.IsA, b.Entry("c"))
	store := b.Store()
	for length, want := range []float64{0, 0, 0.05, 0.405} {
		s := newScorer(t, must(Named(fmt.Sprint("tvsm-f1-L", length))), store, []*corpus.Model{species("d", "is d")}, 1)
		if got := must(s.Match(t.Context(), species("a", "is a"), false)).Scores[0]; math.Abs(got-want) > 1e-15 {
			t.Errorf("length %d gives %g, want %g", length, got, want)
		}
	}
}

func randomModels(r *rand.Rand, n int) []*corpus.Model {
	models := make([]*corpus.Model, n)
	for i := range models {
		models[i] = &corpus.Model{ID: fmt.Sprintf("m%02d", i)}
		for range r.IntN(7) {
			e := corpus.Element{Kind: corpus.Kind(r.IntN(3)), Name: []string{"", "erkKinase", "p53", "ATP use"}[r.IntN(4)]}
			for _, entry := range r.Perm(8)[:r.IntN(4)] {
				e.Annotations = append(e.Annotations, corpus.Annotation{Entry: fmt.Sprint(entry), Qualifier: qualifierNames[r.IntN(qualifiers)]})
			}
			models[i].Elements = append(models[i].Elements, e)
		}
	}
	return models
}

func best[T any](as, bs []T, empty float64, score func(a, b T) float64) (sum float64) {
	if len(as) == 0 || len(bs) == 0 {
		return empty
	}
	for _, sides := range [][2][]T{{as, bs}, {bs, as}} {
		for _, a := range sides[0] {
			top := 0.0
			for _, b := range sides[1] {
				top = max(top, score(a, b))
			}
			sum += top
		}
	}
	return sum / float64(len(as)+len(bs))
}

func TestPreferenceAgreesWithTheDefinition(t *testing.T) {
	m, models := must(Named("pref-identity")), randomModels(rand.New(rand.NewPCG(1, 2)), 40)
	for _, score := range []Score{{"empty-element", 0.15}, {"empty-model", 0.05}, {"HasPart  is", 0.9}} {
		must(0, m.Tables.Set(score))
	}
	preference := func(a, b *corpus.Model) float64 {
		return best(a.Elements, b.Elements, 0.05, func(a, b corpus.Element) float64 {
			if a.Kind != b.Kind {
				return 0
			}
			return best(a.Annotations, b.Annotations, 0.15, func(a, b corpus.Annotation) float64 {
				if a.Entry != b.Entry {
					return 0
				}
				return m.Tables.qualifier[slices.Index(qualifierNames[:], a.Qualifier)][slices.Index(qualifierNames[:], b.Qualifier)]
			})
		})
	}
	s := newScorer(t, m, new(concept.Store), models, 1)
	for _, a := range models {
		for j, got := range must(s.Match(t.Context(), a, false)).Scores {
			b := models[j]
			if want := preference(a, b) / max(preference(a, a), preference(b, b)); math.Abs(got-want) > 1e-12 {
				t.Fatalf("%v and %v score %g, want %g", a, b, got, want)
			}
		}
	}
}

func TestSearchAndMatrixAgreeWhateverTheWorkers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var b concept.Builder
	for range 10 {
		b.Relate(b.Entry(fmt.Sprint(r.IntN(8))), concept.Relation(r.IntN(4)), b.Entry(fmt.Sprint(r.IntN(8))))
	}
	store, models, members := b.Store(), randomModels(r, 30), make([]int, 30)
	for i := range members {
		members[i] = i
	}
	for _, name := range Names {
		one, many := newScorer(t, must(Named(name)), store, models, 1), newScorer(t, must(Named(name)), store, models, 5)
		matrix := must(many.Matrix(t.Context(), members))
		if !slices.Equal(matrix.RawSymmetric().Data, must(one.Matrix(t.Context(), members)).RawSymmetric().Data) {
			t.Errorf("%s depends on the workers", name)
		}
		for i, m := range models {
			for j, got := range must(one.Match(t.Context(), m, false)).Scores {
				if !(math.Abs(got-matrix.At(i, j)) < 1e-12) {
					t.Fatalf("%s of %d and %d is %g, but %g in the matrix", name, i, j, got, matrix.At(i, j))
				}
			}
		}
	}
}

func TestListedScoresRebuildTheTables(t *testing.T) {
	paper, rebuilt := PaperTables(), Tables{}
	for _, score := range paper.Scores() {
		must(0, rebuilt.Set(score))
	}
	if rebuilt != paper {
		t.Error("the tables differ")
	}
}

func TestWords(t *testing.T) {
	var features []string
	c := recipeOf(Default).newCounter(new(concept.Store), adder(func(feature string) { features = append(features, feature) }))
	c.split("pMAPKKinase_x p53:Cdc25c k1 β-cat", true, func(int) {})
	if got, want := strings.Join(features, ""), " mapkkinase p53 cdc cdc25 cat"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

type adder func(string)

func (a adder) AddBytes(feature []byte) int {
	a(string(feature))
	return 0
}
