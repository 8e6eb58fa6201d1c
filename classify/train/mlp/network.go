package mlp

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pdfverdict/classify"
	"pdfverdict/classify/train/learn"
)

const (
	batchSize   = 64
	momentum    = 0.9
	weightDecay = 1e-4
)

// A network is an MLP in training.
type network struct {
	first, second *hiddenLayer
	weights, bias *parameter // of the output unit

	atFirst, atSecond *mat.Dense // the gradients that flow back
}

func newNetwork(inputs int, rng *rand.Rand) *network {
	return &network{
		first:    newHiddenLayer(inputs, rng),
		second:   newHiddenLayer(classify.Hidden, rng),
		weights:  newParameter(classify.Hidden, func() float64 { return rng.NormFloat64() / math.Sqrt(classify.Hidden) }),
		bias:     newParameter(1, constant(0)),
		atFirst:  mat.NewDense(batchSize, classify.Hidden, nil),
		atSecond: mat.NewDense(batchSize, classify.Hidden, nil),
	}
}

func (n *network) parameters() []*parameter {
	return []*parameter{
		n.first.weights, n.first.gain, n.first.shift,
		n.second.weights, n.second.gain, n.second.shift,
		n.weights, n.bias,
	}
}

// learn sets every gradient from one batch, and returns its mean cross-entropy.
func (n *network) learn(batch *mat.Dense, targets []float64, rng *rand.Rand) (loss float64) {
	hidden := n.second.forward(n.first.forward(batch, rng), rng)
	clear(n.weights.gradient)
	clear(n.bias.gradient)
	for row, target := range targets {
		units := hidden.RawRowView(row)
		p := classify.Sigmoid(floats.Dot(units, n.weights.value) + n.bias.value[0])
		loss += learn.CrossEntropy(p, target) / batchSize
		slope := (p - target) / batchSize
		n.bias.gradient[0] += slope
		floats.AddScaled(n.weights.gradient, slope, units)
		floats.ScaleTo(n.atSecond.RawRowView(row), slope, n.weights.value)
	}
	n.second.backward(n.atSecond)
	n.atFirst.Mul(n.atSecond, asMatrix(n.second.weights.value).T())
	n.first.backward(n.atFirst)
	return loss
}

// step moves the parameters down their gradients.
func (n *network) step(rate float64) {
	for _, p := range n.parameters() {
		floats.AddScaledTo(p.velocity, p.gradient, momentum, p.velocity)
		floats.AddScaled(p.velocity, weightDecay, p.value)
		floats.AddScaled(p.value, -rate, p.velocity)
	}
}

// snapshot returns the network as it stands, over the inputs that scaler standardises.
func (n *network) snapshot(scaler classify.Scaler) *classify.MLP {
	return &classify.MLP{
		Scaler: scaler,
		First:  n.first.fold(), Second: n.second.fold(),
		Output: classify.Layer{Weights: slices.Clone(n.weights.value), Bias: slices.Clone(n.bias.value)},
	}
}
