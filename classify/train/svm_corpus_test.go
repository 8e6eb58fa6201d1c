//go:build corpus

package train

import (
	"math/rand/v2"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/svm"
	"pdfverdict/classify/train/traintest"
)

func baggedSVMs(set dataset.Set, o Options) (classify.Predictor, error) {
	return svm.FitEnsemble(set, o, svm.Members, func(all dataset.Set, rng *rand.Rand) (dataset.Set, []int) {
		return all.Subset(dataset.NewSampler(dataset.Set{X: all.X}).Draw(len(all.X), rng)), dataset.SomeColumns(len(all.Columns), 1, rng)
	})
}

func layoutSet(t *testing.T, pattern string) dataset.Set {
	t.Helper()
	columns := publicTables(t, "layout/modern-ben.csv.gz")[0].Columns
	materials, err := Gather(publicTables(t, pattern), []classify.View{{Columns: columns}})
	if err != nil {
		t.Fatal(err)
	}
	return materials[0].Set
}

func countVerdicts(p classify.Predictor, set dataset.Set) (verdicts measure.Verdicts) {
	for _, row := range set.X {
		verdicts.Add(traintest.DefaultThresholds().Judge(p.Predict(row)).Verdict, 1)
	}
	return verdicts
}

// The gdkde rows are a gradient attack on an SVM. They are only ever measured.
func TestSVMEnsemblesOnTheGradientAttack(t *testing.T) {
	all, attacks := layoutSet(t, "layout/*"), layoutSet(t, "evasion/*_gdkde.csv.gz")
	folds, err := measure.Folds(all.Y, all.Families(), 5, 1)
	if err != nil {
		t.Fatal(err)
	}
	seen, ordinary := prepare(all.Subset(folds[0].Train)), prepare(all.Subset(folds[0].Test)).Class(false)
	stopped := map[string]int{}
	for name, recipe := range map[string]Recipe{"one": oneSVM, "bagged": baggedSVMs, "subsets": svm.Fit} {
		p, err := recipe(seen, Options{Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		verdicts, benign := countVerdicts(p, attacks), countVerdicts(p, ordinary)
		stopped[name] = verdicts.Stopped()
		t.Logf("%s: attacks %+v, unseen benign rows %+v", name, verdicts, benign)
		if 100*benign.Stopped() > benign.Total() {
			t.Errorf("%s holds more than 1%% of benign rows", name)
		}
	}
	if stopped["subsets"] < max(stopped["one"], stopped["bagged"]) {
		t.Errorf("column subsets do not stop the most: %v", stopped)
	}
}

func oneSVM(set dataset.Set, o Options) (classify.Predictor, error) {
	return svm.FitEnsemble(set, o, 1, func(all dataset.Set, rng *rand.Rand) (dataset.Set, []int) {
		return all, dataset.SomeColumns(len(all.Columns), 1, rng)
	})
}
