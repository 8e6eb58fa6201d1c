package augment

import (
	"math"
	"strings"
	"testing"

	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

func TestPaddedCopiesKeepTheAttackAndStayPossible(t *testing.T) {
	set := traintest.ReferenceSet(t, "layout")
	malicious, benign, wrap := set.Class(true), set.Class(false), records(set.Columns)
	for name, pad := range map[string]padding{"mimic": mimic, "evolve": evolve, "inject": inject, "overlay": overlay} {
		made := 0
		for i, model := range benign.X {
			attack := wrap(malicious.X[i])
			row := pad(wrap(attack.values), wrap(model), learn.Options{}.Random(name, i))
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
