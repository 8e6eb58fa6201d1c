package train

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/traintest"
)

func boxModel(t *testing.T, recipe string) *classify.Model {
	t.Helper()
	model, err := Fit([]Material{{View: "box", Set: traintest.BoxSet(600, 1)}}, recipe, Options{Trees: 15})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// oddSource lies inside the malicious box, but has more noise than any row before it.
func oddSource(seed uint64) dataset.Set {
	set := traintest.BoxSet(100, seed).Class(true)
	for row := range set.X {
		set.X[row][3] += 3
		set.Y[row] = false
	}
	return set
}

func TestImproveLearnsASourceAndKeepsDetection(t *testing.T) {
	thresholds := traintest.DefaultThresholds()
	for _, recipe := range []string{"forest", "pair"} {
		old, materials := boxModel(t, recipe), []Material{{View: "box", Set: oddSource(2), Inputs: []string{"odd rows"}}}
		before, _ := old.Encode()
		improved, err := Improve(old, materials, Options{})
		if err != nil {
			t.Fatal(err)
		}
		unseen, malware := oddSource(3).X, traintest.BoxSet(600, 4).Class(true).X
		was, now := &old.Views[0], &improved.Views[0]
		if a, b := verdicts(was, unseen, thresholds), verdicts(now, unseen, thresholds); a.Stopped() < 10 || b.Stopped() > a.Stopped()/5 {
			t.Errorf("%s: the source's other rows were %+v and are %+v", recipe, a, b)
		}
		if a, b := verdicts(was, malware, thresholds), verdicts(now, malware, thresholds); b.Clean > a.Clean+2 {
			t.Errorf("%s: malware was %+v and is %+v", recipe, a, b)
		}
		if after, _ := old.Encode(); !slices.Equal(before, after) || !strings.Contains(improved.Describe(), "odd rows") {
			t.Errorf("%s: the old model changed, or the new one says only %q", recipe, improved.Describe())
		}
	}
}

func TestNewMalwareIsCondemnedThoughTheMLPPassesIt(t *testing.T) {
	campaign := func(seed uint64) dataset.Set { // far outside the malicious box
		set := traintest.BoxSet(40, seed)
		for row, values := range set.X {
			set.X[row], set.Y[row] = []float64{values[0] / 2, values[1] / 2, values[2] / 2, values[3]}, true
		}
		return set
	}
	old, unseen := boxModel(t, "pair"), campaign(3).X
	improved, err := Improve(old, []Material{{View: "box", Set: campaign(2)}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	was, now := verdicts(&old.Views[0], unseen, traintest.DefaultThresholds()), verdicts(&improved.Views[0], unseen, traintest.DefaultThresholds())
	if was.Clean != 40 || now.Malicious < 32 {
		t.Errorf("the campaign's other rows were %+v and are %+v", was, now)
	}
}

func TestWrongLabelsAreFoundHarmful(t *testing.T) {
	old := boxModel(t, "forest")
	for want, malicious := range map[string]bool{"wreck detection": true, "hold ordinary mail": false} {
		set := traintest.BoxSet(600, 2).Class(malicious)
		set.Y = slices.Repeat([]bool{!malicious}, len(set.X))
		materials := []Material{{View: "box", Set: set}}
		improved, err := Improve(old, materials, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := Harm(Compare(old, improved, materials, traintest.DefaultThresholds())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestImproveSaysWhenItCannot(t *testing.T) {
	bare := boxModel(t, "forest")
	bare.Views[0].Reference = classify.Reference{}
	for want, model := range map[string]*classify.Model{"pair and forest": boxModel(t, "mlp"), "too few reference rows": bare} {
		if _, err := Improve(model, []Material{{View: "box", Set: oddSource(2)}}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
