package dataset

import (
	"strconv"

	"pdfverdict/classify/train/table"
)

// Families names the family of near copies that each row belongs to.
func (s Set) Families() []string {
	t := table.Table{Columns: s.Columns, Rows: make([]table.Row, len(s.X))}
	for i, values := range s.X {
		t.Rows[i].Values = values
	}
	return t.Families()
}

// Fingerprint is the same for rows that a model file could not tell apart.
func Fingerprint(values []float64) string {
	var text []byte
	for _, x := range values {
		text = append(strconv.AppendFloat(text, x, 'g', -1, 32), ' ')
	}
	return string(text)
}

// Distinct leaves out each row that repeats an earlier one of its class.
func (s Set) Distinct() Set {
	seen := map[bool]map[string]bool{false: {}, true: {}}
	return s.Subset(s.Where(func(row int) bool {
		class, key := seen[s.Y[row]], Fingerprint(s.X[row])
		repeated := class[key]
		class[key] = true
		return !repeated
	}))
}
