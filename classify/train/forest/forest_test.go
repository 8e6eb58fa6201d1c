package forest

import (
	"math"
	"strconv"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/trees"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

// golearnGrid holds the set in golearn's own type, in the precision of a stored tree.
func golearnGrid(t *testing.T, set dataset.Set) (*base.DenseInstances, []base.Attribute) {
	t.Helper()
	grid, class := base.NewDenseInstances(), base.NewCategoricalAttribute()
	var columns []base.Attribute
	var specs []base.AttributeSpec
	for _, name := range set.Columns {
		columns = append(columns, base.NewFloatAttribute(name))
		specs = append(specs, grid.AddAttribute(columns[len(columns)-1]))
	}
	class.SetName("class")
	classSpec := grid.AddAttribute(class)
	if grid.AddClassAttribute(class) != nil || grid.Extend(len(set.X)) != nil {
		t.Fatal("cannot build the grid")
	}
	for row, values := range set.X {
		for column, x := range values {
			grid.Set(specs[column], row, base.PackFloatToBytes(float64(float32(x))))
		}
		grid.Set(classSpec, row, class.GetSysValFromString(strconv.FormatBool(set.Y[row])))
	}
	return grid, columns
}

func golearnTree(tree classify.Tree, place int, columns []base.Attribute) *trees.DecisionTreeNode {
	node := tree[place]
	if node.Column == classify.Leaf {
		return &trees.DecisionTreeNode{Type: trees.LeafNode, Class: strconv.FormatBool(node.Value > 0.5)}
	}
	return &trees.DecisionTreeNode{
		Type:      trees.RuleNode,
		SplitRule: &trees.DecisionTreeRule{SplitAttr: columns[node.Column], SplitVal: float64(node.Value)},
		Children:  map[string]*trees.DecisionTreeNode{"0": golearnTree(tree, place+1, columns), "1": golearnTree(tree, int(node.Right), columns)},
	}
}

func TestFlatVotesEqualGolearnsPredictions(t *testing.T) {
	_, predictor := traintest.ThroughFile(t, Fit, learn.Options{Trees: 7})
	forest, unseen := predictor.(*classify.Forest), traintest.BoxSet(200, 5)
	for i, tree := range forest.Trees { // rows that sit on a threshold
		unseen.X[i][tree[0].Column] = float64(tree[0].Value)
	}
	grid, columns := golearnGrid(t, unseen)
	want := make([]float64, len(unseen.X))
	for _, tree := range forest.Trees {
		predictions, err := golearnTree(tree, 0, columns).Predict(grid)
		if err != nil {
			t.Fatal(err)
		}
		for row := range want {
			want[row] += learn.Target(base.GetClass(predictions, row) == "true")
		}
	}
	for row, values := range unseen.X {
		if votes, _ := forest.Predict(values); votes != want[row]/7 {
			t.Errorf("row %d has votes %v, and golearn counts %v of 7", row, votes, want[row])
		}
	}
}

func TestSplitterChoosesAsGolearnDoesOnItsOwnGrid(t *testing.T) {
	for seed := range uint64(20) {
		set := traintest.BoxSet(60, seed)
		grid, columns := golearnGrid(t, set)
		want := new(trees.InformationGainRuleGenerator).GetSplitRuleFromSelection(dataset.Pick(columns, []int{0, 1, 3}), grid)
		column, threshold, ok := newSplitter(set).split(set.Where(func(int) bool { return true }), []int{0, 1, 3})
		if !ok || columns[column] != want.SplitAttr || math.Abs(float64(threshold)-want.SplitVal) > 1e-6 {
			t.Errorf("seed %d: split column %d at %v, want %v", seed, column, threshold, want)
		}
	}
}

// golearn reports a split between runs of equal values at the upper value, where "<=" would undo it.
func TestSplitPartsRepeatedAndAdjacentValues(t *testing.T) {
	for _, high := range []float64{3, float64(math.Nextafter32(1, 2))} {
		set := dataset.Set{Columns: []string{"x"}, X: [][]float64{{1}, {1}, {high}, {high}}, Y: []bool{false, false, true, true}}
		if _, threshold, ok := newSplitter(set).split([]int{0, 1, 2, 3}, []int{0}); !ok || threshold < 1 || float64(threshold) >= high {
			t.Errorf("1 and %v are split at %v (%v)", high, threshold, ok)
		}
	}
}

func TestWeightsSettleRowsThatCannotBeToldApart(t *testing.T) {
	set := dataset.Set{Columns: []string{"x"}}
	for i := range 40 {
		set.Add([]float64{1}, i%2 == 0)
		set.Weight = append(set.Weight, 1+20*learn.Target(i%2 == 0))
	}
	forest, err := Fit(set, learn.Options{Trees: 9})
	if err != nil {
		t.Fatal(err)
	}
	if votes, _ := forest.Predict([]float64{1}); votes != 1 {
		t.Errorf("votes are %v, want 1", votes)
	}
}
