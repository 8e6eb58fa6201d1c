package train

import (
	"fmt"
	"slices"
	"strings"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/forest"
	"pdfverdict/classify/train/mlp"
	"pdfverdict/classify/train/stack"
	"pdfverdict/classify/train/svm"
)

// DefaultRecipe is the name of the recipe behind the embedded model.
const DefaultRecipe = "pair"

type namedRecipe struct {
	name   string
	recipe Recipe
}

func recipes() []namedRecipe {
	return []namedRecipe{
		{DefaultRecipe, Pair},
		{"forest", forest.Fit},
		{"mlp", mlp.Fit},
		{"stack", stack.Fit},
		{"svm", svm.Fit},
	}
}

// RecipeNames lists the names that Named knows.
func RecipeNames() []string {
	var names []string
	for _, r := range recipes() {
		names = append(names, r.name)
	}
	return names
}

// Named returns a recipe as the commands use it: rows of the layout and
// keywords views are first rid of shortcuts and balanced.
func Named(name string) (Recipe, error) {
	i := slices.Index(RecipeNames(), name)
	if i < 0 {
		return nil, fmt.Errorf("there is no recipe %q: choose one of %s", name, strings.Join(RecipeNames(), ", "))
	}
	return func(set dataset.Set, o Options) (classify.Predictor, error) {
		return recipes()[i].recipe(prepare(set), o)
	}, nil
}
