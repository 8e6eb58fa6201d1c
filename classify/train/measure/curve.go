package measure

import "math"

// A Point is a place on a curve.
type Point struct{ X, Y float64 }

// A step counts the rows at or above one score.
type step struct{ benign, malicious int }

// steps start at no rows and end at all. Rows of equal score enter together.
type steps []step

func (sm sample) steps() steps {
	all := make(steps, 1, len(sm.outcomes)+1)
	var now step
	for i, o := range sm.outcomes {
		if o.Malicious {
			now.malicious += sm.times[i]
		} else {
			now.benign += sm.times[i]
		}
		if (i+1 == len(sm.outcomes) || sm.outcomes[i+1].Score != o.Score) && now != all.last() {
			all = append(all, now)
		}
	}
	return all
}

func (s steps) last() step { return s[len(s)-1] }

func (s steps) bothLabels() bool { return s.last().benign > 0 && s.last().malicious > 0 }

func (s steps) roc() []Point {
	if !s.bothLabels() {
		return nil
	}
	points := make([]Point, len(s))
	for i, at := range s {
		points[i] = Point{ratio(at.benign, s.last().benign), ratio(at.malicious, s.last().malicious)}
	}
	return points
}

func (s steps) precisionRecall() []Point {
	if !s.bothLabels() {
		return nil
	}
	points := make([]Point, len(s))
	for i, at := range s {
		points[i] = Point{ratio(at.malicious, s.last().malicious), ratio(at.malicious, at.malicious+at.benign)}
	}
	points[0].Y = points[1].Y
	return points
}

func (s steps) auc() float64 {
	return area(s.roc(), func(from, to Point) float64 { return (from.Y + to.Y) / 2 })
}

// averagePrecision does not interpolate, which would flatter a PR curve.
func (s steps) averagePrecision() float64 {
	return area(s.precisionRecall(), func(_, to Point) float64 { return to.Y })
}

func area(curve []Point, height func(from, to Point) float64) float64 {
	if curve == nil {
		return math.NaN()
	}
	sum := 0.0
	for i, to := range curve[1:] {
		sum += (to.X - curve[i].X) * height(curve[i], to)
	}
	return min(sum, 1)
}

func (s steps) detection(falsePositiveRate float64) Figure {
	if !s.bothLabels() {
		return unknown()
	}
	caught := 0
	for _, at := range s {
		if ratio(at.benign, s.last().benign) > falsePositiveRate {
			break
		}
		caught = at.malicious
	}
	return Share(caught, s.last().malicious)
}

func ratio(a, b int) float64 { return float64(a) / float64(b) }

// ROC is detection (Y) by false-positive rate (X), or nil without both labels.
func ROC(outcomes []Outcome) []Point { return rank(outcomes).steps().roc() }

// PR is precision (Y) by recall (X), or nil without both labels.
func PR(outcomes []Outcome) []Point { return rank(outcomes).steps().precisionRecall() }

// A Band is the rows within one tenth of the range of scores.
type Band struct {
	MeanScore float64
	Malicious Figure
}

// Calibration returns the bands that hold rows. A score is a true probability
// if each band's share of malicious rows equals its mean score.
func Calibration(outcomes []Outcome) []Band {
	var tenths [10]struct {
		rows, malicious int
		scores          float64
	}
	for _, o := range outcomes {
		tenth := &tenths[min(max(int(o.Score*10), 0), 9)]
		tenth.rows++
		tenth.scores += o.Score
		if o.Malicious {
			tenth.malicious++
		}
	}
	var bands []Band
	for _, tenth := range tenths {
		if tenth.rows > 0 {
			bands = append(bands, Band{tenth.scores / float64(tenth.rows), Share(tenth.malicious, tenth.rows)})
		}
	}
	return bands
}
