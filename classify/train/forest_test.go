package train

import (
	"bytes"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/trees"

	"pdfverdict/classify"
	"pdfverdict/config"
)

func defaultThresholds() classify.Thresholds {
	t := config.Default().Thresholds
	return classify.Thresholds{MaliciousScore: t.MaliciousScore, MinAgreement: t.MinAgreement}
}

func defaultView(t *testing.T, name string) *classify.View {
	t.Helper()
	model, err := classify.Default()
	if err != nil {
		t.Fatal(err)
	}
	for i := range model.Views {
		if model.Views[i].Name == name {
			return &model.Views[i]
		}
	}
	t.Fatalf("the default model has no view %s", name)
	return nil
}

// golearnGrid holds the set in golearn's own type, in the precision of a stored tree.
func golearnGrid(t *testing.T, set Set) (*base.DenseInstances, []base.Attribute) {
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
	_, predictor := throughFile(t, Forest, Options{trees: 7})
	forest, unseen := predictor.(*classify.Forest), boxSet(200, 5)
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
			want[row] += target(base.GetClass(predictions, row) == "true")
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
		set := boxSet(60, seed)
		grid, columns := golearnGrid(t, set)
		want := new(trees.InformationGainRuleGenerator).GetSplitRuleFromSelection(pick(columns, []int{0, 1, 3}), grid)
		column, threshold, ok := newSplitter(set).split(set.where(func(int) bool { return true }), []int{0, 1, 3})
		if !ok || columns[column] != want.SplitAttr || math.Abs(float64(threshold)-want.SplitVal) > 1e-6 {
			t.Errorf("seed %d: split column %d at %v, want %v", seed, column, threshold, want)
		}
	}
}

// golearn reports a split between runs of equal values at the upper value, where "<=" would undo it.
func TestSplitPartsRepeatedAndAdjacentValues(t *testing.T) {
	for _, high := range []float64{3, float64(math.Nextafter32(1, 2))} {
		set := Set{Columns: []string{"x"}, X: [][]float64{{1}, {1}, {high}, {high}}, Y: []bool{false, false, true, true}}
		if _, threshold, ok := newSplitter(set).split([]int{0, 1, 2, 3}, []int{0}); !ok || threshold < 1 || float64(threshold) >= high {
			t.Errorf("1 and %v are split at %v (%v)", high, threshold, ok)
		}
	}
}

func TestWeightsSettleRowsThatCannotBeToldApart(t *testing.T) {
	set := Set{Columns: []string{"x"}}
	for i := range 40 {
		set.add([]float64{1}, i%2 == 0)
		set.Weight = append(set.Weight, 1+20*target(i%2 == 0))
	}
	forest, err := Forest(set, Options{trees: 9})
	if err != nil {
		t.Fatal(err)
	}
	if votes, _ := forest.Predict([]float64{1}); votes != 1 {
		t.Errorf("votes are %v, want 1", votes)
	}
}

func TestRecipesLearnAndRepeatOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, recipe := range map[string]Recipe{"forest": Forest, "mlp": MLP, "pair": Pair} {
		t.Run(name, func(t *testing.T) {
			var finished atomic.Bool
			runtime.GOMAXPROCS(1)
			file, predictor := throughFile(t, recipe, Options{Seed: 1, trees: 15, Progress: func(_ string, done, total int) { finished.Store(done == total) }})
			expectBoxLearnt(t, predictor, 0.88)
			if !finished.Load() {
				t.Error("progress did not reach its end")
			}
			runtime.GOMAXPROCS(4)
			if again, _ := throughFile(t, recipe, Options{Seed: 1, trees: 15}); !bytes.Equal(file, again) {
				t.Error("the same seed gives another model")
			}
			if other, _ := throughFile(t, recipe, Options{Seed: 2, trees: 15}); bytes.Equal(file, other) {
				t.Error("another seed gives the same model")
			}
		})
	}
}

func TestRecipesRefuseWhatTheyCannotLearn(t *testing.T) {
	for want, set := range map[string]Set{
		"0 benign and 0 malicious": {Columns: []string{"x"}},
		"1 benign and 0 malicious": {Columns: []string{"x"}, X: [][]float64{{1}}, Y: []bool{false}},
		"no column":                {X: [][]float64{{}, {}}, Y: []bool{false, true}},
		"row 2, column x: NaN":     {Columns: []string{"x"}, X: [][]float64{{1}, {math.NaN()}}, Y: []bool{false, true}},
		"row 1, column x: 1e+300":  {Columns: []string{"x"}, X: [][]float64{{1e300}, {1}}, Y: []bool{false, true}},
	} {
		for _, recipe := range []Recipe{Forest, MLP, Pair} {
			if _, err := recipe(set, Options{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
	}
}
