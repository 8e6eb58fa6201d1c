package train

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pdfverdict/classify"
)

// anchorsPerLeaf is the least number of reference rows that defend a leaf's verdict.
const anchorsPerLeaf = 24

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
		pair.Forest = *regrow(&old.Forest, set.extended(old.Inputs), anchors.extended(old.Inputs), o)
		return &pair, nil
	}
	return nil, errors.New("only the recipes pair and forest can be improved: train a new model with --recipe")
}

// withVariants adds blends of the rows that the model gets wrong. Their unseen
// siblings will reach leaves next to those that the rows themselves reach.
func withVariants(old classify.Predictor, set Set, rng *rand.Rand) Set {
	for _, malicious := range []bool{false, true} {
		wrong := set.Subset(set.where(func(row int) bool {
			votes, _ := old.Predict(set.X[row])
			return set.Y[row] == malicious && math.Abs(votes-target(malicious)) > 0.1
		}))
		set = join(set, synthesise(wrong, min(16*len(wrong.X), 2000), rng))
	}
	return set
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
	return all.Subset(all.where(func(row int) bool { return row%3 > 0 })), all.Subset(all.where(func(row int) bool { return row%3 == 0 }))
}

func regrow(old *classify.Forest, lessons, anchors Set, o Options) *classify.Forest {
	set := join(lessons.distinct(), anchors)
	return buildForest(len(old.Trees), o, func(i int, rng *rand.Rand) classify.Tree {
		// Among the few rows of a leaf, a poor column would part them by chance.
		offer := max(len(set.Columns)/2, 2)
		r := regrower{newGrower(set, offer, rng), old.Trees[i], len(set.X) - len(anchors.X)}
		r.copy(0, set.where(func(int) bool { return true }), nil)
		return r.tree
	})
}

// A regrower copies a tree. The rows of its set are the lessons and then the anchors.
type regrower struct {
	*grower
	old     classify.Tree
	lessons int
}

// A turn is one step on the way from the root to a leaf.
type turn struct {
	node classify.Node
	rows []int // those that reached the node
}

// copy appends the old subtree at place, which the rows reach by the given way.
func (r regrower) copy(place int, rows []int, way []turn) {
	node := r.old[place]
	way = append(way, turn{node, rows})
	if node.Column != classify.Leaf {
		r.branch(node, rows, func(left bool, side []int) {
			if left {
				r.copy(place+1, side, way)
			} else {
				r.copy(int(node.Right), side, way)
			}
		})
		return
	}
	says := node.Value > 0.5
	lessons := r.set.Subset(slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return row >= r.lessons }))
	wrong := lessons.class(!says)
	if len(wrong.X) == 0 {
		r.tree = append(r.tree, node)
		return
	}
	local := join(lessons, r.defenders(says, wrong, way))
	g := newGrower(local, r.offer, r.rng)
	g.tree = r.tree
	g.grow(local.where(func(int) bool { return true }), 0)
	r.tree = g.tree
}

// defenders stand in for the rows that once gave a leaf its verdict. They are the
// anchors with that verdict from the leaf or near it, moved into it: where one
// went another way, it takes the value of a row that the leaf gets wrong.
func (r regrower) defenders(says bool, wrong Set, way []turn) Set {
	var near []int
	for _, t := range slices.Backward(way) {
		near = slices.DeleteFunc(slices.Clone(t.rows), func(row int) bool { return row < r.lessons || r.set.Y[row] != says })
		if len(near) >= anchorsPerLeaf {
			break
		}
	}
	moved := Set{Columns: r.set.Columns}
	for _, row := range near {
		values, inside := slices.Clone(r.set.X[row]), wrong.X[r.rng.IntN(len(wrong.X))]
		for _, t := range way[:len(way)-1] {
			if t.node.GoesLeft(values) != t.node.GoesLeft(inside) {
				values[t.node.Column] = inside[t.node.Column]
			}
		}
		moved.add(values, says)
	}
	return moved
}
