package dataset

import (
	"math"
	"math/rand/v2"
	"sort"
)

// A Sampler draws rows in proportion to their weight, with replacement. It holds the running totals.
type Sampler []float64

// NewSampler returns a sampler of the set's rows.
func NewSampler(set Set) Sampler {
	s := make(Sampler, len(set.X))
	total := 0.0
	for row := range s {
		total += set.WeightOf(row)
		s[row] = total
	}
	return s
}

// One returns the number of a row.
func (s Sampler) One(rng *rand.Rand) int {
	return sort.SearchFloat64s(s, (1-rng.Float64())*s[len(s)-1])
}

// Draw returns the numbers of n rows.
func (s Sampler) Draw(n int, rng *rand.Rand) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = s.One(rng)
	}
	return rows
}

// SomeColumns draws a share of the columns, but enough for them to interact.
func SomeColumns(width int, share float64, rng *rand.Rand) []int {
	const fewest = 3
	return rng.Perm(width)[:min(max(int(math.Ceil(share*float64(width))), fewest), width)]
}

// HoldOut parts a share of each class from the rest.
func HoldOut(set Set, share float64, rng *rand.Rand) (rest, held Set) {
	var restRows, heldRows []int
	for _, malicious := range []bool{false, true} {
		rows := set.Where(func(row int) bool { return set.Y[row] == malicious })
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		n := int(share * float64(len(rows)))
		heldRows, restRows = append(heldRows, rows[:n]...), append(restRows, rows[n:]...)
	}
	return set.Subset(restRows), set.Subset(heldRows)
}
