package train

import (
	"pdfverdict/classify/train/dataset"
)

// prepare cleans and balances the set of one of our own views. Any other set stays as it is.
func prepare(set dataset.Set) dataset.Set {
	if set.IsLetters() {
		return set.WithMaliciousShare(0.3)
	}
	if !set.IsLayout() && !set.IsKeywords() {
		return set
	}
	// A benign row without objects is a failed download, and would teach that unreadable means harmless.
	return balanced(set.Subset(set.Where(func(row int) bool { return set.Y[row] || hasObjects(set, row) })))
}

func hasObjects(set dataset.Set, row int) bool {
	return set.Value(row, "count_obj")+set.Value(row, "obj") > 0
}

// balanced returns the distinct rows, weighted so that a few large families or
// sources do not drown the many small ones.
func balanced(s dataset.Set) dataset.Set {
	s = s.Distinct()
	benign, malicious := s.Class(false), s.Class(true)
	const familyPower = 1.0 / 3
	maliciousShare, sourcePower := 0.4, 0.8
	if s.IsLayout() { // whose large sources are old, and say less about today's mail
		maliciousShare, sourcePower = 0.05, 0.5
	}
	return dataset.Join(
		benign.Damped(benign.Families(), familyPower).Damped(benign.Group, sourcePower).WithTotalWeight(1-maliciousShare),
		malicious.Damped(malicious.Families(), familyPower).WithTotalWeight(maliciousShare),
	)
}
