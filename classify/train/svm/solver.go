package svm

import (
	"math"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
)

const (
	// cost is the price of an average row on the wrong side of the margin.
	cost = 10
	// The solver stops when the margins are within tolerance of the optimum's,
	// or after maxSteps, so that time stays linear in the rows.
	tolerance = 0.05
	maxSteps  = 20000
	// maxKernelCache is in values, for each machine in training.
	maxKernelCache = 32 << 20
)

// A solver fits one machine by sequential minimal optimisation: each step moves
// weight from one point to another, so that the weights always add up to zero.
type solver struct {
	columns []int
	points  []point
	kernels map[int][]float32
}

// A point stands for all the rows of a class that look alike in the machine's columns.
type point struct {
	values []float64
	// weight is its pull on the boundary: upwards if malicious, else downwards.
	weight, low, high float64
	// residual is its label, 1 or -1, less what the machine without its bias says.
	residual float64
}

func newSolver(set dataset.Set, columns []int) *solver {
	s := &solver{columns: columns, kernels: map[int][]float32{}}
	seen := map[bool]map[string]int{false: {}, true: {}}
	for row, malicious := range set.Y {
		values := dataset.Pick(set.X[row], columns)
		key := dataset.Fingerprint(values)
		if _, ok := seen[malicious][key]; !ok {
			seen[malicious][key] = len(s.points)
			s.points = append(s.points, point{values: values, residual: 2*learn.Target(malicious) - 1})
		}
		if p := &s.points[seen[malicious][key]]; malicious {
			p.high += cost * set.WeightOf(row)
		} else {
			p.low -= cost * set.WeightOf(row)
		}
	}
	return s
}

func (s *solver) solve() classify.SVM {
	up, most, least := s.extremes()
	for step := 0; step < maxSteps && most-least > tolerance; step++ {
		s.move(up, s.partner(up))
		up, most, least = s.extremes()
	}
	machine := classify.SVM{Columns: s.columns, Bias: (most + least) / 2}
	for _, p := range s.points {
		if p.weight != 0 {
			machine.Support, machine.Weights = append(machine.Support, p.values...), append(machine.Weights, p.weight)
		}
	}
	return machine
}

// extremes returns the point with the greatest residual among those whose weight
// can rise, and the least residual among those whose weight can fall.
func (s *solver) extremes() (up int, most, least float64) {
	most, least = math.Inf(-1), math.Inf(1)
	for i := range s.points {
		p := &s.points[i]
		if p.residual > most && p.weight < p.high {
			up, most = i, p.residual
		}
		if p.residual < least && p.weight > p.low {
			least = p.residual
		}
	}
	return up, most, least
}

// partner returns the point that up gains most by taking weight from.
func (s *solver) partner(up int) (down int) {
	best, residual := 0.0, s.points[up].residual
	for i, k := range s.kernel(up) {
		p := &s.points[i]
		if gap := residual - p.residual; p.weight > p.low && gap > 0 && gap*gap > best*curvature(k) {
			down, best = i, gap*gap/curvature(k)
		}
	}
	return down
}

// curvature is above zero even for points that differ only in their label.
func curvature(kernel float32) float64 { return 2 - 2*float64(kernel) + 1e-9 }

func (s *solver) move(up, down int) {
	a, b := &s.points[up], &s.points[down]
	raised, lowered := s.kernel(up), s.kernel(down)
	amount := min((a.residual-b.residual)/curvature(raised[down]), a.high-a.weight, b.weight-b.low)
	a.weight, b.weight = min(a.weight+amount, a.high), max(b.weight-amount, b.low)
	for i := range s.points {
		s.points[i].residual -= amount * float64(raised[i]-lowered[i])
	}
}

// kernel returns the kernel of one point with every point.
func (s *solver) kernel(i int) []float32 {
	if row, ok := s.kernels[i]; ok {
		return row
	}
	row := make([]float32, len(s.points))
	for j := range row {
		row[j] = float32(classify.Kernel(s.points[i].values, s.points[j].values))
	}
	if len(s.kernels)*len(row) >= maxKernelCache {
		clear(s.kernels) // the points that matter now soon come back
	}
	s.kernels[i] = row
	return row
}
