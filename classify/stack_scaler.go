package classify

import "errors"

// A Scaler standardises columns as an MLP does.
type Scaler struct{ Mean, Scale []float64 }

// Input returns the standardised value of a column.
func (s *Scaler) Input(column int, x float64) float64 {
	return (&MLP{Mean: s.Mean, Scale: s.Scale}).Input(column, x)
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
