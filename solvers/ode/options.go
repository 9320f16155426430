package ode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Method is a way to take steps.
type Method uint8

const (
	// Auto steps each run by Taylor series, unless it is stiff, fails or is a lone run, and then by Rodas5P.
	Auto Method = iota
	// Rodas5P suits stiff and non-stiff systems alike.
	Rodas5P
	// Explicit is Tsit5, whose steps cost less but must be short if the system is stiff.
	Explicit
	// Pivoting is Rodas5P with a pivoting sparse LU. It takes over by itself where the
	// others fail, so there is no need to ask for it except to check them.
	Pivoting
)

// ParseMethod reads "auto", "rodas5p", "explicit" or "pivoting". The empty name is the default.
func ParseMethod(name string) (Method, error) {
	names := []string{Auto: "auto", Rodas5P: "rodas5p", Explicit: "explicit", Pivoting: "pivoting"}
	index := slices.Index(names, strings.ToLower(cmp.Or(name, names[Auto])))
	if index < 0 {
		return 0, text.Unknown("method", name, names)
	}
	return Method(index), nil
}

// Revision goes up whenever the solver's results change, even in their last digits.
const Revision = 4

// Options tune a solver. A zero value takes the default.
type Options struct {
	Method Method
	// RelTol bounds the error of each step. The default is tightened for runs that prove to
	// need it, and a run that no tolerance settles fails. One that is given stays as it is.
	RelTol float64
	// AbsTol is a share of each state's own size, so it has no units. It is lowered for runs
	// that prove to need it.
	AbsTol float64
	// Precise takes the defaults for a lone run, which can afford many more digits.
	Precise bool
}

const (
	defaultRelTol, defaultAbsTol = 5e-5, 2e-5
	absPerRelTol                 = 1e-2 // if only the relative tolerance is given
	preciseRelTol, preciseAbsTol = 1e-9, 1e-12
	leastRelTol, leastAbsTol     = 1e-14, 1e-100
)

// Resolved returns the options with the tolerances at which a run begins.
func (o Options) Resolved() (Options, error) {
	switch {
	case o.Precise:
		o.RelTol, o.AbsTol = cmp.Or(o.RelTol, preciseRelTol), cmp.Or(o.AbsTol, preciseAbsTol)
	case o.RelTol == 0:
		o.RelTol, o.AbsTol = defaultRelTol, cmp.Or(o.AbsTol, defaultAbsTol)
	default:
		o.AbsTol = cmp.Or(o.AbsTol, o.RelTol*absPerRelTol)
	}
	if !(o.RelTol >= leastRelTol && o.RelTol < 1) {
		return o, fmt.Errorf("the relative tolerance must be at least %g and below 1, not %g", leastRelTol, o.RelTol)
	}
	if !(o.AbsTol >= leastAbsTol && o.AbsTol < 1) {
		return o, fmt.Errorf("the absolute tolerance is a share of each state's size, and must be at least %g and below 1, not %g", leastAbsTol, o.AbsTol)
	}
	return o, nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// greater is several times quicker than max, which must mind NaN and the sign of zero.
func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}
