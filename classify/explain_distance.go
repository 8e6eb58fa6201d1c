package classify

import (
	"math"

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

	points := mat.NewDense(len(ordinary), len(row), nil)
	centre := mat.NewVecDense(len(row), nil)
	for i, values := range ordinary {
		points.SetRow(i, squashed(values))
		centre.AddScaledVec(centre, 1/float64(len(ordinary)), points.RowView(i))
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, points, nil)
	factors, ok := factorise(&covariance, minVariance)
	if !ok {
		return 0, 0, false
	}
	// One solve serves the row and the rows that it is compared with.
	n := min(compared, len(ordinary))
	offsets := mat.NewDense(len(row), n+1, nil)
	for i := range n {
		offsets.SetCol(i, points.RawRowView(i*len(ordinary)/n))
	}
	offsets.SetCol(n, squashed(row))
	offsets.Apply(func(column, _ int, x float64) float64 { return x - centre.AtVec(column) }, offsets)
	var solved mat.Dense
	if factors.SolveTo(&solved, offsets) != nil {
		return 0, 0, false
	}
	square := func(i int) float64 { return mat.Dot(offsets.ColView(i), solved.ColView(i)) }
	own := square(n)
	for i := range n {
		if square(i) < own {
			nearer++
		}
	}
	return math.Sqrt(own), nearer / float64(n), true
}

func squashed(row []float64) []float64 {
	values := make([]float64, len(row))
	for i, x := range row {
		values[i] = Squash(x)
	}
	return values
}
