package train

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/table"
	"pdfverdict/classify/train/traintest"
)

func crossValidate(t *testing.T, cv CrossValidation, tables ...*table.Table) measure.Summary {
	t.Helper()
	trials, err := cv.Run(tables)
	if err != nil {
		t.Fatal(err)
	}
	var outcomes []measure.Outcome
	for _, trial := range trials {
		outcomes = append(outcomes, trial.Outcomes(traintest.DefaultThresholds(), cv.By)...)
	}
	return measure.Summarise(outcomes)
}

// Sixty files with random labels, five copies of each, can only be remembered.
func TestGroupedFoldsExposeRemembering(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	tables := []*table.Table{{Name: "benign", Columns: []string{"a", "b"}}, {Name: "malicious", Columns: []string{"a", "b"}}}
	for i := range 60 {
		row := table.Row{Source: fmt.Sprint(i), Label: table.Benign + table.Label(i%2), Values: []float64{rng.Float64(), rng.Float64()}}
		tables[i%2].Rows = append(tables[i%2].Rows, row, row, row, row, row, table.Row{Values: row.Values})
	}
	for by, remembers := range map[measure.Grouping]bool{measure.ByRow: true, measure.ByFamily: false, measure.BySource: false} {
		s := crossValidate(t, CrossValidation{Recipe: "forest", Folds: 5, By: by, Options: Options{Trees: 11}}, tables...)
		if s.Benign.Total() != 150 || s.Malicious.Total() != 150 {
			t.Errorf("by %s, the rows counted are %+v and %+v", by, s.Benign, s.Malicious)
		}
		if accuracy := s.Accuracy.Value; remembers && accuracy < 0.95 || !remembers && accuracy > 0.7 {
			t.Errorf("by %s, accuracy is %v", by, accuracy)
		}
	}
}
