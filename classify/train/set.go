package train

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Set is labelled rows. Y is true for a malicious row.
type Set struct {
	Columns []string
	X       [][]float64
	Y       []bool
	// Weight is how much each row counts; nil means all alike.
	Weight []float64
	// Group is each row's family or source; nil means each row stands alone.
	Group []string
}

// Subset returns the given rows. It shares their values with s.
func (s Set) Subset(rows []int) Set {
	return Set{Columns: s.Columns, X: pick(s.X, rows), Y: pick(s.Y, rows), Weight: pick(s.Weight, rows), Group: pick(s.Group, rows)}
}

func pick[T any](all []T, places []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

// add is for a set without weights or groups.
func (s *Set) add(row []float64, malicious bool) {
	s.X, s.Y = append(s.X, row), append(s.Y, malicious)
}

func (s Set) weight(row int) float64 {
	if s.Weight == nil {
		return 1
	}
	return s.Weight[row]
}

// where returns the rows that pass a test.
func (s Set) where(test func(row int) bool) []int {
	var rows []int
	for row := range s.X {
		if test(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// everyRow returns the numbers of all the rows.
func (s Set) everyRow() []int {
	return s.where(func(int) bool { return true })
}

// class returns the malicious rows, or the benign ones.
func (s Set) class(malicious bool) Set {
	return s.Subset(s.where(func(row int) bool { return s.Y[row] == malicious }))
}

// Count returns the numbers of benign and malicious rows.
func (s Set) Count() (benign, malicious int) {
	malicious = len(s.class(true).X)
	return len(s.X) - malicious, malicious
}

// check fails unless a recipe can learn from the set.
func (s Set) check() error {
	if benign, malicious := s.Count(); benign == 0 || malicious == 0 {
		return fmt.Errorf("there are %d benign and %d malicious rows: give rows of both kinds, or add these to the installed model with --improve", benign, malicious)
	}
	if len(s.Columns) == 0 {
		return errors.New("there is no column to learn from: give tables with numeric columns in common")
	}
	for i, row := range s.X {
		column := slices.IndexFunc(row, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) })
		if column >= 0 {
			return fmt.Errorf("row %d, column %s: %v is out of range: correct or remove the row", i+1, s.Columns[column], row[column])
		}
	}
	return nil
}

// weights returns a copy of the rows' weights.
func (s Set) weights() []float64 {
	if s.Weight == nil {
		return slices.Repeat([]float64{1}, len(s.X))
	}
	return slices.Clone(s.Weight)
}

// weighing returns the set with its weights scaled to the given total.
func (s Set) weighing(total float64) Set {
	s.Weight = s.weights()
	floats.Scale(total/floats.Sum(s.Weight), s.Weight)
	return s
}

// join returns the rows and weights of sets that have the same columns.
func join(sets ...Set) Set {
	all := Set{Columns: sets[0].Columns}
	for _, s := range sets {
		all.X, all.Y, all.Weight = append(all.X, s.X...), append(all.Y, s.Y...), append(all.Weight, s.weights()...)
	}
	return all
}
