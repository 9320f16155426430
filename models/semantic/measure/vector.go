package measure

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/simkern/simkern/models/semantic/internal/flat"
)

// component is an entry of a sparse vector. Products below are wrapped in float64(),
// which stops the compiler from fusing them with a sum on some processors only.
type component struct {
	at    int64
	value float64
}

// vector has its components in rising order.
type vector []component

// gather sorts components, and joins those at one place.
func gather(v vector, join func(a, b float64) float64) vector {
	slices.SortFunc(v, func(a, b component) int {
		if a.at != b.at {
			return int(a.at - b.at)
		}
		return cmp.Compare(a.value, b.value)
	})
	joined := v[:0]
	for _, c := range v {
		if last := len(joined) - 1; last >= 0 && joined[last].at == c.at {
			joined[last].value = join(joined[last].value, c.value)
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

// common yields the components of two vectors at the places that both have.
func common(a, b vector) iter.Seq2[component, component] {
	return func(yield func(component, component) bool) {
		for i, j := 0, 0; i < len(a) && j < len(b); {
			switch {
			case a[i].at < b[j].at:
				i++
			case a[i].at > b[j].at:
				j++
			case !yield(a[i], b[j]):
				return
			default:
				i, j = i+1, j+1
			}
		}
	}
}

// transpose lists, for each of size places, the vectors that have it.
func transpose(size int, vectors []vector) flat.Rows[component] {
	return flat.Group(size, func(yield func(int, component) bool) {
		for i, v := range vectors {
			for _, c := range v {
				if !yield(int(c.at), component{int64(i), c.value}) {
					return
				}
			}
		}
	})
}

// addProducts adds to row the inner product of v with each transposed vector.
func addProducts(row []float64, v vector, postings *flat.Rows[component]) {
	for _, c := range v {
		for _, p := range postings.Row(int(c.at)) {
			row[p.at] += float64(c.value * p.value)
		}
	}
}

func (c *comparison) vector(m model) vector {
	var v vector
	for _, e := range m {
		for _, a := range e.annotations {
			if c.Weights == Binary {
				v = append(v, component{int64(a.concept), 1})
			} else if a.qualifier >= 0 {
				v = append(v, component{int64(a.concept), math.Sqrt(c.Tables.qualifier[a.qualifier][a.qualifier])})
			}
		}
	}
	if c.Weights == SumOfQualifiers {
		return gather(v, func(a, b float64) float64 { return a + b })
	}
	return gather(v, math.Max)
}

// times returns S v. dense must be zero, and is left so.
func (s similarities) times(v vector, dense []float64) vector {
	var product vector
	for _, c := range v {
		for _, k := range s[c.at] {
			term := float64(c.value * k.similarity)
			if dense[k.concept] == 0 && term > 0 {
				product = append(product, component{at: int64(k.concept)})
			}
			dense[k.concept] += term
		}
	}
	for i, c := range product {
		product[i].value, dense[c.at] = dense[c.at], 0
	}
	return product
}

// square returns v' S v. dense must be zero, and is left so.
func (s similarities) square(v vector, dense []float64) (sum float64) {
	for _, c := range v {
		dense[c.at] = c.value
	}
	for _, c := range v {
		for _, k := range s[c.at] {
			sum += float64(c.value * k.similarity * dense[k.concept])
		}
	}
	for _, c := range v {
		dense[c.at] = 0
	}
	return sum
}

// vectorRower scores by the cosine, Dice's coefficient, the overlap coefficient or TVSM (Eq. 9).
func (c *comparison) vectorRower(related similarities, queries, targets []model) func() rower {
	vectors, squares, dense := make([]vector, len(targets)), make([]float64, len(targets)), make([]float64, len(related))
	for i, m := range targets {
		vectors[i] = c.vector(m)
		squares[i] = related.square(vectors[i], dense)
	}
	postings := transpose(len(related), vectors)
	size := func(a, b float64) float64 { return math.Sqrt(a * b) }
	switch c.family {
	case "dice":
		size = func(a, b float64) float64 { return (a + b) / 2 }
	case "overlap":
		size = math.Min
	}
	return func() rower {
		dense := make([]float64, len(related))
		return func(i int, row []float64) {
			v := c.vector(queries[i])
			square := related.square(v, dense)
			addProducts(row, related.times(v, dense), &postings)
			for j, product := range row {
				if product != 0 {
					row[j] = ratio(product, size(square, squares[j]))
				}
			}
		}
	}
}
