package train

import (
	"fmt"
	"slices"
	"strings"

	"pdfverdict/classify"
)

// A Recipe fits a predictor. It does not change the set.
type Recipe func(set Set, o Options) (classify.Predictor, error)

// DefaultRecipe is the name of the recipe behind the embedded model.
const DefaultRecipe = "pair"

type namedRecipe struct {
	name   string
	recipe Recipe
}

func recipes() []namedRecipe {
	return []namedRecipe{
		{DefaultRecipe, Pair},
		{"forest", Forest},
		{"mlp", MLP},
		{"stack", Stack},
		{"svm", SVM},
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
	return func(set Set, o Options) (classify.Predictor, error) {
		return recipes()[i].recipe(prepare(set), o)
	}, nil
}
