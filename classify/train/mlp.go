package train

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"pdfverdict/classify"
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

// MLP is the recipe for a network with two hidden layers.
func MLP(set Set, o Options) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	return fitMLP(set, o), nil
}

// fitMLP returns the network of the round with the lowest validation loss.
func fitMLP(set Set, o Options) *classify.MLP {
	rng := o.random("mlp", 0)
	fit, validation := holdOut(set, validationShare, rng)
	scaler := newScaler(fit)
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
		o.report("mlp", round+1, rounds)
	}
	return best
}

// holdOut parts a share of each class from the rest.
func holdOut(set Set, share float64, rng *rand.Rand) (rest, held Set) {
	var restRows, heldRows []int
	for _, malicious := range []bool{false, true} {
		rows := set.where(func(row int) bool { return set.Y[row] == malicious })
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		n := int(share * float64(len(rows)))
		heldRows, restRows = append(heldRows, rows[:n]...), append(restRows, rows[n:]...)
	}
	return set.Subset(restRows), set.Subset(heldRows)
}

// batches returns a function that draws a batch by weight, into the same memory each time.
func batches(set Set, scaler classify.Scaler, rng *rand.Rand) func() (*mat.Dense, []float64) {
	inputs, urn := standardise(set.X, scaler), newUrn(set)
	batch, targets := mat.NewDense(batchSize, len(set.Columns), nil), make([]float64, batchSize)
	return func() (*mat.Dense, []float64) {
		for i := range targets {
			row := urn.one(rng)
			batch.SetRow(i, inputs[row])
			targets[i] = target(set.Y[row])
		}
		return batch, targets
	}
}

func target(malicious bool) float64 {
	if malicious {
		return 1
	}
	return 0
}

func totalLoss(p classify.Predictor, set Set) (loss float64) {
	for row, values := range set.X {
		_, score := p.Predict(values)
		loss += set.weight(row) * crossEntropy(score, target(set.Y[row]))
	}
	return loss
}
