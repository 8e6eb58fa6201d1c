package classify

import (
	"math"
	"slices"
	"strings"
	"testing"
)

var testThresholds = Thresholds{MaliciousScore: 0.62, MinAgreement: 0.5}

func TestAgreementRule(t *testing.T) {
	for _, c := range []struct {
		votes, score float64
		want         Verdict
	}{
		{0, 0, Clean}, {0.25, 0.61, Clean}, {0.26, 0.1, Uncertain}, {0.74, 0.9, Uncertain},
		{0.75, 0.62, Malicious}, {1, 0.61, Uncertain}, {0.25, 0.62, Uncertain},
		{math.NaN(), 0, Uncertain}, {0, math.NaN(), Uncertain},
	} {
		if got := testThresholds.Judge(c.votes, c.score); got.Verdict != c.want {
			t.Errorf("votes %v and score %v give %s, want %s", c.votes, c.score, got.Verdict, c.want)
		}
	}
	if got := (Thresholds{MaliciousScore: 0.62}).Judge(0.4, 0.4); got.Verdict != Clean || math.Abs(got.Agreement-0.2) > 1e-9 {
		t.Errorf("with no agreement asked for, got %+v", got)
	}
}

// echo takes its votes and score from the row.
type echo struct{}

func (echo) Predict(row []float64) (votes, score float64) { return row[0], row[1] }

func echoModel() *Model {
	return &Model{Views: []View{
		{Name: "first", Columns: []string{"a", "b"}, Predictor: echo{}},
		{Name: "second", Columns: []string{"c", "d"}, Predictor: echo{}},
	}}
}

func TestTheWorstViewDecides(t *testing.T) {
	c, err := echoModel().Bind([]string{"d", "c", "unused", "b", "a"})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		row  []float64
		want Opinion
	}{
		{[]float64{0.3, 0.5, 9, 0.6, 0}, Opinion{"second", Uncertain, 0.3, 0.5, 0}},
		{[]float64{0.9, 0.5, 9, 0.7, 1}, Opinion{"first", Malicious, 0.7, 1, 1}},
		{[]float64{0.2, 0, 9, 0.1, 0}, Opinion{"second", Clean, 0.2, 0, 1}},
	} {
		got, views := c.Classify(test.row, testThresholds), c.Views(test.row, testThresholds)
		if got != test.want || len(views) != 2 || !slices.Contains(views, got) {
			t.Errorf("%v gives %+v of %+v, want %+v", test.row, got, views, test.want)
		}
	}
}

func TestBindNamesMissingColumns(t *testing.T) {
	c, err := echoModel().Bind([]string{"a", "b", "c"})
	if err != nil || !slices.Equal(c.Missing(), []string{"d"}) {
		t.Errorf("got %v and %v, want only d missing", c, err)
	}
	if _, err := echoModel().Bind([]string{"a", "c"}); err == nil || !strings.Contains(err.Error(), "view first lacks b; view second lacks d") {
		t.Errorf("got %v", err)
	}
}

// boundDefault also returns its reference rows, with both views' columns.
func boundDefault(t testing.TB) (*Classifier, [][]float64) {
	t.Helper()
	model, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	layout, keywords := model.Views[0], model.Views[1]
	c, err := model.Bind(slices.Concat(layout.Columns, keywords.Columns))
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]float64
	for i, row := range layout.Reference.Benign {
		rows = append(rows, slices.Concat(row, keywords.Reference.Benign[i%len(keywords.Reference.Benign)]))
	}
	return c, rows
}

func BenchmarkClassify(b *testing.B) {
	c, rows := boundDefault(b)
	for i := 0; b.Loop(); i++ {
		c.Classify(rows[i%len(rows)], testThresholds)
	}
}
