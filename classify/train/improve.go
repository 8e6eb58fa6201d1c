package train

import (
	"errors"
	"fmt"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/forest"
)

// Improve returns a copy of the model that has also learnt the materials, which
// were gathered for its views. It needs none of the model's own tables: each tree
// is kept, and only the leaves that get a new row wrong grow further. Check the
// result with Compare and Harm.
func Improve(old *classify.Model, materials []Material, o Options) (*classify.Model, error) {
	model := &classify.Model{Views: slices.Clone(old.Views)}
	for _, m := range materials {
		view := viewOf(model, m)
		predictor, err := improveView(view, m.Set, o.Within(m.View))
		if err != nil {
			return nil, fmt.Errorf("view %s: %w", m.View, err)
		}
		view.Predictor = predictor
		view.TrainedOn = slices.Concat(view.TrainedOn, []string{fmt.Sprintf("then improved with seed %d, on", o.Seed)}, m.Inputs)
	}
	return model, nil
}

func improveView(view *classify.View, set dataset.Set, o Options) (classify.Predictor, error) {
	anchors, _ := dataset.SplitReference(view)
	if err := anchors.Check(); err != nil {
		return nil, errors.New("it has too few reference rows to be improved: train a new model with --recipe")
	}
	if err := dataset.Join(set, anchors).Check(); err != nil {
		return nil, err
	}
	set = augment.WithVariants(view.Predictor, set, o.Random("variants", 0))
	if anchors.IsLayout() {
		anchors = dataset.Join(anchors, augment.Padded(anchors, len(anchors.X), o.Random("anchors", 0)))
	}
	switch old := view.Predictor.(type) {
	case *classify.Forest:
		return forest.Regrow(old, set, anchors, o), nil
	case *classify.Pair:
		pair := *old
		if slices.Contains(set.Y, true) {
			// The MLP has not learnt the new malware. At an even mean it would keep
			// the verdict at uncertain, which the second opinion may clear.
			pair.Lean = 0.5
		}
		pair.Forest = *forest.Regrow(&old.Forest, set.Extended(old.Inputs), anchors.Extended(old.Inputs), o)
		return &pair, nil
	}
	return nil, errors.New("only the recipes pair and forest can be improved: train a new model with --recipe")
}
