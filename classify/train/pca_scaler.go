package train

import "pdfverdict/classify"

func scaled(set Set) (classify.Scaler, [][]float64) {
	scaler := newScaler(set)
	return classify.Scaler{Mean: scaler.Mean, Scale: scaler.Scale}, standardise(set.X, scaler)
}
