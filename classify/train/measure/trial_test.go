package measure

import (
	"slices"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/table"
)

// firstColumn takes its votes and score from the row.
type firstColumn struct{}

func (firstColumn) Predict(row []float64) (votes, score float64) { return row[0], row[0] }

func twoViewTrials(t *testing.T) []Trial {
	t.Helper()
	model := &classify.Model{Views: []classify.View{
		{Name: "first", Columns: []string{"a", "unused"}, Predictor: firstColumn{}},
		{Name: "second", Columns: []string{"b"}, Predictor: firstColumn{}},
	}}
	rows := func(label table.Label, a, b float64) []table.Row {
		return slices.Repeat([]table.Row{{Label: label, Values: []float64{a, b, a}}}, 50)
	}
	trials, err := Trials(model, []*table.Table{
		{Columns: []string{"A", "B", "Unused"}, Rows: slices.Concat(rows(table.Benign, 0, 0), rows(table.Benign, 0, 0.15))},
		{Columns: []string{"a", "b", "unused"}, Rows: slices.Concat(rows(table.Malicious, 0.85, 0), rows(table.Unlabelled, 1, 0))},
	})
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

func TestSweepAgreesWithJudgingAfresh(t *testing.T) {
	current := classify.Thresholds{MaliciousScore: 0.66, MinAgreement: 0.5}
	sweep, trials := NewSweep(current, testThresholds), twoViewTrials(t)
	for _, trial := range trials {
		sweep.AddTrial(trial)
	}
	var marked []classify.Thresholds
	for _, setting := range sweep {
		want := rank(slices.Concat(trials[0].Outcomes(setting.Thresholds, ByRow), trials[1].Outcomes(setting.Thresholds, ByRow))).summary()
		if setting.Benign != want.Benign || setting.Malicious != want.Malicious {
			t.Errorf("got %+v, want %+v and %+v", setting, want.Benign, want.Malicious)
		}
		if setting.Current {
			marked = append(marked, setting.Thresholds)
		}
	}
	if !slices.Equal(marked, []classify.Thresholds{current}) {
		t.Errorf("%+v are marked as current", marked)
	}
	if strictest := sweep[len(sweep)-1]; strictest.Benign != (Verdicts{50, 50, 0}) || strictest.Malicious != (Verdicts{0, 50, 0}) {
		t.Errorf("got %+v", strictest)
	}
}

func TestImportanceRanksWhatTheModelUses(t *testing.T) {
	weights := Importance(twoViewTrials(t), testThresholds)
	if len(weights) != 2 || weights[0].Column != "a" || weights[0].Shift < 0.3 || weights[1].Column != "b" {
		t.Errorf("got %+v", weights)
	}
}
