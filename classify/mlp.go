package classify

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Hidden is the number of units in each of an MLP's two hidden layers.
const Hidden = 72

// An MLP is a trained network, with its batch normalisation folded into the layers.
type MLP struct {
	// Mean and Scale standardise each squashed input.
	Mean, Scale           []float64
	First, Second, Output Layer
}

// A Layer is fully connected. Weights has a run of len(Bias) values for each input.
type Layer struct {
	Weights, Bias []float64
}

// Squash is a logarithm that keeps the sign. Sizes and counts span many orders
// of magnitude, and standardising alone would leave most rows alike.
func Squash(x float64) float64 {
	return math.Copysign(math.Log1p(math.Abs(x)), x)
}

// Input returns the standardised value of a column. It is bounded, so that one
// absurd count cannot outweigh the rest of the row.
func (m *MLP) Input(column int, x float64) float64 {
	const bound = 8
	return min(max((Squash(x)-m.Mean[column])*m.Scale[column], -bound), bound)
}

// Predict returns the network's output as both votes and score.
func (m *MLP) Predict(row []float64) (votes, score float64) {
	var first, second [Hidden]float64
	copy(first[:], m.First.Bias)
	for i, x := range row {
		floats.AddScaled(first[:], m.Input(i, x), m.First.Weights[i*Hidden:][:Hidden])
	}
	copy(second[:], m.Second.Bias)
	for i, x := range &first {
		if x > 0 {
			floats.AddScaled(second[:], x, m.Second.Weights[i*Hidden:][:Hidden])
		}
	}
	logit := m.Output.Bias[0]
	for i, x := range &second {
		logit += max(x, 0) * m.Output.Weights[i]
	}
	p := Sigmoid(logit)
	return p, p
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

func (*MLP) kind() string { return "mlp" }

func (m *MLP) code(c *codec) {
	c.floats(&m.Mean)
	c.floats(&m.Scale)
	for _, layer := range []*Layer{&m.First, &m.Second, &m.Output} {
		c.floats(&layer.Weights)
		c.floats(&layer.Bias)
	}
}

func (m *MLP) check(width int) error {
	if len(m.Mean) != width || len(m.Scale) != width ||
		!m.First.joins(width, Hidden) || !m.Second.joins(Hidden, Hidden) || !m.Output.joins(Hidden, 1) {
		return errors.New("its layers do not fit the columns")
	}
	return nil
}

func (l Layer) joins(inputs, outputs int) bool {
	return len(l.Weights) == inputs*outputs && len(l.Bias) == outputs
}
