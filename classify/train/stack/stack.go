// Package stack fits a forest, an MLP and three boosters, and a meta-learner over
// their scores. Start at Fit.
package stack

import (
	"fmt"
	"slices"
	"sync/atomic"

	"pdfverdict/classify"
	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/measure"
)

// innerFolds give the meta-learner its rows. Each costs a fit of every member.
const innerFolds = 3

// Fit is the recipe for a forest, an MLP and three boosters under a boosted
// meta-learner. That learns only from scores which the members gave to rows
// they had not seen, or it would trust whichever of them remembers best.
func Fit(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	if err := set.Check(); err != nil {
		return nil, err
	}
	folds, err := measure.Folds(set.Y, nil, innerFolds, o.Seed)
	if err != nil {
		return nil, fmt.Errorf("the stack splits its own rows into folds: %w", err)
	}
	slots := candidateSlots(o.Grid)
	candidates := slices.Concat(slots...)
	s := &stacker{options: o, fits: innerFolds*len(candidates) + len(slots)}
	scores, err := s.outOfFold(set, folds, candidates)
	if err != nil {
		return nil, err
	}
	winners := bestOfEach(slots, scores, set)
	stack, err := s.fit(set, dataset.Pick(candidates, winners))
	if err != nil {
		return nil, err
	}
	meta := dataset.Set{Columns: make([]string, len(winners)+1), Y: set.Y, Weight: set.Weight}
	for _, row := range scores {
		meta.X = append(meta.X, classify.MetaRow(dataset.Pick(row, winners)))
	}
	stack.Meta = *metaLearner().fit(meta, o.Random("meta", 0))
	return stack, nil
}

// metaLearner is shallow, since it has few columns and few mistakes to learn from.
func metaLearner() booster { return booster{grow: byDepth, depth: 1, rounds: 200, rate: 0.1} }

// A stacker fits members, and counts them for the progress report.
type stacker struct {
	options learn.Options
	fits    int
	done    atomic.Int64
}

// fit returns a stack without its meta-learner. SMOTE and PCA are fitted here,
// so that they never see a row that is held out.
func (s *stacker) fit(set dataset.Set, recipes []learn.Recipe) (*classify.Stack, error) {
	stack := &classify.Stack{Members: make([]classify.Predictor, len(recipes))}
	if s.options.SMOTE {
		set = augment.SMOTE(set, s.options.Random("smote", 0))
	}
	if s.options.PCA {
		var err error
		if set, stack.Projection, err = pca(set); err != nil {
			return nil, err
		}
	}
	return stack, learn.InParallel(len(recipes), func(i int) (err error) {
		stack.Members[i], err = recipes[i](set, learn.Options{Seed: s.options.Seed + uint64(i), Trees: s.options.Trees})
		s.options.Report("stack", int(s.done.Add(1)), s.fits)
		return err
	})
}

// outOfFold returns, for each row, the score of each recipe when fitted without it.
func (s *stacker) outOfFold(set dataset.Set, folds []measure.Fold, recipes []learn.Recipe) ([][]float64, error) {
	scores := make([][]float64, len(set.X))
	return scores, learn.InParallel(len(folds), func(i int) error {
		stack, err := s.fit(set.Subset(folds[i].Train), recipes)
		if err != nil {
			return err
		}
		for _, row := range folds[i].Test {
			seen := stack.Projection.Apply(set.X[row])
			for _, member := range stack.Members {
				_, score := member.Predict(seen)
				scores[row] = append(scores[row], score)
			}
		}
		return nil
	})
}
