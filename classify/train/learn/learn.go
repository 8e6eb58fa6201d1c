// Package learn has what every learner shares: the options, random numbers that
// depend only on the seed, work on all cores, and the loss.
package learn

import (
	"hash/fnv"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
)

// Options are the choices left to the caller. The zero value is valid.
type Options struct {
	Seed uint64
	// Progress, if set, hears how far a stage has come. It may be called from several goroutines.
	Progress func(stage string, done, total int)

	// SMOTE, PCA and Grid are options of the stack.
	SMOTE, PCA, Grid bool

	// Trees is the size of a forest. Zero means the usual size.
	Trees int
}

// Report tells Progress how far a stage has come.
func (o Options) Report(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

// Random returns the generator for the nth use of the seed for one purpose.
// Work that runs in parallel takes a generator each.
func (o Options) Random(purpose string, n int) *rand.Rand {
	return rand.New(rand.NewPCG(o.Seed, hash(purpose)+uint64(n)*0x9e3779b97f4a7c15))
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// InParallel calls job with 0 to n-1, on all cores.
func InParallel(n int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}

// Within returns options that report each stage as part of a view.
func (o Options) Within(view string) Options {
	inner := o
	inner.Progress = func(stage string, done, total int) { o.Report(view+" "+stage, done, total) }
	return inner
}

// A Recipe fits a predictor. It does not change the set.
type Recipe func(set dataset.Set, o Options) (classify.Predictor, error)
