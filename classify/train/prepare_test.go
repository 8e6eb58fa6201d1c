package train

import (
	"math"
	"testing"

	"pdfverdict/classify/train/dataset"
)

func TestPrepareDropsShortcutsAndDampsFamilies(t *testing.T) {
	set := dataset.Set{Columns: []string{"obj", "page_command", "pdfsize"}}
	set.Add([]float64{0, 0, 1}, false) // no PDF
	set.Add([]float64{9, 1, 1}, false)
	set.Add([]float64{0, 0, 2}, true)
	for i := range 2000 {
		set.Add([]float64{5, 1, float64(i / 2)}, true) // one family, each row twice
	}
	prepared := prepare(set)
	malicious := prepared.Class(true)
	if len(prepared.X) != 1002 || len(malicious.X) != 1001 {
		t.Fatalf("%d rows are left, %d of them malicious", len(prepared.X), len(malicious.X))
	}
	if ratio := 1000 * malicious.Weight[1] / malicious.Weight[0]; math.Abs(ratio-10) > 1e-6 {
		t.Errorf("a family of 1000 counts for %v single rows, want 10", ratio)
	}
}
