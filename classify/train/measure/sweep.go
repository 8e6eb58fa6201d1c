package measure

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/table"
)

// A Sweep counts the verdicts that other thresholds would give.
type Sweep []Setting

// A Setting is one pair of thresholds and its verdicts.
type Setting struct {
	classify.Thresholds
	Current           bool
	Benign, Malicious Verdicts
}

// NewSweep returns an empty sweep over the useful range, which takes in the
// current thresholds and the default ones.
func NewSweep(current, defaults classify.Thresholds) Sweep {
	inOrder := func(values ...float64) []float64 {
		slices.Sort(values)
		return slices.Compact(values)
	}
	var sweep Sweep
	for _, agreement := range inOrder(current.MinAgreement, defaults.MinAgreement, 0, 0.2, 0.4, 0.6, 0.8, 0.9) {
		for _, score := range inOrder(current.MaliciousScore, defaults.MaliciousScore, 0.3, 0.5, 0.75, 0.9) {
			t := classify.Thresholds{MaliciousScore: score, MinAgreement: agreement}
			sweep = append(sweep, Setting{Thresholds: t, Current: t == current})
		}
	}
	return sweep
}

// Add counts one row or message under every setting.
func (s Sweep) Add(malicious bool, verdict func(classify.Thresholds) classify.Verdict) {
	for i := range s {
		verdicts := &s[i].Benign
		if malicious {
			verdicts = &s[i].Malicious
		}
		verdicts.Add(verdict(s[i].Thresholds), 1)
	}
}

// AddTrial counts a trial's labelled rows.
func (s Sweep) AddTrial(trial Trial) {
	for _, row := range trial.Table.Rows {
		if row.Label == table.Unlabelled {
			continue
		}
		// Which view is the worst depends on the thresholds; their votes and scores do not.
		views := trial.Classifier.Views(row.Values, classify.Thresholds{})
		s.Add(row.Label == table.Malicious, func(t classify.Thresholds) classify.Verdict {
			worst := classify.Opinion{Verdict: classify.Clean}
			for _, view := range views {
				if opinion := t.Judge(view.Votes, view.Score); opinion.WorseThan(worst) {
					worst = opinion
				}
			}
			return worst.Verdict
		})
	}
}
