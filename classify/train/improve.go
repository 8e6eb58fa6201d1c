package train

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
)

// Improve returns a copy of the model that has also learnt the materials, which
// were gathered for its views. It needs none of the model's own tables: each tree
// is kept, and only the leaves that get a new row wrong grow further. Check the
// result with Compare and Harm.
func Improve(old *classify.Model, materials []Material, o Options) (*classify.Model, error) {
	model := &classify.Model{Views: slices.Clone(old.Views)}
	for _, m := range materials {
		view := viewOf(model, m)
		predictor, err := improveView(view, m.Set, o.within(m.View))
		if err != nil {
			return nil, fmt.Errorf("view %s: %w", m.View, err)
		}
		view.Predictor = predictor
		view.TrainedOn = slices.Concat(view.TrainedOn, []string{fmt.Sprintf("then improved with seed %d, on", o.Seed)}, m.Inputs)
	}
	return model, nil
}

func improveView(view *classify.View, set Set, o Options) (classify.Predictor, error) {
	anchors, _ := splitReference(view)
	if err := anchors.check(); err != nil {
		return nil, errors.New("it has too few reference rows to be improved: train a new model with --recipe")
	}
	if err := join(set, anchors).check(); err != nil {
		return nil, err
	}
	set = withVariants(view.Predictor, set, o.random("variants", 0))
	if isLayout(anchors) {
		anchors = join(anchors, paddedEveryWay(anchors, len(anchors.X), o.random("anchors", 0)))
	}
	switch old := view.Predictor.(type) {
	case *classify.Forest:
		return regrow(old, set, anchors, o), nil
	case *classify.Pair:
		pair := *old
		if slices.Contains(set.Y, true) {
			// The MLP has not learnt the new malware. At an even mean it would keep
			// the verdict at uncertain, which the second opinion may clear.
			pair.Lean = 0.5
		}
		pair.Forest = *regrow(&old.Forest, set.extended(old.Inputs), anchors.extended(old.Inputs), o)
		return &pair, nil
	}
	return nil, errors.New("only the recipes pair and forest can be improved: train a new model with --recipe")
}

// withVariants adds variants of the rows that more than a few trees get wrong. Their unseen
// siblings will reach leaves next to those that the rows themselves reach.
func withVariants(old classify.Predictor, set Set, rng *rand.Rand) Set {
	const blendsEach, crossesEach, most = 16, 200, 2000
	const fewTrees = 0.03
	all := set
	for _, malicious := range []bool{false, true} {
		class := set.class(malicious)
		wrong := class.Subset(class.where(func(row int) bool {
			votes, _ := old.Predict(class.X[row])
			return math.Abs(votes-target(malicious)) > fewTrees
		}))
		n := len(wrong.X)
		all = join(all, synthesise(wrong, min(blendsEach*n, most), rng))
		if !isLetters(set) { // the harmless halves of two lures make an honest letter
			all = join(all, crosses(wrong, class, min(crossesEach*n, most), rng))
		}
	}
	return all
}

// crosses returns n copies of rows of the set, each with up to nine tenths of its values from one of the others.
func crosses(set, others Set, n int, rng *rand.Rand) Set {
	crossed := Set{Columns: set.Columns}
	for range n {
		from := rng.IntN(len(set.X))
		row, other, share := slices.Clone(set.X[from]), others.X[rng.IntN(len(others.X))], 0.9*rng.Float64()
		for column := range row {
			if rng.Float64() < share {
				row[column] = other[column]
			}
		}
		crossed.add(row, set.Y[from])
	}
	return crossed
}

// splitReference parts a view's reference rows into those that steady its
// retraining and those that check the result.
func splitReference(view *classify.View) (anchors, checks Set) {
	all := Set{Columns: view.Columns}
	for _, row := range view.Reference.Benign {
		all.add(row, false)
	}
	for _, row := range view.Reference.Malicious {
		all.add(row, true)
	}
	anchors = all.Subset(all.where(func(row int) bool { return row%3 > 0 }))
	checks = all.Subset(all.where(func(row int) bool { return row%3 == 0 }))
	return anchors, checks
}
