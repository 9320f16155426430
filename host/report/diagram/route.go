package diagram

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// curve is a quadratic Bézier curve.
type curve [3]vg.Point

func (c curve) at(t vg.Length) vg.Point {
	return c[0].Scale((1 - t) * (1 - t)).Add(c[1].Scale(2 * t * (1 - t))).Add(c[2].Scale(t * t))
}

// part is the curve between two values of t.
func (c curve) part(from, to vg.Length) curve {
	control := c[0].Scale((1 - from) * (1 - to)).Add(c[1].Scale(from*(1-to) + to*(1-from))).Add(c[2].Scale(from * to))
	return curve{c.at(from), control, c.at(to)}
}

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }

func (n *node) covers(point vg.Point, gap vg.Length) bool {
	offset := point.Sub(n.at)
	return max(offset.X, -offset.X) < n.reach.X+gap && max(offset.Y, -offset.Y) < n.reach.Y+gap
}

// route bends an arc as little as keeps it clear of other nodes, and of the arcs that join the same two.
func (n *network) route(a arc, taken map[arc][]vg.Length) curve {
	from, to := &n.nodes[a.from], &n.nodes[a.to]
	if from == to {
		edge := from.at.Add(vg.Point{X: from.reach.X})
		return curve{edge.Add(vg.Point{X: -3, Y: from.reach.Y}), edge.Add(vg.Point{X: 20, Y: from.reach.Y + 14}), edge.Add(vg.Point{X: 1.5})}
	}
	along := to.at.Sub(from.at)
	across := vg.Point{X: -along.Y, Y: along.X}.Scale(1 / length(along))
	twoWay := slices.ContainsFunc(n.edges, func(e edge) bool { return e.arc == arc{a.to, a.from} })
	var best curve
	fewest, chosen := math.MaxInt, vg.Length(0)
	for _, bend := range []vg.Length{0, 14, -14, 30, -30, 50, -50, 76, -76, 110, -110, 160, -160} {
		if slices.Contains(taken[a], bend) || slices.Contains(taken[arc{a.to, a.from}], -bend) || twoWay && bend == 0 {
			continue
		}
		c := curve{from.at, from.at.Add(along.Scale(0.5)).Add(across.Scale(bend)), to.at}
		if hits := n.hits(c, a); hits < fewest {
			best, fewest, chosen = c, hits, bend
		}
		if fewest == 0 {
			break
		}
	}
	if fewest == math.MaxInt {
		best = curve{from.at, from.at.Add(along.Scale(0.5)), to.at}
	}
	taken[a] = append(taken[a], chosen)
	start, end, step := vg.Length(0), vg.Length(1), 0.5/length(along)
	for start < 0.5 && from.covers(best.at(start), 0) {
		start += step
	}
	for end > 0.5 && to.covers(best.at(end), 2) {
		end -= step
	}
	return best.part(start, end)
}

// hits counts the nodes that a curve passes behind.
func (n *network) hits(c curve, a arc) (count int) {
	low := vg.Point{X: min(c[0].X, c[1].X, c[2].X), Y: min(c[0].Y, c[1].Y, c[2].Y)}
	high := vg.Point{X: max(c[0].X, c[1].X, c[2].X), Y: max(c[0].Y, c[1].Y, c[2].Y)}
	points := make([]vg.Point, int(length(c[2].Sub(c[0]))/8))
	for i := range points {
		points[i] = c.at(vg.Length(i) / vg.Length(len(points)))
	}
	for i := range n.nodes {
		other := &n.nodes[i]
		nearest := vg.Point{X: min(max(other.at.X, low.X), high.X), Y: min(max(other.at.Y, low.Y), high.Y)}
		if i != a.from && i != a.to && other.covers(nearest, 2) && slices.ContainsFunc(points, func(p vg.Point) bool { return other.covers(p, 2) }) {
			count++
		}
	}
	return count
}
