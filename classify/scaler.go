package classify

import (
	"errors"
	"math"
)

// A Scaler standardises the squashed values of each column.
type Scaler struct{ Mean, Scale []float64 }

// Squash is a logarithm that keeps the sign. Sizes and counts span many orders
// of magnitude, and standardising alone would leave most rows alike.
func Squash(x float64) float64 {
	return math.Copysign(math.Log1p(math.Abs(x)), x)
}

// Input returns the standardised value of a column. It is bounded, so that one
// absurd count cannot outweigh the rest of the row.
func (s *Scaler) Input(column int, x float64) float64 {
	const bound = 8
	return min(max((Squash(x)-s.Mean[column])*s.Scale[column], -bound), bound)
}

func (s *Scaler) code(c *codec) {
	c.floats(&s.Mean)
	c.floats(&s.Scale)
}

func (s *Scaler) check(width int) error {
	if len(s.Mean) != width || len(s.Scale) != width {
		return errors.New("its scales do not fit the columns")
	}
	return nil
}
