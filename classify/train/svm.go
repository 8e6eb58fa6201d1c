package train

import (
	"math/rand/v2"
	"sync/atomic"

	"pdfverdict/classify"
)

const (
	svmMembers     = 25
	svmColumnShare = 1.0 / 3
)

// SVM is the recipe for support vector machines that each see a random third
// of the columns. They differ more than machines on bootstraps of the rows, so
// an unfamiliar file more often splits their vote.
func SVM(set Set, o Options) (classify.Predictor, error) {
	return fitSVMs(set, o, svmMembers, func(all Set, rng *rand.Rand) (Set, []int) {
		return all, someColumns(len(all.Columns), svmColumnShare, rng)
	})
}

// fitSVMs lets draw choose the rows and columns of each member.
func fitSVMs(set Set, o Options, members int, draw func(all Set, rng *rand.Rand) (Set, []int)) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	scaler, inputs := scaled(set)
	standard := Set{Columns: set.Columns, X: inputs, Y: set.Y, Weight: set.weighing(float64(len(set.X))).Weight}
	model := &classify.SVMs{Scaler: scaler, Members: make([]classify.SVM, members)}
	var done atomic.Int64
	return model, inParallel(members, func(i int) error {
		model.Members[i] = newSolver(draw(standard, o.random("svm", i))).solve()
		o.report("svm", int(done.Add(1)), members)
		return nil
	})
}
