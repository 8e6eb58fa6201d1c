package train

import (
	"fmt"
	"slices"
	"strings"

	"pdfverdict/classify"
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
// keywords views are first rid of shortcuts and balanced by family.
func Named(name string) (Recipe, error) {
	i := slices.Index(RecipeNames(), name)
	if i < 0 {
		return nil, fmt.Errorf("there is no recipe %q: choose one of %s", name, strings.Join(RecipeNames(), ", "))
	}
	return func(set Set, o Options) (classify.Predictor, error) {
		return recipes()[i].recipe(prepare(set), o)
	}, nil
}

// prepare leaves a set that is neither of layouts nor of keywords as it is.
func prepare(set Set) Set {
	objects := slices.Index(set.Columns, "count_obj")
	if objects < 0 && slices.Contains(set.Columns, "page_command") {
		objects = slices.Index(set.Columns, "obj")
	}
	if objects < 0 {
		return set
	}
	// A benign row without objects is a failed download, and would teach that unreadable means harmless.
	set = set.Subset(set.where(func(row int) bool { return set.Y[row] || set.X[row][objects] > 0 }))
	return set.balanced(float64(0.15))
}
