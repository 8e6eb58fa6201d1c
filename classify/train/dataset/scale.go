package dataset

import (
	"gonum.org/v1/gonum/stat"

	"pdfverdict/classify"
)

// Scaled returns the scaler that standardises the set's columns, and the rows as it scales them.
func Scaled(set Set) (classify.Scaler, [][]float64) {
	scaler := NewScaler(set)
	return scaler, Standardise(set.X, scaler)
}

// NewScaler returns the scaler that standardises the set's columns.
func NewScaler(set Set) classify.Scaler {
	var scaler classify.Scaler
	values := make([]float64, len(set.X))
	for column := range set.Columns {
		for i, row := range set.X {
			values[i] = classify.Squash(row[column])
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		scale := 0.0 // for a column that never varies
		if deviation > 1e-9 {
			scale = 1 / deviation
		}
		scaler.Mean, scaler.Scale = append(scaler.Mean, mean), append(scaler.Scale, scale)
	}
	return scaler
}

// Standardise returns the inputs that the scaler makes of each row.
func Standardise(rows [][]float64, scaler classify.Scaler) [][]float64 {
	inputs := make([][]float64, len(rows))
	for i, row := range rows {
		inputs[i] = make([]float64, len(row))
		for column, x := range row {
			inputs[i][column] = scaler.Input(column, x)
		}
	}
	return inputs
}
