// Package random makes repeatable draws. A stream is named by a key, not reached by
// drawing what came before it, so work can be split, resumed or extended freely.
//
// Draws have the same bits on every processor. That is why they use the engine's
// exp and log, and why products are converted before they are added: Go would
// otherwise fuse the two on some processors.
package random

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/simkern/simkern/solvers/graph"
)

// Key names a stream. Begin with Key(seed), and narrow it with Name and Index.
type Key uint64

// Name returns the key for a named part, such as a stage or a token.
func (k Key) Name(name string) Key {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return k.Bits(hash.Sum64())
}

// Index returns the key for a numbered part, such as a sample or a trial.
func (k Key) Index(index int) Key { return k.Bits(uint64(index)) }

// Bits returns the key for a part that any 64 bits identify.
func (k Key) Bits(part uint64) Key { return Key(scramble(scramble(uint64(k)) + part)) }

// scramble is one step of SplitMix64 (Steele, Lea and Flood 2014).
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Stream is a sequence of draws, for one goroutine.
type Stream struct{ bits rand.PCG }

// Stream starts the key's sequence from its beginning.
func (k Key) Stream() Stream { return Stream{*rand.NewPCG(uint64(k), scramble(uint64(k)))} }

// Uniform draws from the open interval (0, 1).
func (s *Stream) Uniform() float64 { return float64(s.bits.Uint64()>>11|1) / (1 << 53) }

// Normal draws a standard normal by Marsaglia's polar method.
func (s *Stream) Normal() float64 {
	for {
		x, y := float64(2*s.Uniform())-1, float64(2*s.Uniform())-1
		if radius := float64(x*x) + float64(y*y); radius < 1 {
			return x * math.Sqrt(-2*graph.Log(radius)/radius)
		}
	}
}

// Gamma draws with scale 1, by the method of Marsaglia and Tsang (2000).
func (s *Stream) Gamma(shape float64) float64 {
	if shape < 1 {
		return float64(s.Gamma(shape+1) * graph.Exp(graph.Log(s.Uniform())/shape))
	}
	d := shape - 1.0/3
	for {
		x := s.Normal()
		root := 1 + x/math.Sqrt(9*d)
		v := float64(root * root * root)
		if v > 0 && graph.Log(s.Uniform()) < float64(x*x/2)+float64(d*(1-v+graph.Log(v))) {
			return float64(d * v)
		}
	}
}

// smallCount is where counting events one by one beats splitting the count.
const smallCount = 16

// Binomial counts successes. Large counts are halved by drawing the middle order
// statistic, a beta variate (Knuth, TAOCP 3.4.1 F).
func (s *Stream) Binomial(tries, chance float64) float64 {
	successes := 0.0
	for tries > smallCount {
		rank := math.Floor(tries/2) + 1
		below := s.Gamma(rank)
		if middle := below / (below + s.Gamma(tries+1-rank)); middle >= chance {
			tries, chance = rank-1, chance/middle
		} else {
			successes += rank
			tries, chance = tries-rank, (chance-middle)/(1-middle)
		}
	}
	for range int(tries) {
		if s.Uniform() < chance {
			successes++
		}
	}
	return successes
}

// Poisson counts events. A large mean is cut down by drawing the time of a late
// event, a gamma variate (Knuth, TAOCP 3.4.1 F).
func (s *Stream) Poisson(mean float64) float64 {
	events := 0.0
	for mean > smallCount {
		rank := math.Floor(mean * 7 / 8)
		arrival := s.Gamma(rank)
		if arrival >= mean {
			return events + s.Binomial(rank-1, mean/arrival)
		}
		events, mean = events+rank, mean-arrival
	}
	for least, product := graph.Exp(-mean), s.Uniform(); product > least; product *= s.Uniform() {
		events++
	}
	return events
}
