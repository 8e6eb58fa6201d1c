package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pdfverdict/classify"
)

var testThresholds = classify.Thresholds{MaliciousScore: 0.62, MinAgreement: 0.5}

func outcome(malicious bool, score float64) Outcome {
	return Outcome{Malicious: malicious, Opinion: testThresholds.Judge(score, score)}
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-4) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestSummaryWorkedByHand(t *testing.T) {
	s := Summarise([]Outcome{
		outcome(true, 0.9), outcome(true, 0.8), outcome(false, 0.8), outcome(true, 0.5),
		outcome(true, 0.2), outcome(false, 0.1), outcome(false, 0),
	})
	if want := (Confusion{3, 1, 1, 2}); s.Confusion != want {
		t.Errorf("confusion is %+v", s.Confusion)
	}
	near(t, "accuracy", s.Accuracy.Value, 5./7)
	near(t, "precision", s.Precision.Value, 3./4)
	near(t, "recall", s.Recall.Value, 3./4)
	near(t, "F1", s.F1.Value, 3./4)
	near(t, "AUC", s.AUC.Value, 9.5/12)
	near(t, "PR area", s.PRAUC.Value, (1+2./3+3./4+4./5)/4)
	near(t, "detection, which cannot split a tie,", s.Detection[0].Value, 1./4)
	near(t, "uncertain", s.Uncertain.Value, 1./7)
	near(t, "held", s.Held.Value, 1./3)
	near(t, "stopped", s.Stopped.Value, 3./4)
	for _, f := range s.figures() {
		if !(0 <= f.Low && f.Low <= f.Value && f.Value <= f.High && f.High <= 1) {
			t.Errorf("%+v is out of order", *f)
		}
	}
}

func TestOneLabelLeavesFiguresUnknown(t *testing.T) {
	s := Summarise([]Outcome{outcome(false, 0), outcome(false, 0.1)})
	if s.AUC.Known() || s.Recall.Known() || s.Precision.Known() || s.Detection[0].Known() || s.Accuracy.Value != 1 {
		t.Errorf("got %+v", s)
	}
	if Summarise(nil).Accuracy.Known() {
		t.Error("no rows have an accuracy")
	}
}

func TestWilsonInterval(t *testing.T) {
	near(t, "low of 81/263", Share(81, 263).Low, 0.2553)
	near(t, "high of 81/263", Share(81, 263).High, 0.3662)
	near(t, "high of 0/20", Share(0, 20).High, 0.1611)
}

func TestTwoRowsProveLittle(t *testing.T) {
	if s := Summarise([]Outcome{outcome(false, 0), outcome(true, 1)}); s.AUC.Value != 1 || s.AUC.Low > 0.5 || s.PRAUC.Low > 0.5 {
		t.Errorf("got %+v and %+v", s.AUC, s.PRAUC)
	}
}

func TestCopiesDoNotNarrowIntervals(t *testing.T) {
	var alone, grouped []Outcome
	for i := range 1000 {
		o := outcome(true, float64(min(i%10, 1)))
		alone = append(alone, o)
		o.Group = fmt.Sprint(i % 10)
		grouped = append(grouped, o)
	}
	if a, g := Summarise(alone).Recall, Summarise(grouped).Recall; a.Low < 0.87 || g.Low > 0.75 {
		t.Errorf("recall is %+v for 1000 rows and %+v for 10 families", a, g)
	}
}

func TestAUCIsTheShareOfPairsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.IntRange(0, 5), 1, 20)
		benign, malicious := scores.Draw(t, "benign"), scores.Draw(t, "malicious")
		var outcomes []Outcome
		pairs := 0.0
		for _, m := range malicious {
			outcomes = append(outcomes, outcome(true, float64(m)/5))
			for _, b := range benign {
				pairs += float64(min(max(m-b, -1), 1)+1) / 2
			}
		}
		for _, b := range benign {
			outcomes = append(outcomes, outcome(false, float64(b)/5))
		}
		if got, want := rank(outcomes).steps().auc(), pairs/float64(len(benign)*len(malicious)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCalibration(t *testing.T) {
	bands := Calibration([]Outcome{outcome(true, 1), outcome(false, 0.9), outcome(false, 0)})
	if len(bands) != 2 || bands[1].MeanScore != 0.95 || bands[1].Malicious.Value != 0.5 {
		t.Errorf("got %+v", bands)
	}
}

func TestRowFoldsAreStratified(t *testing.T) {
	labels := append(make([]bool, 90), slices.Repeat([]bool{true}, 10)...)
	folds, err := Folds(labels, nil, 5, 1)
	if err != nil {
		t.Fatal(err)
	}
	var tested []int
	for _, fold := range folds {
		if len(fold.Train) != 80 || len(fold.Test) != 20 || labels[fold.Test[17]] || !labels[fold.Test[18]] {
			t.Errorf("fold tests %v", fold.Test)
		}
		tested = append(tested, fold.Test...)
	}
	if slices.Sort(tested); len(slices.Compact(tested)) != 100 {
		t.Error("some rows are never tested")
	}
	if other, _ := Folds(labels, nil, 5, 2); slices.Equal(other[0].Test, folds[0].Test) {
		t.Error("the seed changes nothing")
	}
}

func TestGroupsStayTogether(t *testing.T) {
	labels, groups := make([]bool, 200), make([]string, 200)
	for i := range labels {
		labels[i], groups[i] = i%3 == 0, fmt.Sprint(i*i%17)
	}
	folds, err := Folds(labels, groups, 4, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, fold := range folds {
		if len(fold.Test) == 0 {
			t.Error("a fold is empty")
		}
		for _, test := range fold.Test {
			if slices.ContainsFunc(fold.Train, func(row int) bool { return groups[row] == groups[test] }) {
				t.Fatalf("group %s is on both sides", groups[test])
			}
		}
	}
}

func TestImpossibleFolds(t *testing.T) {
	labels := []bool{true, true, false, false}
	for want, c := range map[string]struct {
		groups []string
		n      int
	}{"2 or more": {nil, 1}, "fewer folds": {nil, 5}, "one label alone": {[]string{"a", "a", "b", "c"}, 2}} {
		if _, err := Folds(labels, c.groups, c.n, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
