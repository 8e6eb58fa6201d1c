package classify

import (
	"errors"
	"math"
	"slices"
)

// SVMs is an ensemble of support vector machines.
type SVMs struct {
	Scaler  Scaler
	Members []SVM
}

// An SVM judges some of the standardised columns.
type SVM struct {
	Columns []int
	// Support has a run of len(Columns) values for each of Weights.
	Support, Weights []float64
	Bias             float64
}

// Kernel is a Gaussian, twice as wide as is usual for standardised rows. A
// narrower one learns the known families and misses more of the unknown.
func Kernel(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return math.Exp(-sum / float64(4*len(a)))
}

// Predict returns the share of machines that say malicious, and the mean of
// their margins as probabilities.
func (s *SVMs) Predict(row []float64) (votes, score float64) {
	const slope = 3                   // a row at the edge of the margin is 95% sure
	inputs := make([]float64, 0, 128) // stays off the heap
	for _, m := range s.Members {
		inputs = inputs[:0]
		for _, column := range m.Columns {
			inputs = append(inputs, s.Scaler.Input(column, row[column]))
		}
		margin := m.Bias
		for i, weight := range m.Weights {
			margin += weight * Kernel(inputs, m.Support[i*len(inputs):])
		}
		if margin > 0 {
			votes++
		}
		score += Sigmoid(slope * margin)
	}
	return votes / float64(len(s.Members)), score / float64(len(s.Members))
}

func (*SVMs) kind() string { return "svm" }

func (s *SVMs) code(c *codec) {
	s.Scaler.code(c)
	list(c, &s.Members, func(m *SVM) {
		list(c, &m.Columns, c.int)
		c.floats(&m.Support)
		c.floats(&m.Weights)
		c.float64(&m.Bias)
	})
}

func (s *SVMs) check(width int) error {
	if len(s.Members) == 0 {
		return errors.New("it has no member")
	}
	for _, m := range s.Members {
		if len(m.Columns) == 0 || slices.Min(m.Columns) < 0 || slices.Max(m.Columns) >= width ||
			len(m.Support) != len(m.Weights)*len(m.Columns) {
			return errors.New("a member does not fit the columns")
		}
	}
	return s.Scaler.check(width)
}
