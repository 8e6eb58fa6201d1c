package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
)

// importanceRows is about how many rows Importance tries, whatever it is given.
const importanceRows = 1000

// A Weight is the importance of one column.
type Weight struct {
	Column string
	// Shift is how far a row's score moves, on average, when this column is
	// taken from another row.
	Shift float64
}

// Importance returns the columns that move the score, most important first.
func Importance(trials []Trial, t classify.Thresholds) []Weight {
	// Tables often hold one label each, so values are swapped across them all.
	pools, total := map[string][]float64{}, 0
	for _, trial := range trials {
		total += len(trial.Table.Rows)
		for _, row := range trial.Table.Rows {
			for i, column := range trial.Table.Columns {
				pools[column] = append(pools[column], row.Values[i])
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	shifts, tried := map[string]float64{}, 0.0
	for _, trial := range trials {
		for _, row := range trial.Table.Rows {
			if random.IntN(total) >= importanceRows {
				continue
			}
			tried++
			values := slices.Clone(row.Values)
			score := trial.Classifier.Classify(values, t).Score
			for i, column := range trial.Table.Columns {
				if values[i] = pools[column][random.IntN(len(pools[column]))]; values[i] != row.Values[i] {
					shifts[column] += math.Abs(trial.Classifier.Classify(values, t).Score - score)
					values[i] = row.Values[i]
				}
			}
		}
	}
	var weights []Weight
	for column, shift := range shifts {
		if shift > 0 {
			weights = append(weights, Weight{column, shift / tried})
		}
	}
	slices.SortFunc(weights, func(a, b Weight) int { return cmp.Or(cmp.Compare(b.Shift, a.Shift), cmp.Compare(a.Column, b.Column)) })
	return weights
}
