package gp

// exact solves a problem under one draw after another, in the same memory. Its square matrices hold upper triangles.
type exact struct {
	Problem
	points *points
	// factor is the covariance, and then its Cholesky factor U. lower is U⁻ᵀ.
	factor, nearnesses, lower Matrix
	// inverse is the inverse of the covariance, and alpha is its product with the targets.
	inverse, alpha, whitened Matrix
}

func newExact(p Problem) *exact {
	square := func() Matrix { return NewMatrix(p.X.Rows, p.X.Rows) }
	return &exact{p, newPoints(p.X), square(), square(), square(), square(), p.Targets.clone(), p.Targets.clone()}
}

// eachPairInGroups visits the upper triangle of each group that has several rows.
func (p Problem) eachPairInGroups(visit func(i, k int)) {
	for _, group := range p.Groups {
		for a := 0; a < len(group) && len(group) > 1; a++ {
			for _, k := range group[a:] {
				visit(group[a], k)
			}
		}
	}
}

// covariance returns that of the targets, with their noise.
func (e *exact) covariance(d draw) Matrix {
	e.points.use(d.Setting)
	e.points.compare(e.points, d.Setting, e.factor, e.nearnesses)
	for i := range e.factor.Rows {
		e.factor.Row(i)[i] += d.noise
	}
	e.eachPairInGroups(func(i, k int) { e.factor.Row(i)[k] += d.groupEffect })
	return e.factor
}

func (e *exact) solve(d draw) {
	e.covariance(d).cholesky(leastNoise)
	e.factor.invertFactor(e.lower)
	e.inverse.setLowerGram(e.lower)
	all, outputs := upTo(e.X.Rows), upTo(e.Targets.Columns)
	for rows := range all.parts(2 * tileRows) {
		e.whitened.update(rows, outputs, upTo(rows.to), 0, e.lower.plain(), e.Targets, 1)
	}
	for rows := range all.parts(2 * tileRows) {
		e.alpha.update(rows, outputs, span{rows.from, all.to}, 0, e.lower.turned(), e.whitened, 1)
	}
}

// term returns the solution, and adds its predictions to those of rows that are left out.
func (e *exact) term(d draw, leftOut *average) Term {
	leftOut.add(e.alpha, func(i, k int) float64 { return e.inverse.Row(i)[k] })
	return Term{d.clone(), e.alpha.clone()}
}
