package classify

import "math"

// Verdict is what the model makes of a row.
type Verdict string

// The verdicts, from best to worst.
const (
	Clean     Verdict = "clean"
	Uncertain Verdict = "uncertain"
	Malicious Verdict = "malicious"
)

func (v Verdict) rank() int {
	switch v {
	case Clean:
		return 0
	case Uncertain:
		return 1
	}
	return 2
}

// Thresholds turn votes and a score into a verdict.
type Thresholds struct {
	MaliciousScore, MinAgreement float64
}

// An Opinion is one view's judgement of a row.
type Opinion struct {
	View                    string
	Verdict                 Verdict
	Score, Votes, Agreement float64
}

// Judge applies the agreement rule: a verdict is firm only if the members
// agree among themselves and with the score. A NaN gives Uncertain.
func (t Thresholds) Judge(votes, score float64) Opinion {
	o := Opinion{Verdict: Uncertain, Score: score, Votes: votes, Agreement: math.Abs(votes-0.5) * 2}
	switch {
	case o.Agreement < t.MinAgreement:
	case votes > 0.5 && score >= t.MaliciousScore:
		o.Verdict = Malicious
	case votes < 0.5 && score < t.MaliciousScore:
		o.Verdict = Clean
	}
	return o
}

// WorseThan orders opinions by verdict, then by score.
func (o Opinion) WorseThan(other Opinion) bool {
	if o.Verdict != other.Verdict {
		return o.Verdict.rank() > other.Verdict.rank()
	}
	return o.Score > other.Score
}
