// Package mlp trains a network with two hidden layers. Start at Fit.
package mlp

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

const (
	validationShare = 0.2
	// The network is measured on the validation rows after each round.
	rounds = 20
	// A round is this many passes over the rows, within these numbers of batches.
	passesPerRound         = 2
	minBatches, maxBatches = 10, 250
	initialRate            = 0.05
)

// Fit is the recipe for a network with two hidden layers.
func Fit(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	if err := set.Check(); err != nil {
		return nil, err
	}
	return Train(set, o), nil
}

// Train returns the network of the round with the lowest validation loss.
func Train(set dataset.Set, o learn.Options) *classify.MLP {
	rng := o.Random("mlp", 0)
	fit, validation := dataset.HoldOut(set, validationShare, rng)
	scaler := dataset.NewScaler(fit)
	next := batches(fit, scaler, rng)
	net := newNetwork(len(set.Columns), rng)
	steps := min(max(passesPerRound*len(fit.X)/batchSize, minBatches), maxBatches)

	var best *classify.MLP
	bestLoss := math.Inf(1)
	for round := range rounds {
		rate := initialRate * (1 + math.Cos(math.Pi*float64(round)/rounds)) / 2
		for range steps {
			batch, targets := next()
			net.learn(batch, targets, rng)
			net.step(rate)
		}
		candidate := net.snapshot(scaler)
		if loss := totalLoss(candidate, validation); best == nil || loss <= bestLoss {
			best, bestLoss = candidate, loss
		}
		o.Report("mlp", round+1, rounds)
	}
	return best
}

// batches returns a function that draws a batch by weight, into the same memory each time.
func batches(set dataset.Set, scaler classify.Scaler, rng *rand.Rand) func() (*mat.Dense, []float64) {
	inputs, sampler := dataset.Standardise(set.X, scaler), dataset.NewSampler(set)
	batch, targets := mat.NewDense(batchSize, len(set.Columns), nil), make([]float64, batchSize)
	return func() (*mat.Dense, []float64) {
		for i := range targets {
			row := sampler.One(rng)
			batch.SetRow(i, inputs[row])
			targets[i] = learn.Target(set.Y[row])
		}
		return batch, targets
	}
}

func totalLoss(p classify.Predictor, set dataset.Set) (loss float64) {
	for row, values := range set.X {
		_, score := p.Predict(values)
		loss += set.WeightOf(row) * learn.CrossEntropy(score, learn.Target(set.Y[row]))
	}
	return loss
}
