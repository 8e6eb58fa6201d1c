package augment

import (
	"math"
	"testing"

	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

func TestSMOTEFillsInBetweenNeighbours(t *testing.T) {
	// The malicious rows lie on a line, in two clusters of six.
	set := dataset.Set{Columns: []string{"a", "b"}}
	for i := range 100 {
		x := float64(i%6 + i/6%2*1000)
		set.X, set.Y = append(set.X, []float64{100 + x, 200 + 2*x}), append(set.Y, i < 12)
	}
	grown := SMOTE(set, learn.Options{}.Random("test", 0))
	if malicious := len(grown.Class(true).X); malicious != 88 || len(grown.X) != 176 {
		t.Fatalf("%d of %d rows are malicious", malicious, len(grown.X))
	}
	for _, row := range grown.X[100:] {
		if math.Abs(row[1]-2*row[0]) > 1e-9 || row[0] > 105 && row[0] < 1100 || row[0] == math.Round(row[0]) {
			t.Errorf("%v is not between two neighbours", row)
		}
	}
}
