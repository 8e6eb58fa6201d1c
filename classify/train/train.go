// Package train fits models to labelled rows.
//
// Start with Gather, which turns tables into a Set of rows for each view. Fit
// then runs a Recipe on each set, Improve teaches the sets to an existing model,
// and CrossValidation measures a recipe. The same sets and seed give the same
// model on any number of cores.
//
// The files are named in groups:
//
//	set*        the rows: their weights, their scales, and their columns by name
//	pair*       the recipe of the embedded model, which joins the next two
//	forest*     the random forest
//	mlp*        the network
//	stack*      the stacking recipe, with its boosters and options
//	svm*        the ensemble of support vector machines
//	synthetic*  rows that training makes up
//	improve*    retraining without the tables, and the check that it did no harm
//
// Package table reads the tables, measure and report judge a model, and the
// folder producers makes the embedded model's tables of ordinary files.
package train

import (
	"hash/fnv"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Options are the choices left to the caller. The zero value is valid.
type Options struct {
	Seed uint64
	// Progress, if set, hears how far a stage has come. It may be called from several goroutines.
	Progress func(stage string, done, total int)

	// SMOTE, PCA and Grid are options of the stack.
	SMOTE, PCA, Grid bool

	trees int // in a forest; 0 means defaultTrees
}

func (o Options) report(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

// within returns options that report each stage as part of a view.
func (o Options) within(view string) Options {
	inner := o
	inner.Progress = func(stage string, done, total int) { o.report(view+" "+stage, done, total) }
	return inner
}

// random returns the generator for the nth use of the seed for one purpose.
// Work that runs in parallel takes a generator each.
func (o Options) random(purpose string, n int) *rand.Rand {
	return rand.New(rand.NewPCG(o.Seed, hash(purpose)+uint64(n)*0x9e3779b97f4a7c15))
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// inParallel calls job with 0 to n-1, on all cores.
func inParallel(n int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}
