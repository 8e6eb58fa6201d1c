package train

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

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

// balanced returns the distinct rows, weighted so that no family counts for much
// more than another, and the malicious rows together have the given share.
func (s Set) balanced(maliciousShare float64) Set {
	s = s.distinct()
	names, sizes := s.families(), map[string]float64{}
	for row := range names {
		names[row] += strconv.FormatBool(s.Y[row])
		sizes[names[row]]++
	}
	weights := make([]float64, len(s.X))
	for row := range weights {
		// A family of n rows counts for the cube root of n.
		size := sizes[names[row]]
		weights[row] = s.weight(row) * math.Pow(size, float64(1.0/3)) / size
	}
	s.Weight = weights
	return join(s.class(false).weighing(1-maliciousShare), s.class(true).weighing(maliciousShare))
}

// weighing returns the set with its weights scaled to the given total.
func (s Set) weighing(total float64) Set {
	weights := make([]float64, len(s.X))
	for row := range weights {
		weights[row] = s.weight(row)
	}
	floats.Scale(total/floats.Sum(weights), weights)
	s.Weight = weights
	return s
}

// join returns the rows and weights of sets that have the same columns.
func join(sets ...Set) Set {
	all := Set{Columns: sets[0].Columns}
	for _, s := range sets {
		all.X, all.Y = append(all.X, s.X...), append(all.Y, s.Y...)
		for row := range s.X {
			all.Weight = append(all.Weight, s.weight(row))
		}
	}
	return all
}
