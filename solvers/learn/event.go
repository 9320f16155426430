package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// timeToEvent is the task of predicting when something happens, though some rows ended before it did.
// It is learned as a quantity with limits, on a logarithmic scale, and scored by the order of the times.
type timeToEvent struct {
	quantity
	// logs is the centre and spread of the times' logarithms, with those not yet seen.
	logs standard
}

func newTimeToEvent(o Outcomes) timeToEvent {
	// A time of 0 has no logarithm. It counts as half of the shortest other.
	times, shortest := sortedKnown(o.Values), 1.0
	if at := slices.IndexFunc(times, func(time float64) bool { return time > 0 }); at >= 0 {
		shortest = times[at]
	}
	o.Values = slices.Clone(o.Values)
	for row, time := range o.Values {
		o.Values[row] = max(time, shortest/2)
	}
	e, rows := timeToEvent{quantity: newQuantity(o)}, o.Labelled()
	e.alwaysLogged = true
	fit := o.fitLimits(rows, quantityScale{Logged: true}.bendAll(o.of(rows)), make([]float64, len(rows)))
	e.logs = standard{newStandard(fit.values).Centre, fit.spread}
	return e
}

func (timeToEvent) Measure() Measure {
	return Measure{"concordance", "Concordance is the share of pairs of samples whose events are predicted in the right order: 1 is perfect, and guessing gives 0.5.", "deviance"}
}

// Score is Harrell's (1982) index. A pair counts if its earlier time is an event.
func (e timeToEvent) Score(rows []int, predicted []float64) float64 {
	// From the last time back, later counts the rows that have outlasted it, by the rank of their predictions.
	ranks, order, later := slices.Sorted(slices.Values(predicted)), upTo(len(rows)), make(rankCounts, len(rows)+1)
	byTime := func(a, b int) int {
		return cmp.Or(cmp.Compare(e.Values[rows[b]], e.Values[rows[a]]), cmp.Compare(e.limit(rows[b]), e.limit(rows[a])))
	}
	slices.SortFunc(order, byTime)
	rank := func(i int) int {
		at, _ := slices.BinarySearch(ranks, predicted[i])
		return at
	}
	right, pairs, counted := 0, 0, 0 // in halves
	for _, early := range order {
		for ; byTime(order[counted], early) < 0; counted++ {
			later.add(rank(order[counted]))
		}
		if e.limit(rows[early]) == Exact {
			pairs += 2 * counted
			right += 2*counted - later.below(rank(early)) - later.below(rank(early)+1)
		}
	}
	if pairs == 0 {
		return 0.5
	}
	return float64(right) / float64(pairs)
}

// rankCounts is a Fenwick tree.
type rankCounts []int

func (c rankCounts) add(rank int) {
	for at := rank + 1; at < len(c); at += at & -at {
		c[at]++
	}
}

func (c rankCounts) below(rank int) (count int) {
	for at := rank; at > 0; at -= at & -at {
		count += c[at]
	}
	return count
}

// loss is the deviance of a lognormal law about the estimate.
func (e timeToEvent) loss(row int, of estimate) float64 {
	miss := standard{graph.Log(e.Values[row]), e.logs.Spread}.of(graph.Log(max(of.values[0], math.SmallestNonzeroFloat64)))
	if side := float64(e.limit(row)); side != 0 {
		area, _ := portable.NormalTail(-side * miss)
		return -2 * graph.Log(area)
	}
	return miss * miss
}

func (e timeToEvent) strata() []int {
	strata := make([]int, len(e.Values))
	for row := range strata {
		strata[row] = int(indicator(e.limit(row) != Exact))
	}
	return strata
}

func (e timeToEvent) guess([]int) estimate {
	return estimate{values: []float64{graph.Exp(e.logs.Centre)}}
}

func (e timeToEvent) remark(s *Summary, v *validation) {
	s.Notes = append(s.Notes, fmt.Sprintf("The event was seen in %d of %d rows. A prediction is the time by which half of such rows have had it.",
		len(v.rows)-e.countLimits(v.rows), len(v.rows)))
}

// Plain gives the logarithms of the times, which have their order.
func (e timeToEvent) Plain(rows []int) []float64 {
	return e.filled(rows, quantityScale{Logged: true})
}
