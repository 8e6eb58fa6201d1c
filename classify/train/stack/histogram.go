package stack

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
)

const (
	maxBins = 256
	// leafPenalty draws the leaves of few or settled rows towards zero.
	leafPenalty = 1.0
	// minGain keeps rounding errors from passing for splits.
	minGain = 1e-6
)

// A binnedColumn has each row's value as the number of a bin. Bin i holds the
// values up to cuts[i], and the last bin the rest.
type binnedColumn struct {
	cuts []float32
	bins []uint8
}

// binColumns shares each column's distinct values out among the bins.
func binColumns(set dataset.Set) []binnedColumn {
	columns := make([]binnedColumn, len(set.Columns))
	values := make([]float32, len(set.X))
	for i := range columns {
		c := &columns[i]
		for row := range values {
			values[row] = float32(set.X[row][i])
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(values)))
		n := min(len(distinct), maxBins)
		for bin := 1; bin < n; bin++ {
			first := bin * len(distinct) / n
			c.cuts = append(c.cuts, distinct[first-1]/2+distinct[first]/2)
		}
		c.bins = make([]uint8, len(values))
		for row, value := range values {
			bin, _ := slices.BinarySearch(c.cuts, value)
			c.bins[row] = uint8(bin)
		}
	}
	return columns
}

// A gradient is the first and second derivative of the loss, of a row or summed over several.
type gradient struct{ first, second float64 }

func (s gradient) plus(t gradient) gradient  { return gradient{s.first + t.first, s.second + t.second} }
func (s gradient) minus(t gradient) gradient { return gradient{s.first - t.first, s.second - t.second} }

// step is the best value of a leaf, and score twice the loss that it saves.
func (s gradient) step() float64  { return -s.first / (s.second + leafPenalty) }
func (s gradient) score() float64 { return -s.first * s.step() }

// A treeBuilder has what the growing of one boosted tree needs.
type treeBuilder struct {
	columns   []binnedColumn
	gradients []gradient // of each row
	offered   []int      // the columns that this tree may ask about
}

// A node is part of a tree that is still growing.
type node struct {
	rows  []int
	total gradient
	// histogram sums the gradients by bin, for one offered column after another.
	histogram []gradient

	split       split
	left, right *node
}

// A split sends the bins up to its own to the left.
type split struct {
	column, bin int
	gain        float64
}

func (n *treeBuilder) root(rows []int) *node {
	b := &node{rows: rows}
	for _, row := range rows {
		b.total = b.total.plus(n.gradients[row])
	}
	size := 0
	for _, column := range n.offered {
		size += len(n.columns[column].cuts) + 1
	}
	b.histogram = make([]gradient, size)
	sums := b.histogram
	for _, column := range n.offered {
		c := n.columns[column]
		for _, row := range rows {
			sum := &sums[c.bins[row]]
			*sum = sum.plus(n.gradients[row])
		}
		sums = sums[len(c.cuts)+1:]
	}
	return b
}

// bestSplit returns the split that gains most over all the leaves together.
// Its gain is zero if there is none.
func (n *treeBuilder) bestSplit(leaves ...*node) split {
	var best split
	start := 0
	for _, column := range n.offered {
		var gains [maxBins]float64
		cuts := len(n.columns[column].cuts)
		for _, leaf := range leaves {
			leaf.addGains(gains[:cuts], leaf.histogram[start:])
		}
		for bin, gain := range gains[:cuts] {
			if gain > max(best.gain, minGain) {
				best = split{column, bin, gain}
			}
		}
		start += cuts + 1
	}
	return best
}

func (b *node) addGains(gains []float64, sums []gradient) {
	var left gradient
	whole, gain := b.total.score(), 0.0
	for bin := range gains {
		if sums[bin] != (gradient{}) {
			left = left.plus(sums[bin])
			gain = left.score() + b.total.minus(left).score() - whole
		}
		gains[bin] += gain
	}
}

// divide gives a leaf its children. Only the smaller is summed up: the larger
// takes over what is left of the parent's histogram.
func (n *treeBuilder) divide(b *node, s split) {
	bins := n.columns[s.column].bins
	left := dataset.Partition(b.rows, func(row int) bool { return int(bins[row]) <= s.bin })
	small, large := &b.left, &b.right
	smallRows, largeRows := b.rows[:left], b.rows[left:]
	if len(smallRows) > len(largeRows) {
		small, large, smallRows, largeRows = large, small, largeRows, smallRows
	}
	*small = n.root(smallRows)
	for i, sum := range (*small).histogram {
		b.histogram[i] = b.histogram[i].minus(sum)
	}
	*large = &node{rows: largeRows, total: b.total.minus((*small).total), histogram: b.histogram}
	b.split, b.histogram = s, nil
}

// flatten appends the tree below b.
func (n *treeBuilder) flatten(tree classify.Tree, b *node, rate float64) classify.Tree {
	if b.left == nil {
		return append(tree, classify.Node{Column: classify.Leaf, Value: float32(rate * b.total.step())})
	}
	place := len(tree)
	tree = append(tree, classify.Node{Column: int32(b.split.column), Value: n.columns[b.split.column].cuts[b.split.bin]})
	tree = n.flatten(tree, b.left, rate)
	tree[place].Right = int32(len(tree))
	return n.flatten(tree, b.right, rate)
}
