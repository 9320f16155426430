package forest

// ExtraTree is an extremely randomised tree (Geurts et al. 2006): of some columns, each cut at a
// random value, a node takes the one that leaves the least squared error. It is plain data.
type ExtraTree struct {
	Nodes []ExtraNode
	// Outputs and Means list, node by node, the mean departures of its rows from the usual [Targets].
	Outputs []int32
	Means   []float32
}

// ExtraNode sends a value that is at most Cut to node Left, and any other to the node after that.
type ExtraNode struct {
	Column, Left int32 // Left is 0 in a leaf
	Cut          float32
	Rows         int32
	From, To     int32 // its part of Outputs and Means
}

// shrinkage is the rows at which a split counts half, in a tree that is wholly shrunk.
const shrinkage = 10

// Walk is a row on its way down a tree.
type Walk struct {
	Row int32 // in the columns
	// Sums is where its outputs start.
	Sums int32

	node int32
	lost float32 // the share of the last step that was shrunk away
}

// AddTo adds the tree's departures for some rows to sums, and overwrites the walks. shrunk, from 0 to 1,
// says how far the steps out of small nodes are shortened: hierarchical shrinkage (Agarwal et al. 2022).
// All rows take one step at a time, so that none waits for its own memory.
func (t *ExtraTree) AddTo(sums []float64, walks []Walk, shrunk float32, columns [][]float32) {
	for len(walks) > 0 {
		going := 0
		for _, w := range walks {
			node := &t.Nodes[w.node]
			lost := float32(1)
			if node.Left != 0 {
				lost = shrunk * shrinkage / float32(node.Rows+shrinkage)
				next := node.Left + int32(oneIf(columns[node.Column][w.Row] > node.Cut))
				walks[going] = Walk{w.Row, w.Sums, next, lost}
				going++
			}
			for i := node.From; i < node.To && lost != w.lost; i++ {
				sums[w.Sums+t.Outputs[i]] += float64((lost - w.lost) * t.Means[i])
			}
		}
		walks = walks[:going]
	}
}
