package train

import (
	"fmt"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/learn"
)

// Fit trains a new model with a view for each material. It leaves out a weak
// letter view beside others, since the embedded one then takes its place.
func Fit(materials []Material, recipeName string, o Options) (*classify.Model, error) {
	recipe, err := Named(recipeName)
	if err != nil {
		return nil, err
	}
	if len(materials) > 1 {
		materials = slices.DeleteFunc(slices.Clone(materials), func(m Material) bool { return m.View == classify.LetterView && m.Weak() })
	}
	model := &classify.Model{Views: make([]classify.View, len(materials))}
	return model, learn.InParallel(len(materials), func(i int) error {
		m := materials[i]
		predictor, err := recipe(m.Set, o.Within(m.View))
		if err != nil {
			return fmt.Errorf("view %s: %w", m.View, err)
		}
		model.Views[i] = classify.View{
			Name: m.View, Columns: m.Set.Columns, Predictor: predictor,
			Reference: augment.Reference(prepare(m.Set), predictor, o),
			TrainedOn: slices.Concat([]string{fmt.Sprintf("recipe %s with seed %d, on", recipeName, o.Seed)}, m.Inputs),
		}
		return nil
	})
}
