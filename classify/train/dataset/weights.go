package dataset

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// WeightOf returns how much a row counts.
func (s Set) WeightOf(row int) float64 {
	if s.Weight == nil {
		return 1
	}
	return s.Weight[row]
}

// Weights returns a copy of the rows' weights.
func (s Set) Weights() []float64 {
	if s.Weight == nil {
		return slices.Repeat([]float64{1}, len(s.X))
	}
	return slices.Clone(s.Weight)
}

// WithTotalWeight returns the set with its weights scaled to the given total.
func (s Set) WithTotalWeight(total float64) Set {
	s.Weight = s.Weights()
	floats.Scale(total/floats.Sum(s.Weight), s.Weight)
	return s
}

// WithMaliciousShare weights the rows so that the malicious ones have that share of a total of 1.
func (s Set) WithMaliciousShare(share float64) Set {
	return Join(s.Class(false).WithTotalWeight(1-share), s.Class(true).WithTotalWeight(share))
}

// Damped weights the rows so that a group of n counts for n to the given power.
func (s Set) Damped(groups []string, power float64) Set {
	sizes := map[string]float64{}
	for _, group := range groups {
		sizes[group]++
	}
	s.Weight = s.Weights()
	for row, group := range groups {
		s.Weight[row] *= math.Pow(sizes[group], power-1)
	}
	return s
}
