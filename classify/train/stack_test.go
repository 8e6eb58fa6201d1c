package train

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
)

// throughFile fits a recipe to the box, and returns its model file and what loads from it.
func throughFile(t *testing.T, recipe Recipe, o Options) ([]byte, classify.Predictor) {
	t.Helper()
	set := boxSet(300, 1)
	fitted, err := recipe(set, o)
	if err != nil {
		t.Fatal(err)
	}
	file, err := (&classify.Model{Views: []classify.View{{Name: "box", Columns: set.Columns, Predictor: fitted}}}).Encode()
	if err != nil {
		t.Fatal(err)
	}
	model, err := classify.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return file, model.Views[0].Predictor
}

func TestStackLearnsAndIsReproducible(t *testing.T) {
	file, stack := throughFile(t, Stack, Options{trees: 5})
	expectBoxLearnt(t, stack, 0.95)
	if again, _ := throughFile(t, Stack, Options{trees: 5}); !bytes.Equal(file, again) {
		t.Error("the same seed gives another model")
	}
}

func TestStackWithEveryOption(t *testing.T) {
	_, loaded := throughFile(t, Stack, Options{trees: 5, SMOTE: true, PCA: true, Grid: true})
	expectBoxLearnt(t, loaded, 0.85)
	if stack := loaded.(*classify.Stack); len(stack.Members) != 5 || len(stack.Projection.Axes) != 3 {
		t.Errorf("%d members on %d axes, want 5 on 3, as one column repeats another", len(stack.Members), len(stack.Projection.Axes))
	}
}

func TestStackNeedsTwoRowsOfEachLabel(t *testing.T) {
	set := Set{Columns: []string{"a"}, X: [][]float64{{1}, {2}, {3}, {4}}, Y: []bool{true, false, false, false}}
	if _, err := Stack(set, Options{}); err == nil || !strings.Contains(err.Error(), "two or more rows") {
		t.Errorf("got %v", err)
	}
}

// parrot scores 1 for a row that it was fitted on, and 0 for any other.
type parrot [][]float64

func (p parrot) Predict(row []float64) (votes, score float64) {
	score = target(slices.ContainsFunc(p, func(seen []float64) bool { return slices.Equal(seen, row) }))
	return score, score
}

func TestMetaLearnerSeesOnlyUnseenRows(t *testing.T) {
	set := boxSet(90, 1)
	folds, _ := measure.Folds(set.Y, nil, innerFolds, 1)
	remember := func(set Set, _ Options) (classify.Predictor, error) { return parrot(set.X), nil }
	scores, err := (&stacker{options: Options{SMOTE: true}}).outOfFold(set, folds, []Recipe{remember})
	if all := slices.Concat(scores...); err != nil || len(all) != 90 || slices.Max(all) > 0 {
		t.Errorf("got %v, %v", all, err)
	}
}

func TestGridPicksTheLeastLossOfEachSeat(t *testing.T) {
	seats := [][]Recipe{make([]Recipe, 1), make([]Recipe, 3), make([]Recipe, 2)}
	scores := [][]float64{{0.1, 0.6, 0.9, 0.99, 0.7, 0.2}, {0.5, 0.4, 0.1, 0.9, 0.3, 0.2}}
	if got := bestOfEach(seats, scores, Set{Y: []bool{true, false}}); !slices.Equal(got, []int{0, 2, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestSMOTEFillsInBetweenNeighbours(t *testing.T) {
	// The malicious rows lie on a line, in two clusters of six.
	set := Set{Columns: []string{"a", "b"}}
	for i := range 100 {
		x := float64(i%6 + i/6%2*1000)
		set.X, set.Y = append(set.X, []float64{100 + x, 200 + 2*x}), append(set.Y, i < 12)
	}
	grown := smote(set, Options{}.random("test", 0))
	if malicious := len(grown.class(true).X); malicious != 88 || len(grown.X) != 176 {
		t.Fatalf("%d of %d rows are malicious", malicious, len(grown.X))
	}
	for _, row := range grown.X[100:] {
		if math.Abs(row[1]-2*row[0]) > 1e-9 || row[0] > 105 && row[0] < 1100 || row[0] == math.Round(row[0]) {
			t.Errorf("%v is not between two neighbours", row)
		}
	}
}
