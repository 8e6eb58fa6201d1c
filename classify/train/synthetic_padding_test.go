package train

import (
	"math"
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
