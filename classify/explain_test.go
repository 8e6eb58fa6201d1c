package classify

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/features/raw"
)

// scriptsAndFonts adds 0.6 for a script and takes 0.2 for many fonts. It ignores the size.
type scriptsAndFonts struct{}

func (scriptsAndFonts) Predict(row []float64) (votes, score float64) {
	score = 0.3 + 0.6*min(row[0], 1)
	if row[1] > 50 {
		score -= 0.2
	}
	return score, score
}

// explainable has ordinary files whose size follows their fonts.
func explainable(t *testing.T, references int) *Classifier {
	t.Helper()
	view := View{Name: "v", Columns: []string{"count_js", "count_font", "size"}, Predictor: scriptsAndFonts{}}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range references {
		fonts := float64(1 + i%21)
		view.Reference.Benign = append(view.Reference.Benign, []float64{0, fonts, fonts * 1000 * (1 + random.Float64()/5)})
	}
	c, err := (&Model{Views: []View{view}}).Bind([]string{"size", "count_font", "count_js"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestExplainFindsTheTrueWeights(t *testing.T) {
	c, row := explainable(t, 210), []float64{5000, 80, 2}
	e := c.Explain(row, testThresholds)
	var texts []string
	for _, reason := range e.Reasons {
		texts = append(texts, reason.Text)
	}
	if diff := cmp.Diff([]string{
		"scripts: 2 (typically 0); raises the score by 0.59",
		"font entries: 80 (typically 11); lowers the score by 0.20",
	}, texts); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(e, c.Explain(row, testThresholds)); diff != "" {
		t.Errorf("a second explanation differs: %s", diff)
	}
}

func TestWhatNearlyAllFilesShareIsNoReason(t *testing.T) {
	c := explainable(t, 50)
	c.views[0].Reference.Benign[0][0] = 1
	if e := c.Explain([]float64{11000, 10, 0}, testThresholds); len(e.Reasons) > 0 {
		t.Errorf("got %+v", e.Reasons)
	}
}

func distanceIn(t *testing.T, e Explanation) (distance float64) {
	t.Helper()
	_, figure, _ := strings.Cut(e.DistanceText, "at distance ")
	if _, err := fmt.Sscan(figure, &distance); err != nil {
		t.Fatalf("%q: %v", e.DistanceText, err)
	}
	return distance
}

func TestDistanceSeesAnOddCombinationOfUsualValues(t *testing.T) {
	c := explainable(t, 210)
	usual, odd := c.Explain([]float64{11000, 10, 0}, testThresholds), c.Explain([]float64{20000, 2, 0}, testThresholds)
	if distanceIn(t, usual) > 1 || !strings.HasPrefix(usual.DistanceText, "built as usual") || len(usual.Reasons) > 0 {
		t.Errorf("a usual file gets %+v", usual)
	}
	if distanceIn(t, odd) < 5 || !strings.HasPrefix(odd.DistanceText, "built very unusually") {
		t.Errorf("an odd file gets %+v", odd)
	}
}

func TestExplainWithFewReferenceRows(t *testing.T) {
	if e := explainable(t, 0).Explain([]float64{1, 1, 1}, testThresholds); e.Reasons != nil || e.DistanceText != "" {
		t.Errorf("without any: %+v", e)
	}
	if e := explainable(t, 2).Explain([]float64{1e30, -1, 1}, testThresholds); math.IsNaN(distanceIn(t, e)) || math.IsInf(distanceIn(t, e), 0) || e.Reasons == nil {
		t.Errorf("with two: %+v", e)
	}
}

func TestEveryColumnHasAPhrase(t *testing.T) {
	for _, column := range raw.Columns {
		if phrase := Phrase(column); phrase == column || strings.Contains(phrase, "_") {
			t.Errorf("%s is called %q", column, phrase)
		}
	}
}

func TestValuesInWords(t *testing.T) {
	for want, reason := range map[string]Reason{
		"file size: under 1 kB (typically 52 kB)":                              newReason("pdfsize", 0, 52, 1),
		"file size per page: none in plain sight (typically 9.0 kB)":           newReason("ratio_size_page", 7e8, 9000, 1),
		"place of the last form: 12.5% into the file (typically none in plain": newReason("pos_acroform_max", 0.125, -1, 1),
		"PDF version: 1.3 (as is typical)":                                     newReason("version", 3, 3, 1),
		"scripts under disguised names: 1,200 (typically 0)":                   newReason("count_js_obs", 1200, 0, 1),
		"entropy: 7.25 (typically 3)":                                          newReason("entropy", 7.251, 3, 1),
	} {
		if !strings.HasPrefix(reason.Text, want) {
			t.Errorf("got %q, want %q", reason.Text, want)
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	model, err := Default()
	if err != nil {
		b.Fatal(err)
	}
	view := model.Views[0]
	c, _ := model.Bind(view.Columns)
	for b.Loop() {
		c.Explain(view.Reference.Malicious[0], testThresholds)
	}
}
