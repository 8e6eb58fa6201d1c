package train

import (
	"math"
	"math/rand/v2"

	"pdfverdict/classify"
)

// Rows that training makes up: how many, and their weight, where the real rows weigh 1.
const (
	formRows, formWeight       = 1000, 0.02
	variantRows, variantWeight = 3000, 0.01
	paddedRows, paddedWeight   = 7000, 0.06
)

// Pair is the default recipe: a forest and an MLP.
func Pair(set Set, o Options) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	set = set.weighing(1)
	switch {
	case isLayout(set):
		return hardenedPair(set, o), nil
	case isKeywords(set):
		return advisedPair(set, o), nil
	}
	return &classify.Pair{MLP: *fitMLP(set, o), Forest: *growForest(o, func(int) Set { return set })}, nil
}

// hardenedPair shows padded copies of the malware to seven trees in ten. That is
// enough to split the vote on a padded file, and too few to condemn an honest
// one with a script, which its columns cannot tell from a padded one.
func hardenedPair(set Set, o Options) *classify.Pair {
	rng := o.random("hardening", 0)
	ratios := ratiosFor(set.Columns)
	copies := paddedEveryWay(set, paddedRows, rng).weighing(float64(paddedWeight)).extended(ratios.Extend)
	set = join(set,
		scriptedForms(set, formRows, rng).weighing(formWeight),
		synthesise(set.class(true), variantRows, rng).weighing(float64(variantWeight)),
	).extended(ratios.Extend)
	hardened := join(set, copies)
	forest := growForest(o, func(tree int) Set {
		if tree%10 < 7 {
			return hardened
		}
		return set
	})
	return &classify.Pair{Ratios: ratios, Forest: *forest, MLP: *fitMLP(set, o)}
}

// advisedPair lets the trees split on the MLP's output. Lures differ from honest
// letters by degrees, and trees left to themselves are divided on too many.
func advisedPair(set Set, o Options) *classify.Pair {
	set = join(set, scriptedForms(set, formRows, o.random("forms", 0)).weighing(formWeight))
	pair := &classify.Pair{MLP: *fitMLP(set, o)}
	advised := set.extended(pair.Inputs)
	pair.Forest = *growForest(o, func(int) Set { return advised })
	return pair
}

// scriptedForms returns copies of benign rows with scripts on 4 to 200 fields.
// Malware seldom has so many, but a model that has met no such form cannot know.
func scriptedForms(set Set, n int, rng *rand.Rand) Set {
	wrap := records(set.Columns)
	hosts := set.Subset(set.where(func(row int) bool {
		r := wrap(set.X[row])
		// The keywords do not show a form, so any file but the smallest will do.
		return !set.Y[row] && (r.get("count_acroform") > 0 || r.get("obj") > 20)
	}))
	forms := Set{Columns: set.Columns}
	for _, row := range newUrn(hosts).draw(min(n, len(hosts.X)), rng) {
		form := wrap(hosts.X[row])
		scripts := math.Round(4 * math.Pow(50, rng.Float64()))
		form.raise(scripts, "count_js", "count_javascript", "JS", "JavaScript")
		form.raise(math.Round(scripts/2)*float64(rng.IntN(2)), "count_action", "AA")
		form.raise(math.Round(2*scripts*rng.Float64()), "count_obj", "count_endobj", "obj", "endobj")
		forms.add(form.settle(), false)
	}
	return forms
}
