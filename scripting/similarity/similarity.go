// Package similarity gives the kernel a similarity that is a JavaScript function.
//
// The function runs in lanes if it can be lowered. If not, it runs in goja, once for
// each distinct pair of responses. Either way the lesser response is its first argument,
// so that a pair's value does not depend on the order of samples, and some pairs are
// also tried the other way round.
package similarity

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/kernel"
)

// Plugin is a function fitted to a shape. It is safe for concurrent use.
type Plugin struct {
	function script.Function
	shape    models.Shape
	notify   func(string)

	mutex    sync.Mutex
	refusal  error
	programs map[string]*program // by list of classes; nil if the function was refused
	idle     []*interpreter
	memo     memo
	trials   atomic.Int64 // prepared so far
}

// New returns a plugin. If the function turns out to need goja, notify, unless it is
// nil, is told why in one line. A shape with no scales counts them as zeros.
func New(function script.Function, shape models.Shape, notify func(string)) *Plugin {
	if shape.Scales == nil {
		shape.Scales = make([]float64, len(shape.Entities))
	}
	return &Plugin{function: function, shape: shape, notify: notify, programs: map[string]*program{}}
}

// Refusal says what keeps the function out of lanes, for the trials prepared so far, or is nil.
func (p *Plugin) Refusal() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.refusal
}

// Lowered reports whether any trial prepared so far runs in lanes. One that holds only
// classes does not, and is not refused either, as a few calls serve all its pairs.
func (p *Plugin) Lowered() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.refusal == nil && len(p.programs) > 0
}

// Prepare implements [study.Measure]. It keeps the responses.
func (p *Plugin) Prepare(responses *study.Responses) (*kernel.Prepared, error) {
	r := &ranked{Plugin: p, Responses: responses, failed: responses.FailedRuns(), serial: p.trials.Add(1)}
	r.rank()
	return kernel.Prepare(r, kernel.Trial{Width: 1, Responses: r.ranks, Failed: r.failed})
}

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

func (r *ranked) rank() {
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

// Prepare implements [kernel.Similarity], by choosing between lanes and goja.
func (r *ranked) Prepare(kernel.Trial) (kernel.Comparison, error) {
	classes, uniform := r.classes()
	if classes != nil && r.shape.Values() == 0 || len(r.repeated) == 0 {
		return interpreted{r}, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !uniform {
		r.fallBack(&lower.Refusal{Where: r.function.Where, Construct: "outcomes that are numbers for some runs and classes for others"})
		return interpreted{r}, nil
	}
	key := fmt.Sprintf("%q", classes)
	compiled, tried := r.programs[key]
	if !tried {
		var err error
		compiled, err = r.compile(classes)
		if refusal, ok := errors.AsType[*lower.Refusal](err); ok {
			r.fallBack(refusal)
		}
		r.programs[key] = compiled
	}
	if compiled == nil {
		return interpreted{r}, nil
	}
	return newLowered(r, compiled, classes), nil
}

func (p *Plugin) fallBack(refusal *lower.Refusal) {
	if p.refusal != nil {
		return
	}
	p.refusal = refusal
	if p.notify != nil {
		p.notify(fmt.Sprintf("%s: the similarity is interpreted, which is much slower, because of %s", refusal.Where, refusal.Construct))
	}
}

// Symmetry is checked for all of a few responses, and one in checkEvery of more.
const (
	checkAllUpTo = 32
	checkEvery   = 32
)

func (p *Plugin) checkSymmetry(z, reversed float64) error {
	const rounding = 1e-6 // a square root near 0 turns 1e-16 into 1e-8
	if math.Abs(z-reversed) <= rounding*max(1, math.Abs(z)) {
		return nil
	}
	return fmt.Errorf("%s: the similarity is not symmetric: it gives %g one way round and %g the other", p.function.Where, z, reversed)
}
