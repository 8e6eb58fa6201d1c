package stack

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/traintest"
)

func TestStackLearnsAndIsReproducible(t *testing.T) {
	file, stack := traintest.ThroughFile(t, Fit, learn.Options{Trees: 5})
	traintest.ExpectBoxLearnt(t, stack, 0.95)
	if again, _ := traintest.ThroughFile(t, Fit, learn.Options{Trees: 5}); !bytes.Equal(file, again) {
		t.Error("the same seed gives another model")
	}
}

func TestStackWithEveryOption(t *testing.T) {
	_, loaded := traintest.ThroughFile(t, Fit, learn.Options{Trees: 5, SMOTE: true, PCA: true, Grid: true})
	traintest.ExpectBoxLearnt(t, loaded, 0.85)
	if stack := loaded.(*classify.Stack); len(stack.Members) != 5 || len(stack.Projection.Axes) != 3 {
		t.Errorf("%d members on %d axes, want 5 on 3, as one column repeats another", len(stack.Members), len(stack.Projection.Axes))
	}
}

func TestStackNeedsTwoRowsOfEachLabel(t *testing.T) {
	set := dataset.Set{Columns: []string{"a"}, X: [][]float64{{1}, {2}, {3}, {4}}, Y: []bool{true, false, false, false}}
	if _, err := Fit(set, learn.Options{}); err == nil || !strings.Contains(err.Error(), "two or more rows") {
		t.Errorf("got %v", err)
	}
}

// memoriser scores 1 for a row that it was fitted on, and 0 for any other.
type memoriser [][]float64

func (p memoriser) Predict(row []float64) (votes, score float64) {
	score = learn.Target(slices.ContainsFunc(p, func(seen []float64) bool { return slices.Equal(seen, row) }))
	return score, score
}

func TestMetaLearnerSeesOnlyUnseenRows(t *testing.T) {
	set := traintest.BoxSet(90, 1)
	folds, _ := measure.Folds(set.Y, nil, innerFolds, 1)
	remember := func(set dataset.Set, _ learn.Options) (classify.Predictor, error) { return memoriser(set.X), nil }
	scores, err := (&stacker{options: learn.Options{SMOTE: true}}).outOfFold(set, folds, []learn.Recipe{remember})
	if all := slices.Concat(scores...); err != nil || len(all) != 90 || slices.Max(all) > 0 {
		t.Errorf("got %v, %v", all, err)
	}
}

func TestGridPicksTheLeastLossOfEachSlot(t *testing.T) {
	slots := [][]learn.Recipe{make([]learn.Recipe, 1), make([]learn.Recipe, 3), make([]learn.Recipe, 2)}
	scores := [][]float64{{0.1, 0.6, 0.9, 0.99, 0.7, 0.2}, {0.5, 0.4, 0.1, 0.9, 0.3, 0.2}}
	if got := bestOfEach(slots, scores, dataset.Set{Y: []bool{true, false}}); !slices.Equal(got, []int{0, 2, 4}) {
		t.Errorf("got %v", got)
	}
}
