package svm

// product keeps sums = Σ seen[i] rows[i] while the coefficients change a few at a time.
type product struct {
	rows       [][]float64
	seen, sums []float64
}

func newProduct(rows [][]float64) product {
	return product{rows, make([]float64, len(rows)), make([]float64, len(rows[0]))}
}

// update brings the sums up to date, four rows to a pass.
func (p *product) update(coefficients []float64) {
	var rows [4][]float64
	var changes [4]float64
	held := 0
	for i, coefficient := range coefficients {
		if coefficient == p.seen[i] {
			continue
		}
		rows[held], changes[held], p.seen[i] = p.rows[i], coefficient-p.seen[i], coefficient
		if held++; held == 4 {
			addFour(p.sums, &changes, &rows)
			held = 0
		}
	}
	for k := range held {
		addScaled(p.sums, changes[k], rows[k])
	}
}

func (p *product) reset() {
	clear(p.seen)
	clear(p.sums)
}

func addScaled(sums []float64, scale float64, row []float64) {
	row = row[:len(sums)]
	for i := range sums {
		sums[i] += float64(scale * row[i])
	}
}

// inVectors returns how many of a loop's first places are worth doing in vector code.
func inVectors(length int) int {
	const fewest = 24
	if !hasVectors || length < fewest {
		return 0
	}
	return length &^ 3
}

func addFour(sums []float64, scales *[4]float64, rows *[4][]float64) {
	a, b, c, d := rows[0][:len(sums)], rows[1][:len(sums)], rows[2][:len(sums)], rows[3][:len(sums)]
	p, q, r, s := scales[0], scales[1], scales[2], scales[3]
	done := inVectors(len(sums))
	if done > 0 {
		addFourVectors(&sums[0], scales, rows, done)
	}
	for i := done; i < len(sums); i++ {
		sums[i] += (float64(p*a[i]) + float64(q*b[i])) + (float64(r*c[i]) + float64(s*d[i]))
	}
}

func dot(a, b []float64) float64 { return finishDot(0, 0, 0, 0, a, b) }

// dotTwo returns a·b and c·d, where c is no shorter than a. One's sums grow while the other's wait.
func dotTwo(a, b, c, d []float64) (float64, float64) {
	var sums [2][4]float64
	done := inVectors(len(a))
	if done > 0 {
		dotTwoVectors(&sums, &a[0], &b[:done][0], &c[:done][0], &d[:done][0], done)
	}
	first, second := &sums[0], &sums[1]
	return finishDot(first[0], first[1], first[2], first[3], a[done:], b[done:]),
		finishDot(second[0], second[1], second[2], second[3], c[done:], d[done:])
}

// finishDot goes on from four sums, each of every fourth product.
func finishDot(p, q, r, s float64, a, b []float64) float64 {
	b = b[:len(a)]
	i := 0
	for ; i < len(a)-3; i += 4 {
		p += float64(a[i] * b[i])
		q += float64(a[i+1] * b[i+1])
		r += float64(a[i+2] * b[i+2])
		s += float64(a[i+3] * b[i+3])
	}
	for ; i < len(a); i++ {
		p += float64(a[i] * b[i])
	}
	return (p + q) + (r + s)
}

func scale(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}
