// Package forest grows a random forest, whose splits golearn chooses. Start at
// Fit. Regrow teaches new rows to a forest without its old ones.
package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

// defaultTrees is odd, so that the vote is never tied.
const defaultTrees = 101

// Fit is the recipe for a random forest whose splits golearn chooses.
func Fit(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	if err := set.Check(); err != nil {
		return nil, err
	}
	return Grow(UsualSettings(set), o, func(int) dataset.Set { return set }), nil
}

// Settings decide how much the trees of a forest differ.
type Settings struct {
	Columns int     // columns to choose from at each node
	Draws   float64 // size of the bootstrap, over the size of the set
	Leaf    int     // a node with no more rows than this is not split
}

// UsualSettings offers each node the square root of the columns.
func UsualSettings(set dataset.Set) Settings {
	return Settings{Columns: int(math.Ceil(math.Sqrt(float64(len(set.Columns))))), Draws: 1.5}
}

// Grow grows each tree on a weighted bootstrap of the set that it is given.
func Grow(how Settings, o learn.Options, setFor func(tree int) dataset.Set) *classify.Forest {
	return buildTrees(cmp.Or(o.Trees, defaultTrees), o, func(i int, rng *rand.Rand) classify.Tree {
		set := setFor(i)
		g := newGrower(set, how.Columns, rng)
		g.leaf = how.Leaf
		g.grow(dataset.NewSampler(set).Draw(int(how.Draws*float64(len(set.X))), rng), 0)
		return g.tree
	})
}

func buildTrees(size int, o learn.Options, build func(i int, rng *rand.Rand) classify.Tree) *classify.Forest {
	forest := &classify.Forest{Trees: make([]classify.Tree, size)}
	var done atomic.Int64
	_ = learn.InParallel(size, func(i int) error {
		forest.Trees[i] = build(i, o.Random("tree", i))
		o.Report("forest", int(done.Add(1)), size)
		return nil
	})
	return forest
}
