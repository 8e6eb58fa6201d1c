package augment

import (
	"math"
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

// WithVariants adds variants of the rows that more than a few trees get wrong. Similar
// files will reach other leaves than these rows do, and those leaves must learn too.
func WithVariants(old classify.Predictor, set dataset.Set, rng *rand.Rand) dataset.Set {
	const blendsEach, crossesEach, most = 16, 200, 2000
	const fewTrees = 0.03
	all := set
	for _, malicious := range []bool{false, true} {
		class := set.Class(malicious)
		wrong := class.Subset(class.Where(func(row int) bool {
			votes, _ := old.Predict(class.X[row])
			return math.Abs(votes-learn.Target(malicious)) > fewTrees
		}))
		n := len(wrong.X)
		all = dataset.Join(all, synthesise(wrong, min(blendsEach*n, most), rng))
		if !set.IsLetters() { // the harmless halves of two lures make an honest letter
			all = dataset.Join(all, crosses(wrong, class, min(crossesEach*n, most), rng))
		}
	}
	return all
}

// crosses returns n copies of rows of the set, each with up to nine tenths of its values from one of the others.
func crosses(set, others dataset.Set, n int, rng *rand.Rand) dataset.Set {
	crossed := dataset.Set{Columns: set.Columns}
	for range n {
		from := rng.IntN(len(set.X))
		row, other, share := slices.Clone(set.X[from]), others.X[rng.IntN(len(others.X))], 0.9*rng.Float64()
		for column := range row {
			if rng.Float64() < share {
				row[column] = other[column]
			}
		}
		crossed.Add(row, set.Y[from])
	}
	return crossed
}
