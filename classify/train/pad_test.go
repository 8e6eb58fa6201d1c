package train

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func referenceSet(t *testing.T, view string) Set {
	t.Helper()
	return join(splitReference(defaultView(t, view)))
}

func TestPaddedCopiesKeepTheAttackAndStayPossible(t *testing.T) {
	set := referenceSet(t, "layout")
	malicious, benign, wrap := set.class(true), set.class(false), records(set.Columns)
	for name, pad := range map[string]padding{"stuff": stuff, "breed": breed, "graft": graft, "overlay": overlay} {
		made := 0
		for i, model := range benign.X {
			attack := wrap(malicious.X[i])
			row := pad(wrap(attack.values), wrap(model), Options{}.random(name, i))
			if row == nil {
				continue
			}
			made++
			result := wrap(row)
			if result.count("js") < attack.count("js") || result.count("javascript") < attack.count("javascript") {
				t.Fatalf("%s loses a script", name)
			}
			for column, x := range row {
				if position := strings.HasPrefix(set.Columns[column], "pos_"); math.IsNaN(x-x) || position && (x > 1 || x < 0 && x != -1) {
					t.Fatalf("%s makes %s %v", name, set.Columns[column], x)
				}
			}
		}
		if made < len(benign.X)/2 {
			t.Errorf("%s made only %d copies", name, made)
		}
	}
}

func TestDefaultModelDoubtsPaddedMalware(t *testing.T) {
	copies := paddedEveryWay(referenceSet(t, "layout"), 700, Options{}.random("test", 0))
	if v := verdicts(defaultView(t, "layout"), copies.X, defaultThresholds()); v.Total() != 700 || v.Clean > 21 {
		t.Errorf("of 700 padded copies: %+v", v)
	}
}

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

func TestReferenceRowsAreNewAndLikeTheirClass(t *testing.T) {
	set := boxSet(400, 1)
	reference := synthesiseReference(set, Options{})
	inside := 0
	for _, row := range reference.Malicious {
		if math.Abs(row[0]-1.5) < 0.35 && math.Abs(row[1]-1.5) < 0.35 {
			inside++
		}
	}
	if len(reference.Benign) != referenceBenign || inside < 400 || inside < len(reference.Malicious)*95/100 {
		t.Errorf("%d benign rows; %d of %d malicious ones are in the box", len(reference.Benign), inside, len(reference.Malicious))
	}
	// Small counts leave no room between rows, and rounding leads back to real ones.
	counts := Set{Columns: []string{"n"}, X: [][]float64{{0}, {1}, {2}}, Y: make([]bool, 3)}
	if rows := synthesise(counts, 10, Options{}.random("test", 0)).X; slices.ContainsFunc(rows, func(row []float64) bool { return row[0] <= 2 }) {
		t.Errorf("real rows are among %v", rows)
	}
}
