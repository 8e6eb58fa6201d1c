package classify

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// mahalanobis returns the distance of row from the centre of the ordinary
// rows, and the share of those that lie nearer. Values are squashed first, or
// a few huge files would set every scale.
func mahalanobis(row []float64, ordinary [][]float64) (distance, nearer float64, ok bool) {
	// minVariance keeps the distance finite along a column that ordinary files
	// all agree on: one obfuscated name then counts for about seven.
	const minVariance = 0.01
	// This many rows are enough to say which hundredth a distance falls in.
	const compared = 200

	cloud := mat.NewDense(len(ordinary), len(row), nil)
	centre := mat.NewVecDense(len(row), nil)
	for i, values := range ordinary {
		cloud.SetRow(i, squashed(values))
		centre.AddScaledVec(centre, 1/float64(len(ordinary)), cloud.RowView(i))
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, cloud, nil)
	factors, ok := factorise(&covariance, minVariance)
	if !ok {
		return 0, 0, false
	}
	distance = stat.Mahalanobis(mat.NewVecDense(len(row), squashed(row)), centre, factors)
	n := min(compared, len(ordinary))
	for i := range n {
		if stat.Mahalanobis(cloud.RowView(i*len(ordinary)/n), centre, factors) < distance {
			nearer++
		}
	}
	return distance, nearer / float64(n), true
}

func squashed(row []float64) []float64 {
	values := make([]float64, len(row))
	for i, x := range row {
		values[i] = Squash(x)
	}
	return values
}
