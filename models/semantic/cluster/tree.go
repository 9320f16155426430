// Package cluster groups things by a matrix of their similarities, and scores such
// a matrix against known groups.
package cluster

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// tie is how close two similarities must be to count as equal.
const tie = 1e-12

// Join makes one cluster of two. Nodes below the number of leaves are leaves, and
// join k is the node after those.
type Join struct {
	Left, Right int
	Similarity  float64 // the mean over all pairs across the two
}

// Tree is a sequence of joins, from the most alike to the root.
type Tree []Join

// linkage is the state of the clustering. A cluster is known by its first member.
type linkage struct {
	rows  [][]float64 // rows[i][j-i-1] is the similarity of clusters i < j, or -Inf if one is gone
	bound []float64   // at least the largest value of each row
}

// AverageLinkage keeps joining the two clusters of highest mean similarity. Ties
// go to the pair with the earliest members.
func AverageLinkage(ctx context.Context, similarity mat.Symmetric) (Tree, error) {
	n := similarity.SymmetricDim()
	l := linkage{make([][]float64, n), make([]float64, n)}
	nodes, sizes := make([]int, n), make([]float64, n)
	for i := range n {
		nodes[i], sizes[i], l.bound[i] = i, 1, math.Inf(-1)
		l.rows[i] = make([]float64, n-i-1)
		for j := i + 1; j < n; j++ {
			*l.at(i, j) = similarity.At(i, j)
			l.bound[i] = max(l.bound[i], *l.at(i, j))
		}
	}
	var tree Tree
	for len(tree) < n-1 && ctx.Err() == nil {
		i, j := l.closest()
		tree = append(tree, Join{nodes[i], nodes[j], *l.at(i, j)})
		for k := range n {
			if k != i && k != j && sizes[k] > 0 {
				mean := (float64(sizes[i]**l.at(i, k)) + float64(sizes[j]**l.at(j, k))) / (sizes[i] + sizes[j])
				*l.at(i, k), *l.at(j, k) = mean, math.Inf(-1)
				l.bound[min(i, k)] = max(l.bound[min(i, k)], mean)
			}
		}
		*l.at(i, j), l.bound[j] = math.Inf(-1), math.Inf(-1)
		nodes[i], sizes[i], sizes[j] = n+len(tree)-1, sizes[i]+sizes[j], 0
	}
	return tree, ctx.Err()
}

func (l *linkage) at(i, j int) *float64 { return &l.rows[min(i, j)][max(i, j)-min(i, j)-1] }

// closest returns the pair to join. It tightens a row's bound only when that row
// could hold the answer, which keeps the whole clustering near n² steps.
func (l *linkage) closest() (i, j int) {
	best := math.Inf(1)
	for {
		top := slices.Max(l.bound)
		if top == best {
			break
		}
		i = slices.Index(l.bound, top)
		best = slices.Max(l.rows[i])
		l.bound[i] = best
	}
	for i, row := range l.rows {
		if l.bound[i] < best-tie {
			continue
		}
		if j := slices.IndexFunc(row, func(value float64) bool { return value >= best-tie }); j >= 0 {
			return i, i + 1 + j
		}
		l.bound[i] = slices.Max(row)
	}
	panic("cluster: a similarity is not a number")
}

// Cut returns each leaf's cluster when there are count of them. Clusters are
// numbered from 0 in the order of their first leaves.
func (t Tree) Cut(count int) []int {
	leaves := len(t) + 1
	roots := make([]int, leaves+len(t))
	for node := range roots {
		roots[node] = node
	}
	for k := leaves - min(max(count, 1), leaves) - 1; k >= 0; k-- {
		roots[t[k].Left], roots[t[k].Right] = roots[leaves+k], roots[leaves+k]
	}
	numbers, clusters := map[int]int{}, make([]int, leaves)
	for leaf := range clusters {
		if _, seen := numbers[roots[leaf]]; !seen {
			numbers[roots[leaf]] = len(numbers)
		}
		clusters[leaf] = numbers[roots[leaf]]
	}
	return clusters
}

// Order returns the leaves from left to right.
func (t Tree) Order() []int {
	var order []int
	for pending := []int{2 * len(t)}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if node <= len(t) {
			order = append(order, node)
		} else {
			pending = append(pending, t[node-len(t)-1].Right, t[node-len(t)-1].Left)
		}
	}
	return order
}

// Height returns one minus the similarity at which a node was made, and 0 for a leaf.
func (t Tree) Height(node int) float64 {
	if node <= len(t) {
		return 0
	}
	return max(1-t[node-len(t)-1].Similarity, 0)
}

// Newick returns the tree in Newick format, with differences of height as branch lengths.
func (t Tree) Newick(names []string) string {
	var out strings.Builder
	var write func(node int)
	write = func(node int) {
		if node <= len(t) {
			out.WriteString(quote(names[node]))
			return
		}
		join := t[node-len(t)-1]
		for side, child := range []int{join.Left, join.Right} {
			out.WriteByte("(,"[side])
			write(child)
			out.WriteString(":" + strconv.FormatFloat(max(t.Height(node)-t.Height(child), 0), 'f', 6, 64))
		}
		out.WriteByte(')')
	}
	write(2 * len(t))
	return out.String() + ";"
}

// quote protects a name. Unquoted, even an underscore would be read as a space.
func quote(name string) string {
	if name != "" && !strings.ContainsAny(name, "()[]':;,_ \t\r\n") {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", "''") + "'"
}
