package stack

import (
	"math"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

// levels lists the questions that a tree asks at each depth, and counts its leaves.
func levels(tree classify.Tree) (questions []map[classify.Node]bool, leaves int) {
	var walk func(i int32, depth int)
	walk = func(i int32, depth int) {
		node := tree[i]
		if node.Column == classify.Leaf {
			leaves++
			return
		}
		if depth == len(questions) {
			questions = append(questions, map[classify.Node]bool{})
		}
		questions[depth][classify.Node{Column: node.Column, Value: node.Value}] = true
		walk(i+1, depth+1)
		walk(node.Right, depth+1)
	}
	walk(0, 0)
	return questions, leaves
}

func TestEachGrowthLearnsInItsOwnShape(t *testing.T) {
	const depth = 4
	type shape struct{ deeper, leafier, symmetric bool }
	for name, c := range map[string]struct {
		grow growth
		want shape
	}{
		"by depth":  {byDepth, shape{leafier: true}},
		"by leaf":   {byLeaf, shape{deeper: true}},
		"symmetric": {symmetric, shape{leafier: true, symmetric: true}},
	} {
		t.Run(name, func(t *testing.T) {
			model := booster{c.grow, depth, 60, 0.3}.fit(traintest.BoxSet(800, 1), learn.Options{}.Random("test", 0))
			traintest.ExpectBoxLearnt(t, model, 0.97)
			got := shape{symmetric: true}
			for _, tree := range model.Trees {
				questions, leaves := levels(tree)
				got.deeper = got.deeper || len(questions) > depth
				got.leafier = got.leafier || leaves > 1<<(depth-1)
				for _, level := range questions {
					got.symmetric = got.symmetric && len(level) == 1
				}
			}
			if got != c.want {
				t.Errorf("the trees are %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestBoosterHeedsWeights(t *testing.T) {
	set := dataset.Set{Columns: []string{"a"}, X: [][]float64{{1}, {1}}, Y: []bool{true, false}, Weight: []float64{9, 1}}
	if _, score := (booster{byDepth, 2, 20, 0.1}).fit(set, learn.Options{}.Random("test", 0)).Predict([]float64{1}); math.Abs(score-0.9) > 0.03 {
		t.Errorf("score is %v, want about 0.9", score)
	}
}

func TestBinsAgreeWithStoredThresholds(t *testing.T) {
	set := traintest.BoxSet(1000, 1)
	set.X[0][3], set.X[1][3], set.X[2][3] = -1e30, 1e30, math.Nextafter(1e30, 0)
	for i, column := range binColumns(set) {
		for row, bin := range column.bins {
			x := float32(set.X[row][i])
			if int(bin) < len(column.cuts) && x > column.cuts[bin] || bin > 0 && x <= column.cuts[bin-1] {
				t.Fatalf("%v is in bin %d of %v", x, bin, column.cuts)
			}
		}
	}
}

func BenchmarkBooster(b *testing.B) {
	set := traintest.BoxSet(10000, 1)
	for b.Loop() {
		booster{byLeaf, 6, 100, 0.1}.fit(set, learn.Options{}.Random("test", 0))
	}
}
