package augment

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

// Reference returns the rows that a model file carries in place of its tables,
// so that it can be improved and checked without them.
func Reference(set dataset.Set, p classify.Predictor, o learn.Options) classify.Reference {
	benign, malicious := 600, 1200 // the most rows that a view carries
	if set.IsLetters() {
		// Honest letters lie close to lures. It takes many to defend them, and most of all the closest.
		benign, malicious = 1500, 450
		set.Weight = set.Weights()
		for _, row := range set.Where(func(row int) bool { return !set.Y[row] }) {
			_, score := p.Predict(set.X[row])
			set.Weight[row] *= 1 + 30*min(score, 0.2)
		}
	}
	rng := o.Random("reference", 0)
	return classify.Reference{
		Benign:    synthesise(set.Class(false), benign, rng).X,
		Malicious: synthesise(set.Class(true), malicious, rng).X,
	}
}

// synthesise returns up to n rows that resemble those of one class and equal
// none of them. Each lies between a row and a near one, with noise on its large numbers.
func synthesise(set dataset.Set, n int, rng *rand.Rand) dataset.Set {
	const neighbourDraws = 200
	_, inputs := dataset.Scaled(set)
	sampler, whole := dataset.NewSampler(set), wholeColumns(set)
	taken := map[string]bool{}
	for _, row := range set.X {
		taken[dataset.Fingerprint(row)] = true
	}
	made := dataset.Set{Columns: set.Columns}
	for try := 0; try < 4*n && len(made.X) < n && len(set.X) > 0; try++ {
		from := sampler.One(rng)
		to, nearest := from, math.Inf(1)
		for _, other := range sampler.Draw(neighbourDraws, rng) {
			if d := floats.Distance(inputs[from], inputs[other], 1); d > 0 && d < nearest {
				to, nearest = other, d
			}
		}
		row := blend(set.X[from], set.X[to], whole, rng)
		if key := dataset.Fingerprint(row); !taken[key] {
			taken[key] = true
			made.Add(row, set.Y[from])
		}
	}
	return made
}

func blend(from, to []float64, whole []bool, rng *rand.Rand) []float64 {
	const noise = 0.05
	step := 0.1 + 0.3*rng.Float64()
	row := make([]float64, len(from))
	for i, x := range from {
		if x >= 0 && to[i] >= 0 { // else one of them stands for "none"
			x = math.Expm1((1-step)*math.Log1p(x) + step*math.Log1p(to[i]))
		}
		if x > 1 {
			x *= 1 + noise*(2*rng.Float64()-1)
		}
		if whole[i] {
			x = math.Round(x)
		}
		row[i] = x
	}
	return row
}

// wholeColumns tells which columns hold only whole numbers.
func wholeColumns(set dataset.Set) []bool {
	whole := make([]bool, len(set.Columns))
	for column := range whole {
		isFraction := func(row []float64) bool { return row[column] != math.Round(row[column]) }
		whole[column] = !slices.ContainsFunc(set.X, isFraction)
	}
	return whole
}
