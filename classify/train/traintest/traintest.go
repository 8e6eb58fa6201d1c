// Package traintest has the rows and checks that the tests of the learners share.
package traintest

import (
	"math"
	"math/rand/v2"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/config"
)

// BoxSet has malicious rows inside a box in the first two columns, which no
// straight line separates. The third column repeats the first and the fourth is noise.
func BoxSet(rows int, seed uint64) dataset.Set {
	rng := rand.New(rand.NewPCG(seed, 0))
	set := dataset.Set{Columns: []string{"a", "b", "twice a", "noise"}}
	for range rows {
		a, b := 1+rng.Float64(), 1+rng.Float64()
		set.X = append(set.X, []float64{a, b, 2 * a, rng.Float64()})
		set.Y = append(set.Y, math.Abs(a-1.5) < 0.3 && math.Abs(b-1.5) < 0.3)
	}
	return set
}

// ExpectBoxLearnt fails unless p has at least that accuracy on new rows of BoxSet.
func ExpectBoxLearnt(t *testing.T, p classify.Predictor, least float64) {
	t.Helper()
	unseen, right := BoxSet(500, 99), 0.0
	for row, values := range unseen.X {
		if _, score := p.Predict(values); score > 0.5 == unseen.Y[row] {
			right++
		}
	}
	if right/500 < least {
		t.Errorf("accuracy is %v, want %v", right/500, least)
	}
}

// ThroughFile fits a recipe to the box, and returns its model file and what loads from it.
func ThroughFile(t *testing.T, recipe learn.Recipe, o learn.Options) ([]byte, classify.Predictor) {
	t.Helper()
	set := BoxSet(300, 1)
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

// DefaultThresholds are those of an empty configuration.
func DefaultThresholds() classify.Thresholds {
	t := config.Default().Thresholds
	return classify.Thresholds{MaliciousScore: t.MaliciousScore, MinAgreement: t.MinAgreement}
}

// DefaultView returns a view of the embedded model.
func DefaultView(t *testing.T, name string) *classify.View {
	t.Helper()
	model, err := classify.Default()
	if err != nil {
		t.Fatal(err)
	}
	for i := range model.Views {
		if model.Views[i].Name == name {
			return &model.Views[i]
		}
	}
	t.Fatalf("the default model has no view %s", name)
	return nil
}

// ReferenceSet returns the reference rows of such a view.
func ReferenceSet(t *testing.T, view string) dataset.Set {
	t.Helper()
	return dataset.Join(dataset.SplitReference(DefaultView(t, view)))
}
