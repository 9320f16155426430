package ode

import "math"

// spectrum counts the eigenvalues of a Jacobian J that grow, without finding any. As s goes up a
// path to i∞, each one on the path's right costs det(sM − J) half a turn (the argument principle).
// The determinant is followed as the pivots of a sparse LU, whose turns do not depend on units.
type spectrum struct {
	*pattern
	slopes       []float64 // the caller's to fill, by entry of the pattern
	differential []bool    // the diagonal of M
	// rings says that some pivot turned sharply, as near an oscillation that is weakly damped.
	rings bool

	rows          []spectrumRow // those that are in a cycle, or bear on one, in the pattern's order
	dense         []complex128  // the row being eliminated
	pivots, trial []complex128  // by row, at the point reached and at the next
	trialsLeft    int
}

type spectrumRow struct {
	index   int
	lower   []*spectrumRow
	columns []int32
	upper   []complex128 // over the pivot
}

func newSpectrum(p *pattern, moving []State) *spectrum {
	n := p.size()
	s := &spectrum{pattern: p, slopes: make([]float64, len(p.columns)), differential: make([]bool, n), dense: make([]complex128, n)}
	for i, state := range moving {
		s.differential[i] = !state.Algebraic
	}
	s.rows = make([]spectrumRow, 0, n)
	lower := make([][]*spectrumRow, n)
	for _, i := range p.order {
		if !p.isInLoop(i) {
			continue
		}
		s.rows = append(s.rows, spectrumRow{i, lower[i], p.upper[i], make([]complex128, len(p.upper[i]))})
		for _, below := range p.below[i] {
			lower[below] = append(lower[below], &s.rows[len(s.rows)-1])
		}
	}
	s.pivots, s.trial = make([]complex128, len(s.rows)), make([]complex128, len(s.rows))
	return s
}

// growsFasterThan tells if some eigenvalue has a real part above growth, and a size above about speed.
// If the pivots cannot be followed, it says no.
func (s *spectrum) growsFasterThan(growth, speed float64) bool {
	const stride, mostTrials = 4, 200
	for i, e := range s.diagonal {
		if s.slopes[e] > speed && s.differential[i] && !s.isInLoop(i) {
			return true
		}
	}
	s.trialsLeft, s.rings = mostTrials, false
	s.factor(complex(speed, 0))
	copy(s.pivots, s.trial)
	bend, at := complex(speed*math.Sqrt2/2, speed*math.Sqrt2/2), complex(growth, speed)
	halfTurns := s.negativePivots()
	halfTurns += 2 * s.crossings(complex(speed, 0), bend)
	halfTurns += 2 * s.crossings(bend, at)
	for !s.isBeyondAll(at) && s.trialsLeft > 0 {
		next := complex(growth, stride*imag(at))
		halfTurns += 2 * s.crossings(at, next)
		at = next
	}
	return halfTurns > 0 && s.trialsLeft > 0
}

// negativePivots leaves out the algebraic ones, which keep their sign to the end of the path.
func (s *spectrum) negativePivots() (count int) {
	for k, pivot := range s.pivots {
		if s.differential[s.rows[k].index] && real(pivot) < 0 {
			count++
		}
	}
	return count
}

// crossings counts how often pivots pass the negative axis clockwise, on a straight way that it halves while any turns sharply.
func (s *spectrum) crossings(from, to complex128) (count int) {
	const sharpSlope = 4 // the tangent of 76°
	s.factor(to)
	for k, before := range s.pivots {
		after := s.trial[k]
		change := product(after, complex(real(before), -imag(before)))
		if math.Abs(imag(change)) >= sharpSlope*real(change) && s.trialsLeft > 0 {
			s.rings = true
			middle := complex(real(from+to)/2, imag(from+to)/2)
			return s.crossings(from, middle) + s.crossings(middle, to)
		}
		switch {
		case imag(before) < 0 && imag(after) >= 0 && imag(change) < 0:
			count++
		case imag(before) >= 0 && imag(after) < 0 && imag(change) > 0:
			count--
		}
	}
	s.pivots, s.trial = s.trial, s.pivots
	return count
}

// isBeyondAll tells if the point outweighs all else in the pivots, which then turn no more.
func (s *spectrum) isBeyondAll(at complex128) bool {
	for k, pivot := range s.pivots {
		if s.differential[s.rows[k].index] && max(math.Abs(real(pivot-at)), math.Abs(imag(pivot-at))) > imag(at)/2 {
			return false
		}
	}
	return true
}

// factor works out the trial pivots at a point.
func (s *spectrum) factor(at complex128) {
	s.trialsLeft--
	dense := s.dense
	for k := range s.rows {
		row := &s.rows[k]
		i := row.index
		for _, earlier := range row.lower {
			dense[earlier.index] = 0
		}
		for _, j := range row.columns {
			dense[j] = 0
		}
		for e := s.starts[i]; e < s.starts[i+1]; e++ {
			dense[s.columns[e]] = complex(-s.slopes[e], 0)
		}
		if s.differential[i] {
			dense[i] += at
		}
		for _, earlier := range row.lower {
			multiple, upper := dense[earlier.index], earlier.upper[:len(earlier.columns)]
			for e, j := range earlier.columns {
				dense[j] -= product(multiple, upper[e])
			}
		}
		s.trial[k] = dense[i]
		perPivot := inverse(dense[i])
		for e, j := range row.columns {
			row.upper[e] = product(dense[j], perPivot)
		}
	}
}

// product converts each term, so that no processor fuses them.
func product(a, b complex128) complex128 {
	return complex(float64(real(a)*real(b))-float64(imag(a)*imag(b)), float64(real(a)*imag(b))+float64(imag(a)*real(b)))
}

func inverse(a complex128) complex128 {
	perSize := 1 / (float64(real(a)*real(a)) + float64(imag(a)*imag(a)))
	return complex(real(a)*perSize, -imag(a)*perSize)
}
