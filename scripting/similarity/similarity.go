// Package similarity gives the kernel a similarity that is a JavaScript function.
//
// The function runs in lanes if it can be lowered, and then its work on one response alone is done
// once for that response. A helper that cannot be lowered runs in goja, also once for each response.
// Failing that, the whole function runs in goja, once for each distinct pair of responses.
//
// Either way the lesser response is its first argument, so that a pair's value does not depend on
// the order of samples, and some pairs are also tried the other way round.
package similarity

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/kernel"
)

// Plugin is a function fitted to a shape. It is safe for concurrent use.
type Plugin struct {
	function script.Function
	shape    models.Shape
	examples *study.Responses
	observer study.Observer

	mutex    sync.Mutex
	refusal  error
	programs map[string]*program // by list of classes; nil if the function was refused

	interpreters pool
	memo         memo
	console      console
	helped       atomic.Bool
	slowed       sync.Once
	trials       atomic.Int64 // prepared so far
	doubts       atomic.Int64 // pairs that lanes have left to goja
}

// New returns a plugin. The function's value is an object with the keys [Compare] and, if it has
// them, [Prepare] and [Setup]. A shape with no scales counts them as zeros.
func New(function script.Function, fitting study.Fitting) *Plugin {
	p := &Plugin{function: function, shape: fitting.Shape, examples: fitting.Examples, observer: fitting.Observer, programs: map[string]*program{}}
	if p.shape.Scales == nil {
		p.shape.Scales = make([]float64, len(p.shape.Entities))
	}
	return p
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

// Helped implements [study.Scripted].
func (p *Plugin) Helped() bool { return p.helped.Load() }

// BytesKept implements [study.Scripted].
func (p *Plugin) BytesKept() (most int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, compiled := range p.programs {
		if compiled != nil {
			most = max(most, 8*(compiled.widths[helped]+compiled.widths[keptFirst]+compiled.widths[keptSecond]))
		}
	}
	return most
}

// Prepare implements [study.Measure]. It keeps the responses.
func (p *Plugin) Prepare(responses *study.Responses) (*kernel.Prepared, error) {
	r := p.rank(responses)
	return kernel.Prepare(r, kernel.Trial{Width: 1, Responses: r.ranks, Failed: r.failed})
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
		return interpreted{r}, r.fallBack(&lower.Refusal{Where: r.function.Where, Construct: "outcomes that are numbers for some runs and classes for others"})
	}
	key := fmt.Sprintf("%q", classes)
	compiled, tried := r.programs[key]
	if !tried {
		var err error
		compiled, err = r.compile(classes)
		if refusal, ok := errors.AsType[*lower.Refusal](err); ok {
			err = r.fallBack(refusal)
		} else if err == nil {
			r.showPrinting()
		}
		if err != nil {
			return nil, err
		}
		r.programs[key] = compiled
	}
	if compiled == nil {
		return interpreted{r}, nil
	}
	return newLowered(r, compiled, classes), nil
}

// fallBack tries one pair first, as a function that cannot be lowered may simply be wrong.
func (r *ranked) fallBack(refusal *lower.Refusal) error {
	if r.refusal != nil {
		return nil
	}
	sample := r.firstUsable(1)[0]
	if _, err := r.interpret(sample, sample); err != nil {
		return err
	}
	r.refusal = refusal
	r.slowDown(refusal)
	return nil
}

func (p *Plugin) slowDown(cause *lower.Refusal) {
	p.slowed.Do(func() {
		advice := ""
		if p.shape.Values() > 0 && !strings.Contains(p.function.Bundle.Syntax.File.Source(), Prepare) {
			advice = ". Any work on one response can go in prepare(response), which runs once for each"
		}
		p.observer.Note(fmt.Sprintf("%s: the similarity is interpreted, which is much slower, because of %s%s", cause.Where, cause.Construct, advice))
	})
}

// firstUsable lists the first few samples that ran.
func (r *ranked) firstUsable(most int) (samples []int) {
	for sample := 0; sample < r.Len() && len(samples) < most; sample++ {
		if r.usable(sample) {
			samples = append(samples, sample)
		}
	}
	return samples
}

// Symmetry is checked for all of a few responses, and one in checkEvery of more.
const (
	checkAllUpTo = 32
	checkEvery   = 32
)

func isSymmetric(z, reversed float64) bool {
	const rounding = 1e-6 // a square root near 0 turns 1e-16 into 1e-8
	return math.Abs(z-reversed) <= rounding*max(1, math.Abs(z))
}
