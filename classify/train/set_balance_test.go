package train

import (
	"math"
	"testing"
)

func TestPrepareDropsShortcutsAndDampsFamilies(t *testing.T) {
	set := Set{Columns: []string{"obj", "page_command", "pdfsize"}}
	set.add([]float64{0, 0, 1}, false) // no PDF
	set.add([]float64{9, 1, 1}, false)
	set.add([]float64{0, 0, 2}, true)
	for i := range 2000 {
		set.add([]float64{5, 1, float64(i / 2)}, true) // one family, each row twice
	}
	prepared := prepare(set)
	malicious := prepared.class(true)
	if len(prepared.X) != 1002 || len(malicious.X) != 1001 {
		t.Fatalf("%d rows are left, %d of them malicious", len(prepared.X), len(malicious.X))
	}
	if ratio := 1000 * malicious.Weight[1] / malicious.Weight[0]; math.Abs(ratio-10) > 1e-6 {
		t.Errorf("a family of 1000 counts for %v single rows, want 10", ratio)
	}
}
