package train

import (
	"bytes"
	"testing"

	"pdfverdict/classify"
)

func TestSVMLearnsACurvedBoundary(t *testing.T) {
	_, one := throughFile(t, svmEnsemble{members: 1, columnShare: 1}.fit, Options{})
	expectBoxLearnt(t, one, 0.9)
}

func TestSVMMembersSeeDifferentColumns(t *testing.T) {
	file, loaded := throughFile(t, SVM, Options{})
	expectBoxLearnt(t, loaded, 0.8)
	subsets := map[[2]int]bool{}
	for _, member := range loaded.(*classify.SVMs).Members {
		subsets[[2]int(member.Columns)] = true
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
	for _, p := range s.points {
		margin := 0.0
		for i, weight := range machine.Weights {
			margin += p.sign * weight * classify.Kernel(p.values, machine.Support[2*i:])
		}
		const slack = svmTolerance + 0.001
		if p.alpha < 0 || p.alpha > p.limit || margin < 1-slack && p.alpha < p.limit || margin > 1+slack && p.alpha > 0 {
			t.Errorf("%+v has margin %v", *p, margin)
		}
	}
}
