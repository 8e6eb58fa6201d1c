package classify

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// A Stack is several predictors under a meta-learner that weighs their scores.
type Stack struct {
	// Projection is what the members see of a row.
	Projection Projection
	Members    []Predictor
	// Meta reads the row that MetaRow makes.
	Meta Boost
}

// Predict returns the share of members that say malicious, and the meta-learner's probability.
func (s *Stack) Predict(row []float64) (votes, score float64) {
	row = s.Projection.Apply(row)
	scores := make([]float64, 0, 8) // stays off the heap
	for _, member := range s.Members {
		_, score := member.Predict(row)
		scores = append(scores, score)
		if score > 0.5 {
			votes++
		}
	}
	_, score = s.Meta.Predict(MetaRow(scores))
	return votes / float64(len(s.Members)), score
}

// MetaRow appends the mean to the members' scores. Trees could only approach
// it in steps, and it is the best single guide.
func MetaRow(scores []float64) []float64 {
	sum := 0.0
	for _, score := range scores {
		sum += score
	}
	return append(scores, sum/float64(len(scores)))
}

func (*Stack) kind() string { return "stack" }

func (s *Stack) code(c *codec) {
	s.Projection.Scaler.code(c)
	c.rows(&s.Projection.Axes)
	list(c, &s.Members, c.predictor)
	s.Meta.code(c)
}

func (s *Stack) check(width int) error {
	if len(s.Members) == 0 {
		return errors.New("it has no member")
	}
	if axes := len(s.Projection.Axes); axes > 0 {
		if err := s.Projection.check(width); err != nil {
			return err
		}
		width = axes
	}
	for i, member := range s.Members {
		if err := checkPredictor(member, width); err != nil {
			return fmt.Errorf("member %d: %w", i+1, err)
		}
	}
	return s.Meta.check(len(s.Members) + 1)
}

// A Projection turns a row into its principal components. Without axes it
// leaves the row as it is.
type Projection struct {
	Scaler Scaler
	Axes   [][]float64
}

// Apply returns the row's coordinate along each axis.
func (p *Projection) Apply(row []float64) []float64 {
	if len(p.Axes) == 0 {
		return row
	}
	inputs := make([]float64, len(row))
	for column, x := range row {
		inputs[column] = p.Scaler.Input(column, x)
	}
	components := make([]float64, len(p.Axes))
	for i, axis := range p.Axes {
		components[i] = floats.Dot(axis, inputs)
	}
	return components
}

func (p *Projection) check(width int) error {
	for _, axis := range p.Axes {
		if len(axis) != width {
			return fmt.Errorf("an axis has %d values for %d columns", len(axis), width)
		}
	}
	return p.Scaler.check(width)
}
