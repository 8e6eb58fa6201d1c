package train

import (
	"bytes"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/forest"
	"pdfverdict/classify/train/mlp"
	"pdfverdict/classify/train/traintest"
)

func TestRecipesLearnAndRepeatOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, recipe := range map[string]Recipe{"forest": forest.Fit, "mlp": mlp.Fit, "pair": Pair} {
		t.Run(name, func(t *testing.T) {
			var finished atomic.Bool
			runtime.GOMAXPROCS(1)
			file, predictor := traintest.ThroughFile(t, recipe, Options{Seed: 1, Trees: 15, Progress: func(_ string, done, total int) { finished.Store(done == total) }})
			traintest.ExpectBoxLearnt(t, predictor, 0.88)
			if !finished.Load() {
				t.Error("progress did not reach its end")
			}
			runtime.GOMAXPROCS(4)
			if again, _ := traintest.ThroughFile(t, recipe, Options{Seed: 1, Trees: 15}); !bytes.Equal(file, again) {
				t.Error("the same seed gives another model")
			}
			if other, _ := traintest.ThroughFile(t, recipe, Options{Seed: 2, Trees: 15}); bytes.Equal(file, other) {
				t.Error("another seed gives the same model")
			}
		})
	}
}

func TestRecipesRefuseWhatTheyCannotLearn(t *testing.T) {
	for want, set := range map[string]dataset.Set{
		"0 benign and 0 malicious": {Columns: []string{"x"}},
		"1 benign and 0 malicious": {Columns: []string{"x"}, X: [][]float64{{1}}, Y: []bool{false}},
		"no column":                {X: [][]float64{{}, {}}, Y: []bool{false, true}},
		"row 2, column x: NaN":     {Columns: []string{"x"}, X: [][]float64{{1}, {math.NaN()}}, Y: []bool{false, true}},
		"row 1, column x: 1e+300":  {Columns: []string{"x"}, X: [][]float64{{1e300}, {1}}, Y: []bool{false, true}},
	} {
		for _, recipe := range []Recipe{forest.Fit, mlp.Fit, Pair} {
			if _, err := recipe(set, Options{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
	}
}

func TestDefaultModelDoubtsPaddedMalware(t *testing.T) {
	copies := augment.Padded(traintest.ReferenceSet(t, "layout"), 700, Options{}.Random("test", 0))
	if v := verdicts(traintest.DefaultView(t, "layout"), copies.X, traintest.DefaultThresholds()); v.Total() != 700 || v.Clean > 21 {
		t.Errorf("of 700 padded copies: %+v", v)
	}
}
