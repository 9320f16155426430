package netflow

import (
	"cmp"
	"errors"
	"math"
)

const (
	// maxFlow bounds all flows together, in units.
	maxFlow = 1 << 61
	// unlimited is the width of an arc with no capacity. Taking flows from it
	// leaves more than maxFlow, so it needs no special case.
	unlimited = 1<<62 + 1<<60
	// exactDigits is below the size at which a scaled decimal could round wrongly.
	exactDigits = 1 << 50
)

// amounts holds supplies and bounds in whole units, with flows counted from each
// arc's lower bound.
type amounts struct {
	perUnit    float64 // units in a flow of 1
	supply     []int64
	low, width []int64
	// slack is the imbalance that rounding may have caused.
	slack int64
	// relaxed lists the arcs whose capacity is too large to count, and was dropped.
	relaxed []int
	// crossed is set if a lower bound is above its capacity.
	crossed bool
}

var errTooWide = errors.New("the supplies and bounds need more than 18 digits together, from the largest sum to the last decimal")

func newAmounts(p *Problem) (*amounts, error) {
	needed := 0.0
	for _, supply := range p.Supply {
		needed += math.Abs(supply)
	}
	for _, arc := range p.Arcs {
		needed += 2 * math.Abs(arc.Low)
	}
	a := &amounts{supply: make([]int64, len(p.Supply)), low: make([]int64, len(p.Arcs)), width: make([]int64, len(p.Arcs))}
	var exact bool
	if a.perUnit, exact = flowScale(p, needed); needed*a.perUnit > maxFlow/4 {
		return nil, errTooWide
	}
	if !exact {
		a.slack = int64(len(p.Supply) + len(p.Arcs))
	}
	for node, supply := range p.Supply {
		a.supply[node] = round(supply * a.perUnit)
	}
	widest := widestCounted(p, a.perUnit)
	for i, arc := range p.Arcs {
		a.low[i], a.width[i] = round(arc.Low*a.perUnit), unlimited
		a.supply[arc.From] -= a.low[i]
		a.supply[arc.To] += a.low[i]
		switch {
		case arc.Cap < arc.Low:
			a.crossed, a.width[i] = true, 0
		case (arc.Cap-arc.Low)*a.perUnit <= widest:
			a.width[i] = round(arc.Cap*a.perUnit) - a.low[i]
		case !math.IsInf(arc.Cap, 1):
			a.relaxed = append(a.relaxed, i)
		}
	}
	return a, nil
}

// flowScale returns the least power of ten that makes all amounts whole. For
// amounts such as 1/3 it keeps 15 digits of their sum.
func flowScale(p *Problem, needed float64) (scale float64, exact bool) {
	scale, narrowest := 1.0, math.Inf(1)
	exact = true
	admit := func(amount float64) {
		for exact && amount != math.Trunc(amount) && math.RoundToEven(amount*scale)/scale != amount {
			scale *= 10
			exact = math.Abs(amount)*scale < exactDigits && scale <= 1e22
		}
	}
	for _, supply := range p.Supply {
		admit(supply)
	}
	for _, arc := range p.Arcs {
		admit(arc.Low)
		admit(arc.Cap)
		if arc.Cap > 0 && arc.Cap < narrowest {
			narrowest = arc.Cap
		}
	}
	if scale == 1 || exact && needed*scale < exactDigits {
		return scale, exact
	}
	return powerOfTen(exactDigits / cmp.Or(needed, narrowest)), false
}

// widestCounted returns the widest bounds that can be kept without overflow.
func widestCounted(p *Problem, perUnit float64) float64 {
	const room = maxFlow / 4
	total := 0.0
	for _, arc := range p.Arcs {
		if width := (arc.Cap - arc.Low) * perUnit; width > 0 && width <= room {
			total += width
		}
	}
	if total <= room {
		return room
	}
	return room / float64(len(p.Arcs))
}

func round(x float64) int64 { return int64(math.RoundToEven(x)) }

// powerOfTen returns the largest one that is at most limit, within 1e-300 and 1e300.
func powerOfTen(limit float64) float64 {
	limit = min(max(limit, 1e-300), 1e300)
	_, binary := math.Frexp(limit)
	exponent := binary * 30103 / 100000
	for math.Pow10(exponent) > limit && exponent > -300 {
		exponent--
	}
	return math.Pow10(exponent)
}
