package classify

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// An Explanation says why the worst view scored a row as it did. It is empty
// if the view carries no ordinary reference rows to compare with.
type Explanation struct {
	// Reasons are the columns that move the score most, strongest first.
	Reasons []Reason
	// DistanceText says how far the row lies from ordinary files.
	DistanceText string
}

// A Reason is one column's part in a score.
type Reason struct {
	// Weight is about how much higher the score is for the row's value than
	// for that of a random ordinary file.
	Weight float64
	// Text gives the value, the ordinary files' median and the weight in plain words.
	Text string
}

const (
	maxReasons = 6
	minWeight  = 0.02 // below this a weight is sampling noise
	neighbours = 500
)

// Explain explains the opinion that Classify gives. The same row always gets
// the same explanation.
func (c *Classifier) Explain(row []float64, t Thresholds) Explanation {
	view, _ := c.worst(row, t)
	ordinary := view.Reference.Benign
	if len(ordinary) < 2 {
		return Explanation{}
	}
	own := view.gather(nil, row)
	var e Explanation
	for column, weight := range lime(view.Predictor, own, ordinary) {
		if math.Abs(weight) >= minWeight {
			e.Reasons = append(e.Reasons, newReason(view.Columns[column], own[column], median(ordinary, column), weight))
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	e.Reasons = e.Reasons[:min(len(e.Reasons), maxReasons)]
	if distance, nearer, ok := mahalanobis(own, ordinary); ok {
		e.DistanceText = distanceText(distance, nearer)
	}
	return e
}

// lime returns each column's weight in a linear model of the score near row
// (Ribeiro, Singh and Guestrin, 2016). A neighbour is the row with some columns
// taken from an ordinary file, and counts for less the more of them changed.
func lime(p Predictor, row []float64, ordinary [][]float64) []float64 {
	width := len(row)
	random := rand.New(rand.NewPCG(1, 1))
	// Each line of the design says which columns changed, then 1 for the intercept.
	design, scores := mat.NewDense(neighbours, width+1, nil), mat.NewVecDense(neighbours, nil)
	neighbour := make([]float64, width)
	for i := range neighbours {
		other, share := ordinary[random.IntN(len(ordinary))], random.Float64()
		line, changed := design.RawRowView(i), 0.0
		copy(neighbour, row)
		for column := range row {
			if random.Float64() < share && other[column] != row[column] {
				neighbour[column], line[column] = other[column], 1
				changed++
			}
		}
		line[width] = 1
		_, score := p.Predict(neighbour)
		// Scaling a line by the kernel's root weighs its square by the kernel.
		root := math.Exp(-changed / float64(width))
		for column := range line {
			line[column] *= root
		}
		scores.SetVec(i, -score*root)
	}
	// The fit says what a change does, but most ordinary files would not change a 0.
	weights := ridge(design, scores)[:width]
	for column := range weights {
		weights[column] *= shareUnlike(row[column], ordinary, column)
	}
	return weights
}

func shareUnlike(value float64, rows [][]float64, column int) float64 {
	unlike := 0.0
	for _, row := range rows {
		if row[column] != value {
			unlike++
		}
	}
	return unlike / float64(len(rows))
}

// ridge is least squares with a small penalty, which gives a column that never
// changed the weight zero.
func ridge(design *mat.Dense, targets *mat.VecDense) []float64 {
	const penalty = 0.5
	_, width := design.Dims()
	var gram mat.SymDense
	gram.SymOuterK(1, design.T())
	var moments mat.VecDense
	moments.MulVec(design.T(), targets)
	weights := make([]float64, width)
	if factors, ok := factorise(&gram, penalty); ok {
		// The error only warns of a condition number, which the penalty bounds.
		_ = factors.SolveVecTo(mat.NewVecDense(width, weights), &moments)
	}
	return weights
}

// factorise adds a constant to the diagonal, so that the matrix has an inverse.
func factorise(m *mat.SymDense, constant float64) (*mat.Cholesky, bool) {
	for i := range m.SymmetricDim() {
		m.SetSym(i, i, m.At(i, i)+constant)
	}
	var factors mat.Cholesky
	return &factors, factors.Factorize(m)
}

func median(rows [][]float64, column int) float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[column]
	}
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}
