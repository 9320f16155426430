package random

import "math/bits"

// SumTree holds the weights of a choice, so that choosing and changing a weight both take logarithmic
// time. The total is at 1, the halves of node n are at 2n and 2n+1, and the leaves are the weights.
type SumTree []float64

// NewSumTree has so many weights of 0.
func NewSumTree(items int) SumTree { return make(SumTree, 2<<bits.Len(uint(items))) }

// Total is the sum of the weights.
func (t SumTree) Total() float64 { return t[1] }

// Weight is that of one item.
func (t SumTree) Weight(item int) float64 { return t[len(t)/2+item] }

// Set adds up the item's branch afresh, so that no rounding error is kept.
func (t SumTree) Set(item int, weight float64) {
	for node := len(t)/2 + item; node > 1; node /= 2 {
		t[node] = weight
		weight += t[node^1]
	}
	t[1] = weight
}

// Choose takes a number from 0 to the total. It never gives an item whose weight is 0, whatever the rounding.
func (t SumTree) Choose(pick float64) (item int) {
	node, leaves := 1, len(t)/2
	for node < leaves {
		node *= 2
		if left := t[node]; pick >= left && t[node+1] > 0 {
			pick -= left
			node++
		}
	}
	return node - leaves
}
