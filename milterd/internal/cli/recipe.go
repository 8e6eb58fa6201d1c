package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train"
)

// addRecipeFlags declares the flags that `train` and `eval --folds` share.
func addRecipeFlags(cmd *cobra.Command, recipe *string, o *train.Options) {
	flags := cmd.Flags()
	flags.StringVar(recipe, "recipe", train.DefaultRecipe, "the `NAME` of what to fit: "+strings.Join(train.RecipeNames(), ", "))
	flags.Uint64Var(&o.Seed, "seed", 1, "the same `NUMBER` and rows give the same result")
	flags.BoolVar(&o.SMOTE, "smote", false, "stack: even out the labels with made-up rows")
	flags.BoolVar(&o.PCA, "pca", false, "stack: learn from the principal components of the columns")
	flags.BoolVar(&o.Grid, "grid", false, "stack: search for the boosters' best depth and rate")
}

func checkRecipe(recipe string, o train.Options) error {
	if _, err := train.Named(recipe); err != nil {
		return err
	}
	if recipe != "stack" && (o.SMOTE || o.PCA || o.Grid) {
		return errors.New("--smote, --pca and --grid need --recipe stack")
	}
	return nil
}

// trainingProgress prints plain lines, since stages run side by side: one when
// a stage ends, and one every few seconds between.
func trainingProgress(out io.Writer) func(stage string, done, total int) {
	const interval = 3 * time.Second
	var mutex sync.Mutex
	last := time.Now()
	return func(stage string, done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if done == total || time.Since(last) >= interval {
			fmt.Fprintf(out, "%s: %d of %d\n", stage, done, total)
			last = time.Now()
		}
	}
}
