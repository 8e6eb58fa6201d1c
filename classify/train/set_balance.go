package train

import (
	"math"
	"slices"
	"strconv"

	"pdfverdict/classify/train/table"
)

// families names the family of near copies that each row belongs to.
func (s Set) families() []string {
	t := table.Table{Columns: s.Columns, Rows: make([]table.Row, len(s.X))}
	for i, values := range s.X {
		t.Rows[i].Values = values
	}
	return t.Families()
}

// fingerprint is the same for rows that a model file could not tell apart.
func fingerprint(values []float64) string {
	var text []byte
	for _, x := range values {
		text = append(strconv.AppendFloat(text, x, 'g', -1, 32), ' ')
	}
	return string(text)
}

// distinct leaves out each row that repeats an earlier one of its class.
func (s Set) distinct() Set {
	seen := map[bool]map[string]bool{false: {}, true: {}}
	return s.Subset(s.where(func(row int) bool {
		class, key := seen[s.Y[row]], fingerprint(s.X[row])
		repeated := class[key]
		class[key] = true
		return !repeated
	}))
}

func isLayout(set Set) bool { return slices.Contains(set.Columns, "len_obj_avg") }

func isKeywords(set Set) bool { return slices.Contains(set.Columns, "page_command") }

func isLetters(set Set) bool { return slices.Contains(set.Columns, "letter_link_wording") }

// prepare cleans and balances the set of one of our own views. Any other set stays as it is.
func prepare(set Set) Set {
	if isLetters(set) {
		return set.withMaliciousShare(0.3)
	}
	if !isLayout(set) && !isKeywords(set) {
		return set
	}
	// A benign row without objects is a failed download, and would teach that unreadable means harmless.
	wrap := records(set.Columns)
	return set.Subset(set.where(func(row int) bool {
		r := wrap(set.X[row])
		return set.Y[row] || r.get("count_obj")+r.get("obj") > 0
	})).balanced()
}

// balanced returns the distinct rows, weighted so that a few large families or
// sources do not drown the many small ones.
func (s Set) balanced() Set {
	s = s.distinct()
	benign, malicious := s.class(false), s.class(true)
	const familyPower = 1.0 / 3
	maliciousShare, sourcePower := 0.4, 0.8
	if isLayout(s) { // whose large sources are old, and say less about today's mail
		maliciousShare, sourcePower = 0.05, 0.5
	}
	return join(
		benign.damped(benign.families(), familyPower).damped(benign.Group, sourcePower).weighing(1-maliciousShare),
		malicious.damped(malicious.families(), familyPower).weighing(maliciousShare),
	)
}

func (s Set) withMaliciousShare(share float64) Set {
	return join(s.class(false).weighing(1-share), s.class(true).weighing(share))
}

// damped weights the rows so that a group of n counts for n to the given power.
func (s Set) damped(groups []string, power float64) Set {
	sizes := map[string]float64{}
	for _, group := range groups {
		sizes[group]++
	}
	s.Weight = s.weights()
	for row, group := range groups {
		s.Weight[row] *= math.Pow(sizes[group], power-1)
	}
	return s
}
