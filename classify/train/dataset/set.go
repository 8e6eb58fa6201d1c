// Package dataset holds labelled rows, and weighs, scales and samples them. Start at Set.
package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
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
	return Set{Columns: s.Columns, X: Pick(s.X, rows), Y: Pick(s.Y, rows), Weight: Pick(s.Weight, rows), Group: Pick(s.Group, rows)}
}

// Pick returns the elements at the places, or nil if all is nil.
func Pick[T any](all []T, places []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

// Add appends a row to a set without weights or groups.
func (s *Set) Add(row []float64, malicious bool) {
	s.X, s.Y = append(s.X, row), append(s.Y, malicious)
}

// Where returns the rows that pass a test.
func (s Set) Where(test func(row int) bool) []int {
	var rows []int
	for row := range s.X {
		if test(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// EveryRow returns the numbers of all the rows.
func (s Set) EveryRow() []int {
	return s.Where(func(int) bool { return true })
}

// Class returns the malicious rows, or the benign ones.
func (s Set) Class(malicious bool) Set {
	return s.Subset(s.Where(func(row int) bool { return s.Y[row] == malicious }))
}

// Count returns the numbers of benign and malicious rows.
func (s Set) Count() (benign, malicious int) {
	malicious = len(s.Class(true).X)
	return len(s.X) - malicious, malicious
}

// Check fails unless a recipe can learn from the set.
func (s Set) Check() error {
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

// Join returns the rows and weights of sets that have the same columns.
func Join(sets ...Set) Set {
	all := Set{Columns: sets[0].Columns}
	for _, s := range sets {
		all.X, all.Y, all.Weight = append(all.X, s.X...), append(all.Y, s.Y...), append(all.Weight, s.Weights()...)
	}
	return all
}

// Partition moves the rows that pass the test to the front, and counts them.
func Partition(rows []int, test func(row int) bool) int {
	n := 0
	for i, row := range rows {
		if test(row) {
			rows[i], rows[n] = rows[n], row
			n++
		}
	}
	return n
}

// Extended returns the set with further columns, which extend appends to a copy of each row.
func (s Set) Extended(extend func(dst, row []float64) []float64) Set {
	rows := make([][]float64, len(s.X))
	for i, row := range s.X {
		rows[i] = extend(nil, row)
	}
	if s.X = rows; len(rows) > 0 {
		s.Columns = slices.Concat(s.Columns, slices.Repeat([]string{"derived"}, len(rows[0])-len(s.Columns)))
	}
	return s
}

// Value returns a row's value in the named column, or zero if the set lacks that column.
func (s Set) Value(row int, column string) float64 {
	if i := slices.Index(s.Columns, column); i >= 0 {
		return s.X[row][i]
	}
	return 0
}
