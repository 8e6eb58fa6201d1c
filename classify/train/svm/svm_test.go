package svm

import (
	"bytes"
	"math"
	"math/rand/v2"

	"testing"

	"gonum.org/v1/gonum/floats"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

func TestSVMLearnsACurvedBoundary(t *testing.T) {
	_, one := traintest.ThroughFile(t, oneSVM, learn.Options{})
	traintest.ExpectBoxLearnt(t, one, 0.9)
}

func TestSVMMembersSeeDifferentColumns(t *testing.T) {
	file, loaded := traintest.ThroughFile(t, Fit, learn.Options{})
	traintest.ExpectBoxLearnt(t, loaded, 0.8)
	subsets := map[[3]int]bool{}
	for _, member := range loaded.(*classify.SVMs).Members {
		subsets[[3]int(member.Columns)] = true
	}
	if len(subsets) < 6 {
		t.Errorf("the members see only %v", subsets)
	}
	if again, _ := traintest.ThroughFile(t, Fit, learn.Options{}); !bytes.Equal(file, again) {
		t.Error("the same seed gives another model")
	}
}

// The conditions of Karush, Kuhn and Tucker hold only at the optimum.
func TestSolverReachesTheOptimum(t *testing.T) {
	s := newSolver(traintest.BoxSet(200, 1), []int{0, 1})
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
		if p.weight < p.low || p.weight > p.high || shortfall > tolerance && p.weight < p.high || shortfall < -tolerance && p.weight > p.low {
			t.Errorf("%+v has margin %v", p, margin)
		}
	}
}

func oneSVM(set dataset.Set, o learn.Options) (classify.Predictor, error) {
	return FitEnsemble(set, o, 1, func(all dataset.Set, rng *rand.Rand) (dataset.Set, []int) {
		return all, dataset.SomeColumns(len(all.Columns), 1, rng)
	})
}
