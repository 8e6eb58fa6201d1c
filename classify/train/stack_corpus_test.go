//go:build corpus

package train

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/table"
)

// dataTables reads the public tables that match a pattern.
func dataTables(t *testing.T, pattern string) []*table.Table {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "tables", pattern+".csv.gz"))
	if len(paths) == 0 {
		t.Fatalf("set PDFVERDICT_DATA to the folder that holds tables/%s.csv.gz", pattern)
	}
	var tables []*table.Table
	for _, path := range paths {
		read, err := table.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		tables = append(tables, read)
	}
	return tables
}

// The rows are shuffled and lose their names, so that neither can give a label away.
func TestStackOnPublicBenchmarks(t *testing.T) {
	for name, least := range map[string]float64{"cic-evasive-2022": 0.994, "enhanced-pdfmal-2022": 0.989} {
		t.Run(name, func(t *testing.T) {
			tables := dataTables(t, name)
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
