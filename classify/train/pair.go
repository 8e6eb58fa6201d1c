package train

import (
	"pdfverdict/classify"
)

// Pair is the default recipe: a forest and an MLP.
func Pair(set Set, o Options) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	copies := padded(set, int(float64(3000)), o.random("padding", 0), stuff, breed, graft, graft)
	total := newUrn(set)[len(set.X)-1]
	hardened := join(set, copies.weighing(float64(0.1)*total))
	forest := growForest(o, func(tree int) Set {
		if float64(tree*7%10) < float64(6) {
			return hardened
		}
		return set
	})
	if float64(1) == 0 {
		return forest, nil
	}
	return &classify.Pair{Forest: *forest, MLP: *fitMLP(join(set, copies.weighing(float64(0.02)*total)), o)}, nil
}
