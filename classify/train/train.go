// Package train fits models to labelled rows.
//
// Start with Recipe: it turns a Set into a classify.Predictor. The same set and
// seed give the same predictor on any number of cores.
package train

import (
	"hash/fnv"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"

	"pdfverdict/classify"
)

// A Recipe fits a predictor. It does not change the set.
type Recipe func(set Set, o Options) (classify.Predictor, error)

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
