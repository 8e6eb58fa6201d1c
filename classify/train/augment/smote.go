package augment

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify/train/dataset"
)

const (
	smoteNeighbours = 5
	// smotePool bounds the rows searched for neighbours, so that time stays linear.
	smotePool = 5000
)

// SMOTE adds rows to the smaller class until both are as large. Each lies between
// a row of that class and one of its nearest neighbours there (Chawla et al., 2002).
func SMOTE(set dataset.Set, rng *rand.Rand) dataset.Set {
	minority := set.Class(true)
	if 2*len(minority.X) > len(set.X) {
		minority = set.Class(false)
	}
	wanted := len(set.X) - 2*len(minority.X)
	if len(minority.X) < 2 {
		return set
	}
	pool := minority.Subset(rng.Perm(len(minority.X))[:min(len(minority.X), smotePool)])
	_, inputs := dataset.Scaled(pool)
	neighbours := make([][]int, len(inputs))
	made := dataset.Set{Columns: set.Columns}
	for i := range wanted {
		row := i % len(inputs)
		if neighbours[row] == nil {
			neighbours[row] = nearest(inputs, row, smoteNeighbours)
		}
		from, to := pool.X[row], pool.X[neighbours[row][rng.IntN(len(neighbours[row]))]]
		values := floats.SubTo(make([]float64, len(from)), to, from)
		made.X = append(made.X, floats.AddScaledTo(values, from, rng.Float64(), values))
		made.Y, made.Weight = append(made.Y, pool.Y[row]), append(made.Weight, pool.WeightOf(row))
	}
	return dataset.Join(set, made)
}

// nearest returns up to n other rows, nearest first.
func nearest(rows [][]float64, row, n int) []int {
	var found []int
	var distances []float64
	for other := range rows {
		distance := floats.Distance(rows[row], rows[other], 2)
		if place, _ := slices.BinarySearch(distances, distance); place < n && other != row {
			kept := min(len(found)+1, n)
			found, distances = slices.Insert(found, place, other)[:kept], slices.Insert(distances, place, distance)[:kept]
		}
	}
	return found
}
