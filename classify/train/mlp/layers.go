package mlp

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pdfverdict/classify"
)

const (
	dropout = 0.15
	// varianceFloor keeps batch normalisation from dividing by zero.
	varianceFloor = 1e-5
	// statisticsRate is how fast the running mean and variance follow the batches.
	statisticsRate = 0.02
)

// A parameter is a run of numbers that gradient descent moves.
type parameter struct{ value, gradient, velocity []float64 }

func newParameter(n int, initial func() float64) *parameter {
	p := &parameter{make([]float64, n), make([]float64, n), make([]float64, n)}
	for i := range p.value {
		p.value[i] = initial()
	}
	return p
}

func constant(x float64) func() float64 { return func() float64 { return x } }

// A hiddenLayer is a linear map, batch normalisation, ReLU and dropout.
// Its matrices have a row for each row of the batch.
type hiddenLayer struct {
	weights, gain, shift *parameter
	mean, variance       []float64 // running, for use after training

	input, normal, output *mat.Dense
	gate                  *mat.Dense // the slope of ReLU and dropout together
	inverseDeviation      []float64
}

func newHiddenLayer(inputs int, rng *rand.Rand) *hiddenLayer {
	const units = classify.Hidden
	batch := func() *mat.Dense { return mat.NewDense(batchSize, units, nil) }
	l := &hiddenLayer{
		weights: newParameter(inputs*units, func() float64 { return rng.NormFloat64() * math.Sqrt(2/float64(inputs)) }),
		gain:    newParameter(units, constant(1)),
		shift:   newParameter(units, constant(0)),
		mean:    make([]float64, units), variance: make([]float64, units), inverseDeviation: make([]float64, units),
		normal: batch(), output: batch(), gate: batch(),
	}
	floats.AddConst(1, l.variance)
	return l
}

func asMatrix(weights []float64) *mat.Dense {
	return mat.NewDense(len(weights)/classify.Hidden, classify.Hidden, weights)
}

func (l *hiddenLayer) forward(input *mat.Dense, rng *rand.Rand) *mat.Dense {
	l.input = input
	l.normal.Mul(input, asMatrix(l.weights.value))
	l.normalise()
	for row := range batchSize {
		output, gate := l.output.RawRowView(row), l.gate.RawRowView(row)
		for unit, x := range l.normal.RawRowView(row) {
			x = x*l.gain.value[unit] + l.shift.value[unit]
			gate[unit] = 0
			if kept := rng.Float64() >= dropout; kept && x > 0 {
				gate[unit] = 1 / (1 - dropout)
			}
			output[unit] = x * gate[unit]
		}
	}
	return l.output
}

// normalise gives each unit mean 0 and variance 1 over the batch.
func (l *hiddenLayer) normalise() {
	var mean, variance [classify.Hidden]float64
	for row := range batchSize {
		floats.AddScaled(mean[:], 1.0/batchSize, l.normal.RawRowView(row))
	}
	for row := range batchSize {
		values := l.normal.RawRowView(row)
		floats.Sub(values, mean[:])
		for unit, x := range values {
			variance[unit] += x * x / batchSize
		}
	}
	for unit := range mean {
		l.inverseDeviation[unit] = 1 / math.Sqrt(variance[unit]+varianceFloor)
		l.mean[unit] += statisticsRate * (mean[unit] - l.mean[unit])
		l.variance[unit] += statisticsRate * (variance[unit] - l.variance[unit])
	}
	for row := range batchSize {
		floats.Mul(l.normal.RawRowView(row), l.inverseDeviation)
	}
}

// backward takes the gradient at the output, sets the parameters' gradients,
// and leaves in its place the gradient at the linear map's output.
func (l *hiddenLayer) backward(gradient *mat.Dense) {
	clear(l.gain.gradient)
	clear(l.shift.gradient)
	for row := range batchSize {
		g := gradient.RawRowView(row)
		floats.Mul(g, l.gate.RawRowView(row))
		for unit, x := range l.normal.RawRowView(row) {
			l.gain.gradient[unit] += g[unit] * x
			l.shift.gradient[unit] += g[unit]
		}
	}
	for row := range batchSize {
		g := gradient.RawRowView(row)
		for unit, x := range l.normal.RawRowView(row) {
			throughStatistics := (l.shift.gradient[unit] + x*l.gain.gradient[unit]) / batchSize
			g[unit] = (g[unit] - throughStatistics) * l.gain.value[unit] * l.inverseDeviation[unit]
		}
	}
	asMatrix(l.weights.gradient).Mul(l.input.T(), gradient)
}

// fold returns the one linear map that equals the layer, up to its ReLU, after training.
func (l *hiddenLayer) fold() classify.Layer {
	folded := classify.Layer{Weights: make([]float64, len(l.weights.value)), Bias: make([]float64, classify.Hidden)}
	for unit := range folded.Bias {
		scale := l.gain.value[unit] / math.Sqrt(l.variance[unit]+varianceFloor)
		folded.Bias[unit] = l.shift.value[unit] - l.mean[unit]*scale
		for i := unit; i < len(folded.Weights); i += classify.Hidden {
			folded.Weights[i] = l.weights.value[i] * scale
		}
	}
	return folded
}
