package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"pdfverdict/classify"
)

// defaultTrees is odd, so that the vote is never tied.
const defaultTrees = 101

// Forest is the recipe for a random forest whose splits golearn chooses.
func Forest(set Set, o Options) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	return growForest(usualVariety(set), o, func(int) Set { return set }), nil
}

// variety sets how much the trees of a forest differ.
type variety struct {
	offer int     // columns to choose from at each node
	draws float64 // size of the bootstrap, over the size of the set
	leaf  int     // a node with no more rows than this is not split
}

func usualVariety(set Set) variety {
	return variety{offer: int(math.Ceil(math.Sqrt(float64(len(set.Columns))))), draws: 1.5}
}

// growForest grows each tree on a weighted bootstrap of the set that it is given.
func growForest(how variety, o Options, setFor func(tree int) Set) *classify.Forest {
	return buildForest(cmp.Or(o.trees, defaultTrees), o, func(i int, rng *rand.Rand) classify.Tree {
		set := setFor(i)
		g := newGrower(set, how.offer, rng)
		g.leaf = how.leaf
		g.grow(newUrn(set).draw(int(how.draws*float64(len(set.X))), rng), 0)
		return g.tree
	})
}

func buildForest(size int, o Options, build func(i int, rng *rand.Rand) classify.Tree) *classify.Forest {
	forest := &classify.Forest{Trees: make([]classify.Tree, size)}
	var done atomic.Int64
	_ = inParallel(size, func(i int) error {
		forest.Trees[i] = build(i, o.random("tree", i))
		o.report("forest", int(done.Add(1)), size)
		return nil
	})
	return forest
}
