package mlp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"pdfverdict/classify"
)

func randomBatch(inputs int, rng *rand.Rand) (*mat.Dense, []float64) {
	batch, targets := mat.NewDense(batchSize, inputs, nil), make([]float64, batchSize)
	batch.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, batch)
	for i := range targets {
		targets[i] = float64(rng.IntN(2))
	}
	return batch, targets
}

// unsettledNetwork has no gain of 1 or shift of 0, which could hide a missing term.
func unsettledNetwork(inputs int, rng *rand.Rand) *network {
	net := newNetwork(inputs, rng)
	for _, p := range net.parameters() {
		for i := range p.value {
			p.value[i] += 0.1 * rng.NormFloat64()
		}
	}
	return net
}

func TestGradientsMatchNumericalOnes(t *testing.T) {
	const h = 1e-6
	rng := rand.New(rand.NewPCG(1, 1))
	net := unsettledNetwork(5, rng)
	batch, targets := randomBatch(5, rng)
	loss := func() float64 { return net.learn(batch, targets, rand.New(rand.NewPCG(2, 2))) } // the same dropout each time
	for n, p := range net.parameters() {
		loss()
		analytic := slices.Clone(p.gradient)
		for range 20 {
			i := rng.IntN(len(p.value))
			x := p.value[i]
			p.value[i] = x + h
			up := loss()
			p.value[i] = x - h
			down := loss()
			p.value[i] = x
			if numerical := (up - down) / (2 * h); math.Abs(numerical-analytic[i]) > 1e-8+1e-5*math.Abs(numerical) {
				t.Errorf("parameter %d[%d]: gradient %v, numerically %v", n, i, analytic[i], numerical)
			}
		}
	}
}

func TestFoldedLayerEqualsBatchNormalisation(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	layer := unsettledNetwork(3, rng).first
	batch, _ := randomBatch(3, rng)
	for range 700 { // until the running statistics are this batch's
		layer.forward(batch, rng)
	}
	folded := layer.fold()
	var got mat.Dense
	got.Mul(batch, asMatrix(folded.Weights))
	dropped, active := 0.0, 0.0
	for row := range batchSize {
		for unit := range classify.Hidden {
			x, trained := got.At(row, unit)+folded.Bias[unit], layer.output.At(row, unit)*(1-dropout)
			if x > 0 {
				active++
			}
			if x > 0 && trained == 0 {
				dropped++
			} else if math.Abs(max(x, 0)-trained) > 1e-3 {
				t.Fatalf("row %d, unit %d: folded %v, in training %v", row, unit, x, trained)
			}
		}
	}
	if share := dropped / active; math.Abs(share-0.15) > 0.03 {
		t.Errorf("dropout takes %v of the units", share)
	}
}
