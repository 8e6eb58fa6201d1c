// Package measure says how well opinions match labels.
//
// Start at Summarise. Folds splits rows for cross-validation, and the curves
// are in curve.go. A figure that the rows cannot give, such as recall without
// a malicious row, is NaN.
package measure

import (
	"cmp"
	"slices"

	"pdfverdict/classify"
)

// Cut is the score from which a row counts as called malicious in accuracy,
// precision, recall and F1.
const Cut = 0.5

// falsePositiveRates are those at which Summarise measures detection.
func falsePositiveRates() []float64 { return []float64{0.0008, 0.001, 0.01} }

// An Outcome is a labelled row and the model's opinion of it.
type Outcome struct {
	Malicious bool
	// Group joins rows that are not independent, such as a family's. Empty
	// means that the row stands alone.
	Group string
	classify.Opinion
}

// Confusion counts rows by label and by score.
type Confusion struct {
	TruePositives  int `json:"true_positives"`
	FalseNegatives int `json:"false_negatives"`
	FalsePositives int `json:"false_positives"`
	TrueNegatives  int `json:"true_negatives"`
}

// Verdicts counts the rows of one label by verdict.
type Verdicts struct {
	Clean     int `json:"clean"`
	Uncertain int `json:"uncertain"`
	Malicious int `json:"malicious"`
}

// Add counts n more rows.
func (v *Verdicts) Add(verdict classify.Verdict, n int) {
	switch verdict {
	case classify.Clean:
		v.Clean += n
	case classify.Uncertain:
		v.Uncertain += n
	default:
		v.Malicious += n
	}
}

// Stopped counts the rows that are not clean.
func (v Verdicts) Stopped() int { return v.Uncertain + v.Malicious }

// Total counts all rows.
func (v Verdicts) Total() int { return v.Clean + v.Stopped() }

// Detection is the share of malicious rows that the best threshold on the
// score catches without passing a false-positive rate.
type Detection struct {
	FalsePositiveRate float64
	Figure
}

// Summary holds every figure of a measurement.
type Summary struct {
	Confusion         Confusion
	Benign, Malicious Verdicts

	Accuracy, Precision, Recall, F1 Figure
	AUC, PRAUC                      Figure
	Detection                       []Detection
	// Uncertain is a share of all rows. Held and Stopped are the shares of
	// benign and of malicious rows that are not clean.
	Uncertain, Held, Stopped Figure
}

// Summarise measures the outcomes. The intervals come from a seeded
// bootstrap, so the same outcomes give the same summary.
func Summarise(outcomes []Outcome) Summary {
	all := rank(outcomes)
	s := all.summary()
	s.widen(all)
	return s
}

// A sample is outcomes by falling score, each counted some number of times.
type sample struct {
	outcomes []Outcome
	times    []int
}

func rank(outcomes []Outcome) sample {
	sorted := slices.Clone(outcomes)
	slices.SortStableFunc(sorted, func(a, b Outcome) int { return cmp.Compare(b.Score, a.Score) })
	return sample{sorted, slices.Repeat([]int{1}, len(sorted))}
}

func (sm sample) summary() Summary {
	var s Summary
	c := &s.Confusion
	for i, o := range sm.outcomes {
		verdicts, called, passed := &s.Benign, &c.FalsePositives, &c.TrueNegatives
		if o.Malicious {
			verdicts, called, passed = &s.Malicious, &c.TruePositives, &c.FalseNegatives
		}
		verdicts.Add(o.Verdict, sm.times[i])
		if o.Score >= Cut {
			*called += sm.times[i]
		} else {
			*passed += sm.times[i]
		}
	}
	benign, malicious := s.Benign.Total(), s.Malicious.Total()
	s.Accuracy = Share(c.TruePositives+c.TrueNegatives, benign+malicious)
	s.Precision = Share(c.TruePositives, c.TruePositives+c.FalsePositives)
	s.Recall = Share(c.TruePositives, malicious)
	s.F1 = f1(*c)
	s.Uncertain = Share(s.Benign.Uncertain+s.Malicious.Uncertain, benign+malicious)
	s.Held = Share(s.Benign.Stopped(), benign)
	s.Stopped = Share(s.Malicious.Stopped(), malicious)

	steps := sm.steps()
	// An area varies no more than a share of the rarer label's rows would.
	s.AUC, s.PRAUC = wilson(steps.auc(), min(benign, malicious)), wilson(steps.averagePrecision(), min(benign, malicious))
	for _, rate := range falsePositiveRates() {
		s.Detection = append(s.Detection, Detection{rate, steps.detection(rate)})
	}
	return s
}

// f1 is 2j/(1+j), where j is the true positives' share of the rows that are
// malicious or called so. That gives it the interval of a share.
func f1(c Confusion) Figure {
	j := Share(c.TruePositives, c.TruePositives+c.FalsePositives+c.FalseNegatives)
	return Figure{2 * j.Value / (1 + j.Value), 2 * j.Low / (1 + j.Low), 2 * j.High / (1 + j.High)}
}
