package random

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// Law is a distribution with its arguments, and the range outside which it is drawn again.
type Law struct {
	Name      string
	Arguments []float64
	Min, Max  float64
}

type family struct {
	usage        string
	fewest, most int
	valid        func(a []float64) bool
	draw         func(s *Stream, a []float64) float64
}

const maxCount = 1e15 // whole numbers stay exact

func always([]float64) bool      { return true }
func isChance(p float64) bool    { return p >= 0 && p <= 1 }
func hasSpread(a []float64) bool { return len(a) < 2 || a[1] >= 0 }

func gauss(s *Stream, a []float64) float64 {
	spread := 0.1 * math.Abs(a[0])
	if len(a) == 2 {
		spread = a[1]
	}
	return a[0] + float64(spread*s.Normal())
}

var families = map[string]family{
	"gauss": {"gauss(mean, sd), with sd ≥ 0, or gauss(mean)", 1, 2, hasSpread, gauss},
	"lognormal": {"lognormal(m, s), with s ≥ 0", 2, 2, hasSpread,
		func(s *Stream, a []float64) float64 { return graph.Exp(gauss(s, a)) }},
	"laplace": {"laplace(centre, scale), with scale ≥ 0", 2, 2, hasSpread, func(s *Stream, a []float64) float64 {
		return a[0] + float64(a[1]*graph.Log(s.Uniform()/s.Uniform())) // the difference of two exponential draws
	}},
	"uniform": {"uniform(a, b)", 2, 2, always, func(s *Stream, a []float64) float64 {
		return min(a[0], a[1]) + float64(math.Abs(a[1]-a[0])*s.Uniform())
	}},
	"discrete": {"discrete(v1, v2, ...)", 1, math.MaxInt, always,
		func(s *Stream, a []float64) float64 { return a[min(int(s.Uniform()*float64(len(a))), len(a)-1)] }},
	"gamma": {"gamma(shape, scale), both above 0", 2, 2,
		func(a []float64) bool { return a[0] > 0 && a[0] <= maxCount && a[1] > 0 },
		func(s *Stream, a []float64) float64 { return s.Gamma(a[0]) * a[1] }},
	"binomial": {"binomial(n, p), with a whole n ≥ 0 and p from 0 to 1", 2, 2,
		func(a []float64) bool {
			return a[0] >= 0 && a[0] <= maxCount && a[0] == math.Floor(a[0]) && isChance(a[1])
		},
		func(s *Stream, a []float64) float64 { return s.Binomial(a[0], a[1]) }},
	"poisson": {"poisson(mean), with mean ≥ 0", 1, 1,
		func(a []float64) bool { return a[0] >= 0 && a[0] <= maxCount },
		func(s *Stream, a []float64) float64 { return s.Poisson(a[0]) }},
	"bernoulli": {"bernoulli(p), where p, from 0 to 1, is the chance of 1", 1, 1,
		func(a []float64) bool { return isChance(a[0]) },
		func(s *Stream, a []float64) float64 { return s.Binomial(1, a[0]) }},
	"boolean": {"boolean(p), where p, from 0 to 1, is the chance of 0", 1, 1,
		func(a []float64) bool { return isChance(a[0]) },
		func(s *Stream, a []float64) float64 { return s.Binomial(1, 1-a[0]) }},
}

// Names lists the distributions.
func Names() []string { return slices.Sorted(maps.Keys(families)) }

// NewLaw checks a distribution's name and arguments. Its range is unlimited.
func NewLaw(name string, arguments ...float64) (Law, error) {
	kind, ok := families[name]
	if !ok {
		return Law{}, text.Unknown("distribution", name, Names())
	}
	finite := !slices.ContainsFunc(arguments, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	if !finite || len(arguments) < kind.fewest || len(arguments) > kind.most || !kind.valid(arguments) {
		return Law{}, fmt.Errorf("%s cannot take %v; write %s", name, arguments, kind.usage)
	}
	return Law{name, arguments, -math.MaxFloat64, math.MaxFloat64}, nil
}

// Whole reports whether the law counts, so that its draws are written with no point.
func (l Law) Whole() bool {
	return slices.Contains([]string{"binomial", "poisson", "bernoulli", "boolean"}, l.Name)
}

// Continuous reports whether the law has a width that [Law.Widened] can change.
func (l Law) Continuous() bool { return !l.Whole() && l.Name != "discrete" }

// Widened multiplies a continuous law's standard deviation, or that of its logarithm for a
// lognormal one. Its [Law.Typical] value stays.
func (l Law) Widened(factor float64) Law {
	a := l.Arguments
	switch {
	case !l.Continuous():
	case factor == 0:
		l.Name, l.Arguments = "discrete", []float64{l.Typical()}
	case l.Name == "uniform":
		middle, reach := (a[0]+a[1])/2, float64(factor*(a[1]-a[0]))/2
		l.Arguments = []float64{middle - reach, middle + reach}
	case l.Name == "gamma":
		l.Arguments = []float64{a[0] / (factor * factor), a[1] * factor * factor}
	case len(a) == 1:
		l.Arguments = []float64{a[0], factor * 0.1 * math.Abs(a[0])}
	default:
		l.Arguments = []float64{a[0], factor * a[1]}
	}
	return l
}

// Draw takes a value from the stream. It fails if the range holds almost no draws.
func (l Law) Draw(s *Stream) (float64, error) {
	const maxTries = 100_000
	draw := families[l.Name].draw
	for range maxTries {
		if value := draw(s, l.Arguments); value >= l.Min && value <= l.Max {
			return value, nil
		}
	}
	return 0, fmt.Errorf("%d draws of %s%v all fell outside min and max", maxTries, l.Name, l.Arguments)
}

// Typical is a value in the middle of the law and within its range: the median of a continuous
// law, or for gamma its mean, and a likely value of one that counts.
func (l Law) Typical() float64 {
	a := l.Arguments
	typical := a[0]
	switch l.Name {
	case "lognormal":
		typical = graph.Exp(a[0])
	case "uniform":
		typical = (a[0] + a[1]) / 2
	case "discrete":
		typical = slices.Sorted(slices.Values(a))[(len(a)-1)/2]
	case "gamma":
		typical = a[0] * a[1]
	case "binomial":
		typical = math.Round(a[0] * a[1])
	case "poisson", "bernoulli":
		typical = math.Round(a[0])
	case "boolean":
		typical = math.Round(1 - a[0])
	}
	return min(max(typical, l.Min), l.Max)
}
