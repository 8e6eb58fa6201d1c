package train

import (
	"math"
	"math/rand/v2"

	"pdfverdict/classify"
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

func (b booster) fit(set Set, rng *rand.Rand) *classify.Boost {
	weights := set.weighing(float64(len(set.X))).Weight
	odds := map[bool]float64{}
	for row, weight := range weights {
		odds[set.Y[row]] += weight
	}
	model := &classify.Boost{Bias: math.Log(odds[true] / odds[false])}
	logits := make([]float64, len(set.X))
	n := &nursery{columns: binColumns(set), slopes: make([]slope, len(set.X))}
	for range b.rounds {
		var rows []int
		for row, logit := range logits {
			if rng.Float64() < boostRowShare {
				p := classify.Sigmoid(model.Bias + logit)
				n.slopes[row] = slope{weights[row] * (p - target(set.Y[row])), weights[row] * p * (1 - p)}
				rows = append(rows, row)
			}
		}
		n.offered = someColumns(len(set.Columns), boostColumnShare, rng)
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

// someColumns draws a share of the columns, but enough for them to interact.
func someColumns(width int, share float64, rng *rand.Rand) []int {
	const fewest = 3
	return rng.Perm(width)[:min(max(int(math.Ceil(share*float64(width))), fewest), width)]
}

// A growth turns a root into a tree about as large as one of that depth.
type growth func(n *nursery, root *bud, depth int)

// byDepth gives every leaf its own best split, as XGBoost does.
func byDepth(n *nursery, leaf *bud, depth int) {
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
func byLeaf(n *nursery, root *bud, depth int) {
	leaves, splits := []*bud{root}, []split{n.bestSplit(root)}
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
func symmetric(n *nursery, root *bud, depth int) {
	level := []*bud{root}
	for range depth {
		best := n.bestSplit(level...)
		if best.gain <= 0 {
			return
		}
		var next []*bud
		for _, leaf := range level {
			if len(leaf.rows) > 0 {
				n.divide(leaf, best)
				next = append(next, leaf.left, leaf.right)
			}
		}
		level = next
	}
}
