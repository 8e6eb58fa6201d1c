package stack

import (
	"math"
	"math/rand/v2"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

// A booster fits gradient-boosted trees to the cross-entropy, by Newton steps
// on histograms. Its growth is all that tells the three models of a stack apart.
type booster struct {
	grow   growth
	depth  int
	rounds int
	rate   float64
}

// Each tree sees a random part of the rows and of the columns.
const boostRowShare, boostColumnShare = 0.8, 0.25

func (b booster) fit(set dataset.Set, rng *rand.Rand) *classify.Boost {
	weights := set.WithTotalWeight(float64(len(set.X))).Weight
	odds := map[bool]float64{}
	for row, weight := range weights {
		odds[set.Y[row]] += weight
	}
	model := &classify.Boost{Bias: math.Log(odds[true] / odds[false])}
	logits := make([]float64, len(set.X))
	n := &treeBuilder{columns: binColumns(set), gradients: make([]gradient, len(set.X))}
	for range b.rounds {
		var rows []int
		for row, logit := range logits {
			if rng.Float64() < boostRowShare {
				p := classify.Sigmoid(model.Bias + logit)
				n.gradients[row] = gradient{weights[row] * (p - learn.Target(set.Y[row])), weights[row] * p * (1 - p)}
				rows = append(rows, row)
			}
		}
		n.offered = dataset.SomeColumns(len(set.Columns), boostColumnShare, rng)
		root := n.root(rows)
		b.grow(n, root, b.depth)
		tree := n.flatten(nil, root, b.rate)
		for row, values := range set.X {
			logits[row] += tree.Value(values)
		}
		model.Trees = append(model.Trees, tree)
	}
	return model
}

// A growth turns a root into a tree about as large as one of that depth.
type growth func(n *treeBuilder, root *node, depth int)

// byDepth gives every leaf its own best split, as XGBoost does.
func byDepth(n *treeBuilder, leaf *node, depth int) {
	if depth == 0 {
		return
	}
	if best := n.bestSplit(leaf); best.gain > 0 {
		n.divide(leaf, best)
		byDepth(n, leaf.left, depth-1)
		byDepth(n, leaf.right, depth-1)
	}
}

// byLeaf always splits the leaf that gains most, however deep, as LightGBM does.
func byLeaf(n *treeBuilder, root *node, depth int) {
	leaves, splits := []*node{root}, []split{n.bestSplit(root)}
	for len(leaves) < 1<<(depth-1) {
		best := 0
		for i, s := range splits {
			if s.gain > splits[best].gain {
				best = i
			}
		}
		if splits[best].gain <= 0 {
			return
		}
		leaf := leaves[best]
		n.divide(leaf, splits[best])
		leaves[best], splits[best] = leaf.left, n.bestSplit(leaf.left)
		leaves, splits = append(leaves, leaf.right), append(splits, n.bestSplit(leaf.right))
	}
}

// symmetric asks one question of a whole level, as CatBoost does.
func symmetric(n *treeBuilder, root *node, depth int) {
	level := []*node{root}
	for range depth {
		best := n.bestSplit(level...)
		if best.gain <= 0 {
			return
		}
		var next []*node
		for _, leaf := range level {
			if len(leaf.rows) > 0 {
				n.divide(leaf, best)
				next = append(next, leaf.left, leaf.right)
			}
		}
		level = next
	}
}
