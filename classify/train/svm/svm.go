// Package svm fits an ensemble of support vector machines. Start at Fit.
package svm

import (
	"math/rand/v2"
	"sync/atomic"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

const (
	// Members is the number of machines that Fit trains.
	Members     = 25
	columnShare = 1.0 / 3
)

// Fit is the recipe for support vector machines that each see a random third
// of the columns. They differ more than machines on bootstraps of the rows, so
// an unfamiliar file more often splits their vote.
func Fit(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	return FitEnsemble(set, o, Members, func(all dataset.Set, rng *rand.Rand) (dataset.Set, []int) {
		return all, dataset.SomeColumns(len(all.Columns), columnShare, rng)
	})
}

// FitEnsemble lets draw choose the rows and columns of each member.
func FitEnsemble(set dataset.Set, o learn.Options, members int, draw func(all dataset.Set, rng *rand.Rand) (dataset.Set, []int)) (classify.Predictor, error) {
	if err := set.Check(); err != nil {
		return nil, err
	}
	scaler, inputs := dataset.Scaled(set)
	standard := dataset.Set{Columns: set.Columns, X: inputs, Y: set.Y, Weight: set.WithTotalWeight(float64(len(set.X))).Weight}
	model := &classify.SVMs{Scaler: scaler, Members: make([]classify.SVM, members)}
	var done atomic.Int64
	return model, learn.InParallel(members, func(i int) error {
		model.Members[i] = newSolver(draw(standard, o.Random("svm", i))).solve()
		o.Report("svm", int(done.Add(1)), members)
		return nil
	})
}
