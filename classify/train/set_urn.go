package train

import (
	"math/rand/v2"
	"sort"
)

// An urn draws rows in proportion to their weight. It holds the running totals.
type urn []float64

func newUrn(set Set) urn {
	u := make(urn, len(set.X))
	total := 0.0
	for row := range u {
		total += set.weight(row)
		u[row] = total
	}
	return u
}

func (u urn) one(rng *rand.Rand) int {
	return sort.SearchFloat64s(u, (1-rng.Float64())*u[len(u)-1])
}

func (u urn) draw(n int, rng *rand.Rand) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = u.one(rng)
	}
	return rows
}
