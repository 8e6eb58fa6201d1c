package train

import (
	"bytes"
	"math"
	"math/rand/v2"

	"testing"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify"
)

func oneSVM(set Set, o Options) (classify.Predictor, error) {
	return fitSVMs(set, o, 1, func(all Set, rng *rand.Rand) (Set, []int) { return all, someColumns(len(all.Columns), 1, rng) })
}

func TestSVMLearnsACurvedBoundary(t *testing.T) {
	_, one := throughFile(t, oneSVM, Options{})
	expectBoxLearnt(t, one, 0.9)
}

func TestSVMMembersSeeDifferentColumns(t *testing.T) {
	file, loaded := throughFile(t, SVM, Options{})
	expectBoxLearnt(t, loaded, 0.8)
	subsets := map[[3]int]bool{}
	for _, member := range loaded.(*classify.SVMs).Members {
		subsets[[3]int(member.Columns)] = true
	}
	if len(subsets) < 6 {
		t.Errorf("the members see only %v", subsets)
	}
	if again, _ := throughFile(t, SVM, Options{}); !bytes.Equal(file, again) {
		t.Error("the same seed gives another model")
	}
}

// The conditions of Karush, Kuhn and Tucker hold only at the optimum.
func TestSolverReachesTheOptimum(t *testing.T) {
	s := newSolver(boxSet(200, 1), []int{0, 1})
	machine := s.solve()
	if sum := floats.Sum(machine.Weights); math.Abs(sum) > 1e-9 {
		t.Errorf("the weights add up to %v", sum)
	}
	for _, p := range s.points {
		margin := machine.Bias
		for i, weight := range machine.Weights {
			margin += weight * classify.Kernel(p.values, machine.Support[2*i:])
		}
		shortfall := math.Copysign(1, p.low+p.high) - margin
		if p.weight < p.low || p.weight > p.high || shortfall > svmTolerance && p.weight < p.high || shortfall < -svmTolerance && p.weight > p.low {
			t.Errorf("%+v has margin %v", p, margin)
		}
	}
}
