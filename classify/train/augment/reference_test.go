package augment

import (
	"math"
	"slices"
	"testing"

	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

func TestReferenceRowsAreNewAndLikeTheirClass(t *testing.T) {
	set := traintest.BoxSet(400, 1)
	reference := Reference(set, nil, learn.Options{})
	inside := 0
	for _, row := range reference.Malicious {
		if math.Abs(row[0]-1.5) < 0.35 && math.Abs(row[1]-1.5) < 0.35 {
			inside++
		}
	}
	if len(reference.Benign) != 600 || inside < 400 || inside < len(reference.Malicious)*95/100 {
		t.Errorf("%d benign rows; %d of %d malicious ones are in the box", len(reference.Benign), inside, len(reference.Malicious))
	}
	// Small counts leave no room between rows, and rounding leads back to real ones.
	counts := dataset.Set{Columns: []string{"n"}, X: [][]float64{{0}, {1}, {2}}, Y: make([]bool, 3)}
	if rows := synthesise(counts, 10, learn.Options{}.Random("test", 0)).X; slices.ContainsFunc(rows, func(row []float64) bool { return row[0] <= 2 }) {
		t.Errorf("real rows are among %v", rows)
	}
}
