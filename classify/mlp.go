package classify

import (
	"errors"
	"math"
)

// Hidden is the number of units in each of an MLP's two hidden layers.
const Hidden = 72

// An MLP is a trained network, with its batch normalisation folded into the layers.
type MLP struct {
	Scaler
	First, Second, Output Layer
}

// A Layer is fully connected. Weights has a run of len(Bias) values for each input.
type Layer struct {
	Weights, Bias []float64
}

// Predict returns the network's output as both votes and score.
func (m *MLP) Predict(row []float64) (votes, score float64) {
	var first, second [Hidden]float64
	copy(first[:], m.First.Bias)
	for i, x := range row {
		m.First.feed(&first, i, m.Input(i, x))
	}
	copy(second[:], m.Second.Bias)
	for i, x := range &first {
		if x > 0 {
			m.Second.feed(&second, i, x)
		}
	}
	logit := m.Output.Bias[0]
	for i, x := range &second {
		logit += max(x, 0) * m.Output.Weights[i]
	}
	p := Sigmoid(logit)
	return p, p
}

// feed adds one input to the units. gonum's routine would move them to the heap.
func (l *Layer) feed(units *[Hidden]float64, input int, x float64) {
	weights := (*[Hidden]float64)(l.Weights[input*Hidden:])
	for i := 0; i < Hidden; i += 4 {
		units[i] += x * weights[i]
		units[i+1] += x * weights[i+1]
		units[i+2] += x * weights[i+2]
		units[i+3] += x * weights[i+3]
	}
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

func (*MLP) kind() string { return "mlp" }

func (m *MLP) code(c *codec) {
	m.Scaler.code(c)
	for _, layer := range []*Layer{&m.First, &m.Second, &m.Output} {
		c.floats(&layer.Weights)
		c.floats(&layer.Bias)
	}
}

func (m *MLP) check(width int) error {
	if !m.First.joins(width, Hidden) || !m.Second.joins(Hidden, Hidden) || !m.Output.joins(Hidden, 1) {
		return errors.New("its layers do not fit the columns")
	}
	return m.Scaler.check(width)
}

func (l Layer) joins(inputs, outputs int) bool {
	return len(l.Weights) == inputs*outputs && len(l.Bias) == outputs
}
