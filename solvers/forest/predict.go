package forest

import (
	"math"
	"slices"
)

// Predict returns Outputs numbers for each row: the classes' shares, or the value.
// Each row must have Columns values.
func (f *Forest) Predict(rows [][]float64) [][]float64 {
	return f.PredictCapped(rows, []int{math.MaxInt32})[0]
}

// PredictCapped is [Forest.Predict] for each of several ascending caps on a tree's splits.
func (f *Forest) PredictCapped(rows [][]float64, caps []int) [][][]float64 {
	// sums[c] gathers only what cap c changes, since most walks end under an early cap.
	sums := make([][][]float64, len(caps))
	for c := range sums {
		sums[c] = f.newOutputs(len(rows))
	}
	for t := range f.Trees {
		tree := &f.Trees[t]
		for i, row := range rows {
			node := tree.descend(0, row, caps[0])
			for k, value := range f.values(tree, node) {
				sums[0][i][k] += value
			}
			for c := 1; c < len(caps) && tree.Nodes[node].Left != 0; c++ {
				before := f.values(tree, node)
				node = tree.descend(node, row, caps[c])
				for k, value := range f.values(tree, node) {
					sums[c][i][k] += value - before[k]
				}
			}
		}
	}
	for i := range rows {
		for k := range f.Outputs {
			sum := 0.0
			for c := range caps {
				sum += sums[c][i][k]
				sums[c][i][k] = sum / float64(len(f.Trees))
			}
		}
	}
	return sums
}

// OutOfBag predicts each training row from the trees that did not draw it. The rows must
// be those of the forest's table. A row that every tree drew gets the roots' mean.
func (f *Forest) OutOfBag(rows [][]float64) [][]float64 {
	sums, votes := f.newOutputs(len(rows)), make([]int, len(rows))
	roots := make([]float64, f.Outputs)
	copies := make([]uint64, len(rows))
	for t := range f.Trees {
		tree, random := &f.Trees[t], newStream(f.Seed, t)
		random.bootstrap(copies, f.Draws)
		for k, value := range f.values(tree, 0) {
			roots[k] += value
		}
		for i, row := range rows {
			if copies[i] == 0 {
				votes[i]++
				for k, value := range f.values(tree, tree.descend(0, row, math.MaxInt32)) {
					sums[i][k] += value
				}
			}
		}
	}
	for i, sum := range sums {
		if votes[i] == 0 {
			votes[i] = len(f.Trees)
			copy(sum, roots)
		}
		for k := range sum {
			sum[k] /= float64(votes[i])
		}
	}
	return sums
}

// Importance returns each column's share of the gain of all splits.
func (f *Forest) Importance() []float64 {
	shares, total := make([]float64, f.Columns), 0.0
	for _, tree := range f.Trees {
		for _, node := range tree.Nodes {
			if node.Left != 0 {
				shares[node.Column] += float64(node.Gain)
				total += float64(node.Gain)
			}
		}
	}
	for j := range shares {
		shares[j] /= max(total, math.SmallestNonzeroFloat64)
	}
	return shares
}

func (f *Forest) newOutputs(rows int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*f.Outputs), f.Outputs))
}

func (f *Forest) values(tree *Tree, node int) []float64 {
	return tree.Values[node*f.Outputs:][:f.Outputs]
}

// descend follows a row down from a node, through the tree's first splits only.
// Split number s, from 0, made nodes 2s+1 and 2s+2.
func (t *Tree) descend(at int, row []float64, splits int) int {
	for {
		node := &t.Nodes[at]
		if node.Left == 0 || int(node.Left/2) >= splits {
			return at
		}
		right := row[node.Column] > node.Threshold
		if node.Subset > 0 {
			right = !slices.Contains(t.Subsets[node.Subset-1], row[node.Column])
		}
		at = int(node.Left) + oneIf(right)
	}
}
