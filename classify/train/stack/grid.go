package stack

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/forest"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/mlp"
)

// candidateSlots lists the candidates for each of the stack's five members. There
// is one for each, unless the boosters' depth and rate are to be searched.
func candidateSlots(search bool) [][]learn.Recipe {
	slots := [][]learn.Recipe{{forest.Fit}, {mlp.Fit}}
	for _, usual := range []booster{
		{grow: byDepth, depth: 6, rounds: 200, rate: 0.15},
		{grow: byLeaf, depth: 6, rounds: 200, rate: 0.1},
		{grow: symmetric, depth: 6, rounds: 300, rate: 0.2},
	} {
		candidates := []learn.Recipe{usual.recipe}
		if search {
			candidates = usual.variations()
		}
		slots = append(slots, candidates)
	}
	return slots
}

func (b booster) recipe(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	return b.fit(set, o.Random("boost", 0)), nil
}

func (b booster) variations() []learn.Recipe {
	var recipes []learn.Recipe
	for _, depth := range []int{b.depth - 2, b.depth, b.depth + 2} {
		for _, rate := range []float64{b.rate / 2, b.rate} {
			recipes = append(recipes, booster{b.grow, depth, b.rounds, rate}.recipe)
		}
	}
	return recipes
}

// bestOfEach returns the candidate with the least loss for each slot. Its
// numbers, like the columns of scores, run through all the slots' candidates.
func bestOfEach(slots [][]learn.Recipe, scores [][]float64, set dataset.Set) []int {
	losses := make([]float64, len(slices.Concat(slots...)))
	for row := range scores {
		for candidate, score := range scores[row] {
			losses[candidate] += set.WeightOf(row) * learn.CrossEntropy(score, learn.Target(set.Y[row]))
		}
	}
	var winners []int
	first := 0
	for _, candidates := range slots {
		winners = append(winners, first+floats.MinIdx(losses[first:][:len(candidates)]))
		first += len(candidates)
	}
	return winners
}
