package classify

import (
	"math"
	"testing"
)

// stump gives -2 up to the threshold of a column, and 2 above it.
func stump(column int32, threshold float32) *Boost {
	return &Boost{Trees: []Tree{{{Column: column, Right: 2, Value: threshold}, {Column: Leaf, Value: -2}, {Column: Leaf, Value: 2}}}}
}

func unitScaler() Scaler { return Scaler{Mean: []float64{0, 0}, Scale: []float64{1, 1}} }

func smallStack() *Stack {
	return &Stack{Members: []Predictor{stump(0, 1), stump(0, 2), stump(1, 1)}, Meta: *stump(3, 0.5)}
}

func smallSVMs() *SVMs {
	machine := func(column int) SVM {
		return SVM{Columns: []int{column}, Support: []float64{0, 2}, Weights: []float64{-1, 1}}
	}
	return &SVMs{Scaler: unitScaler(), Members: []SVM{machine(0), machine(1)}}
}

func TestMembersGiveTheVotes(t *testing.T) {
	if votes, score := smallStack().Predict([]float64{3, 0}); votes != 2./3 || score != Sigmoid(2) {
		t.Errorf("the stack gives %v and %v", votes, score)
	}
	if votes, score := smallSVMs().Predict([]float64{math.Expm1(2), 0}); votes != 0.5 || math.Abs(score-0.5) > 1e-9 {
		t.Errorf("the SVMs give %v and %v", votes, score)
	}
}

func TestEnsemblesPredictWithoutAllocating(t *testing.T) {
	row := []float64{3, 0}
	for _, p := range []Predictor{smallStack(), smallSVMs()} {
		if n := testing.AllocsPerRun(10, func() { p.Predict(row) }); n > 0 {
			t.Errorf("%T allocates %v times", p, n)
		}
	}
}

func TestMisshapenEnsemblesAreRefused(t *testing.T) {
	stack := func(change func(*Stack)) Predictor { s := smallStack(); change(s); return s }
	svms := func(change func(*SVMs)) Predictor { s := smallSVMs(); change(s); return s }
	for _, p := range []Predictor{smallStack(), smallSVMs()} {
		if err := checkPredictor(p, 2); err != nil {
			t.Fatal(err)
		}
	}
	for name, p := range map[string]Predictor{
		"no members":              stack(func(s *Stack) { s.Members = nil }),
		"member past the row":     stack(func(s *Stack) { s.Members[0] = stump(2, 0) }),
		"meta past the scores":    stack(func(s *Stack) { s.Meta = *stump(4, 0) }),
		"meta without trees":      stack(func(s *Stack) { s.Meta = Boost{} }),
		"member past the axes":    stack(func(s *Stack) { s.Projection = Projection{unitScaler(), [][]float64{{1, 0}}} }),
		"short axis":              stack(func(s *Stack) { s.Projection = Projection{unitScaler(), [][]float64{{1, 0}, {1}}} }),
		"axes without scales":     stack(func(s *Stack) { s.Projection.Axes = [][]float64{{1, 0}, {0, 1}} }),
		"no machines":             svms(func(s *SVMs) { s.Members = nil }),
		"machine past the row":    svms(func(s *SVMs) { s.Members[0].Columns[0] = 2 }),
		"machine before the row":  svms(func(s *SVMs) { s.Members[0].Columns[0] = -1 }),
		"machine without columns": svms(func(s *SVMs) { s.Members[0] = SVM{} }),
		"short support":           svms(func(s *SVMs) { s.Members[0].Support = nil }),
		"machines without scales": svms(func(s *SVMs) { s.Scaler = Scaler{} }),
	} {
		if checkPredictor(p, 2) == nil {
			t.Errorf("%s passes", name)
		}
	}
}
