package forest

import (
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

// anchorsPerLeaf is the least number of reference rows that defend a leaf's verdict.
const anchorsPerLeaf = 24

// Regrow returns the forest with a subtree in place of each leaf that gets a lesson wrong.
func Regrow(old *classify.Forest, lessons, anchors dataset.Set, o learn.Options) *classify.Forest {
	set := dataset.Join(lessons.Distinct(), anchors)
	return buildTrees(len(old.Trees), o, func(i int, rng *rand.Rand) classify.Tree {
		// Among the few rows of a leaf, a poor column would part them by chance.
		offer := max(len(set.Columns)/2, 2)
		r := regrower{newGrower(set, offer, rng), old.Trees[i], len(set.X) - len(anchors.X)}
		r.copy(0, set.EveryRow(), nil)
		return r.tree
	})
}

// A regrower copies a tree. The rows of its set are the lessons and then the anchors.
type regrower struct {
	*grower
	old     classify.Tree
	lessons int
}

// A step is one step on the way from the root to a leaf.
type step struct {
	node classify.Node
	rows []int // those that reached the node
}

// copy appends the old subtree at place, which the rows reach by the given way.
func (r regrower) copy(place int, rows []int, path []step) {
	node := r.old[place]
	path = append(path, step{node, rows})
	if node.Column != classify.Leaf {
		r.branch(node, rows, func(left bool, side []int) {
			if left {
				r.copy(place+1, side, path)
			} else {
				r.copy(int(node.Right), side, path)
			}
		})
		return
	}
	says := node.Value > 0.5
	lessons := r.set.Subset(slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return row >= r.lessons }))
	wrong := lessons.Class(!says)
	if len(wrong.X) == 0 {
		r.tree = append(r.tree, node)
		return
	}
	local := dataset.Join(lessons, r.defenders(says, wrong, path))
	g := newGrower(local, r.offer, r.rng)
	g.tree = r.tree
	g.grow(local.EveryRow(), 0)
	r.tree = g.tree
}

// defenders stand in for the rows that once gave a leaf its verdict. They are the
// anchors with that verdict from the leaf or near it, moved into it: where one
// went another way, it takes the value of a row that the leaf gets wrong.
func (r regrower) defenders(says bool, wrong dataset.Set, path []step) dataset.Set {
	var near []int
	for _, t := range slices.Backward(path) {
		near = slices.DeleteFunc(slices.Clone(t.rows), func(row int) bool { return row < r.lessons || r.set.Y[row] != says })
		if len(near) >= anchorsPerLeaf {
			break
		}
	}
	moved := dataset.Set{Columns: r.set.Columns}
	for _, row := range near {
		values, inside := slices.Clone(r.set.X[row]), wrong.X[r.rng.IntN(len(wrong.X))]
		for _, t := range path[:len(path)-1] {
			if t.node.GoesLeft(values) != t.node.GoesLeft(inside) {
				values[t.node.Column] = inside[t.node.Column]
			}
		}
		moved.Add(values, says)
	}
	return moved
}
