package similarity

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/kernel"
)

// outcome is a number, by its bits, or a class.
type outcome struct {
	bits  uint64
	class string
}

// ranked is a trial whose responses have been put in order.
type ranked struct {
	*Plugin
	*study.Responses
	failed   []bool    // may be nil
	ranks    []float64 // by sample; equal responses have the same
	repeated []bool    // by rank
	serial   int64
	original []int // the samples' numbers in the whole trial, if this is a part of one
}

func (r *ranked) among(samples []int) *ranked {
	part := *r
	part.failed, part.ranks, part.original = arrays.PickRows(r.failed, 1, samples), arrays.Pick(r.ranks, samples), samples
	part.Responses = &study.Responses{
		Outcomes: arrays.PickRows(r.Outcomes, 1, samples), Texts: arrays.PickRows(r.Texts, 1, samples),
		Curves: arrays.PickRows(r.Curves, r.shape.Values(), samples), Remarks: arrays.Pick(r.Remarks, samples),
	}
	return &part
}

// blame says which samples an error is of.
func (r *ranked) blame(row, column int, err error) error {
	if r.original != nil {
		row, column = r.original[row], r.original[column]
	}
	return &study.PairError{Pair: kernel.Pair{I: row, J: column}, Err: err}
}

func (r *ranked) usable(sample int) bool { return r.failed == nil || !r.failed[sample] }

func (r *ranked) curves(sample int) []float64 {
	return r.Curves[sample*r.shape.Values():][:r.shape.Values()]
}

func (r *ranked) outcome(sample int) outcome {
	switch {
	case !r.shape.HasOutcome:
		return outcome{}
	case r.Texts != nil && r.Texts[sample] != "":
		return outcome{class: r.Texts[sample]}
	}
	return outcome{bits: math.Float64bits(r.Outcomes[sample])}
}

func (r *ranked) order(i, j int) int {
	a, b := r.outcome(i), r.outcome(j)
	if order := cmp.Or(cmp.Compare(a.bits, b.bits), strings.Compare(a.class, b.class)); order != 0 {
		return order
	}
	other := r.curves(j)
	for k, level := range r.curves(i) {
		if x, y := math.Float64bits(level), math.Float64bits(other[k]); x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

func (p *Plugin) rank(responses *study.Responses) *ranked {
	r := &ranked{Plugin: p, Responses: responses, failed: responses.FailedRuns(), serial: p.trials.Add(1)}
	samples := make([]int, 0, r.Len())
	for sample := range r.Len() {
		if r.usable(sample) {
			samples = append(samples, sample)
		}
	}
	slices.SortFunc(samples, r.order)
	r.ranks = make([]float64, r.Len())
	for i, sample := range samples {
		if i > 0 && r.order(samples[i-1], sample) == 0 {
			r.repeated[len(r.repeated)-1] = true
		} else {
			r.repeated = append(r.repeated, false)
		}
		r.ranks[sample] = float64(len(r.repeated) - 1)
	}
	return r
}

// classes lists the trial's classes, and reports false if some outcomes are numbers and some not.
func (r *ranked) classes() (classes []string, uniform bool) {
	numbers := false
	for sample, class := range r.Texts {
		if r.usable(sample) && class != "" {
			classes = append(classes, class)
		} else if r.usable(sample) {
			numbers = true
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes), classes == nil || !numbers
}
