package forest

import (
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
)

const (
	// shownRows bounds the rows that golearn sorts at a node. A sample finds nearly
	// the same split as the whole, and makes the trees differ more.
	shownRows = 48
	// shownOfClass keeps a rare class in that sample.
	shownOfClass = 12
	maxTreeDepth = 64
)

// A grower builds one tree.
type grower struct {
	*splitter
	rng  *rand.Rand
	tree classify.Tree
	// offer is the number of columns that golearn chooses from at each node.
	offer int
	// leaf is the number of rows up to which a node is not split.
	leaf int
}

func newGrower(set dataset.Set, offer int, rng *rand.Rand) *grower {
	return &grower{splitter: newSplitter(set), rng: rng, offer: offer}
}

// grow appends the subtree that tells the rows apart. It reorders them.
func (g *grower) grow(rows []int, depth int) {
	malicious := dataset.Partition(rows, func(row int) bool { return g.set.Y[row] })
	if malicious > 0 && malicious < len(rows) && len(rows) > g.leaf && depth < maxTreeDepth {
		if column, threshold, ok := g.choose(g.sample(rows[:malicious], rows[malicious:])); ok {
			g.branch(classify.Node{Column: int32(column), Value: threshold}, rows, func(_ bool, side []int) { g.grow(side, depth+1) })
			return
		}
	}
	g.tree = append(g.tree, classify.Node{Column: classify.Leaf, Value: float32(malicious) / float32(len(rows))})
}

// branch appends a node, and has build append its two subtrees.
func (g *grower) branch(node classify.Node, rows []int, build func(left bool, rows []int)) {
	left := dataset.Partition(rows, func(row int) bool { return node.GoesLeft(g.set.X[row]) })
	place := len(g.tree)
	g.tree = append(g.tree, node)
	build(true, rows[:left])
	g.tree[place].Right = int32(len(g.tree))
	build(false, rows[left:])
}

// sample returns about shownRows rows, with the classes in proportion.
func (g *grower) sample(malicious, benign []int) []int {
	total := len(malicious) + len(benign)
	if total <= shownRows {
		return slices.Concat(malicious, benign)
	}
	shown := make([]int, 0, shownRows+shownOfClass)
	for _, class := range [][]int{malicious, benign} {
		for i := range min(len(class), max(shownRows*len(class)/total, shownOfClass)) {
			j := i + g.rng.IntN(len(class)-i)
			class[i], class[j] = class[j], class[i]
			shown = append(shown, class[i])
		}
	}
	return shown
}

// choose offers golearn a random few of the columns that vary, and others if those fail.
func (g *grower) choose(rows []int) (column int, threshold float32, ok bool) {
	var offered []int
	for i, candidate := range g.rng.Perm(len(g.columns)) {
		first := g.value(rows[0], candidate)
		if slices.ContainsFunc(rows, func(row int) bool { return g.value(row, candidate) != first }) {
			offered = append(offered, candidate)
		}
		if len(offered) == g.offer || len(offered) > 0 && i == len(g.columns)-1 {
			if column, threshold, ok = g.split(rows, offered); ok {
				break
			}
			offered = offered[:0]
		}
	}
	return column, threshold, ok
}
