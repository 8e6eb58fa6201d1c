package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify"
)

// stackSeats lists the candidates for each of the stack's five members. There
// is one for each, unless the boosters' depth and rate are to be searched.
func stackSeats(search bool) [][]Recipe {
	seats := [][]Recipe{{Forest}, {MLP}}
	for _, usual := range []booster{
		{grow: byDepth, depth: 6, rounds: 200, rate: 0.15},
		{grow: byLeaf, depth: 6, rounds: 200, rate: 0.1},
		{grow: symmetric, depth: 6, rounds: 300, rate: 0.2},
	} {
		candidates := []Recipe{usual.recipe}
		if search {
			candidates = usual.variations()
		}
		seats = append(seats, candidates)
	}
	return seats
}

func (b booster) recipe(set Set, o Options) (classify.Predictor, error) {
	return b.fit(set, o.random("boost", 0)), nil
}

func (b booster) variations() []Recipe {
	var recipes []Recipe
	for _, depth := range []int{b.depth - 2, b.depth, b.depth + 2} {
		for _, rate := range []float64{b.rate / 2, b.rate} {
			recipes = append(recipes, booster{b.grow, depth, b.rounds, rate}.recipe)
		}
	}
	return recipes
}

// bestOfEach returns the candidate with the least loss for each seat. Its
// numbers, like the columns of scores, run through all the seats' candidates.
func bestOfEach(seats [][]Recipe, scores [][]float64, set Set) []int {
	losses := make([]float64, len(slices.Concat(seats...)))
	for row := range scores {
		for candidate, score := range scores[row] {
			losses[candidate] += set.weight(row) * crossEntropy(score, target(set.Y[row]))
		}
	}
	var winners []int
	first := 0
	for _, candidates := range seats {
		winners = append(winners, first+floats.MinIdx(losses[first:][:len(candidates)]))
		first += len(candidates)
	}
	return winners
}
