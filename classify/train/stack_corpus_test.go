//go:build corpus

package train

import (
	"math/rand/v2"
	"testing"

	"pdfverdict/classify/train/measure"
)

// The rows are shuffled and lose their names, so that neither can give a label away.
func TestStackOnPublicBenchmarks(t *testing.T) {
	for name, least := range map[string]float64{"cic-evasive-2022": 0.994, "enhanced-pdfmal-2022": 0.989} {
		t.Run(name, func(t *testing.T) {
			tables := publicTables(t, name+".csv.gz")
			rows := tables[0].Rows
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			for i := range rows {
				rows[i].Name = ""
			}
			s := crossValidate(t, CrossValidation{Recipe: "stack", Folds: 5, By: measure.ByRow, Options: Options{Seed: 1}}, tables...)
			t.Logf("accuracy %.4f, F1 %.4f, ROC area %.4f", s.Accuracy.Value, s.F1.Value, s.AUC.Value)
			if s.Accuracy.Value < least {
				t.Errorf("accuracy is below %v", least)
			}
		})
	}
}
