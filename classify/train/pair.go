package train

import (
	"math"

	"pdfverdict/classify"
)

// Rows that training makes up: how many, and their weight, where the real rows weigh 1.
const (
	formRows, formWeight     = 1000, 0.02
	plainRows, plainWeight   = 1500, 0.02
	xfaRows, xfaWeight       = 1000, 0.01
	paddedRows, paddedWeight = 7000, 0.06
	blankWeight              = 0.002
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
	case isLetters(set):
		return letterPair(set, o), nil
	}
	forest := growForest(usualVariety(set), o, func(int) Set { return set })
	return &classify.Pair{MLP: *fitMLP(set, o), Forest: *forest}, nil
}

// hardenedPair shows padded copies of the malware to seven trees in ten. That is
// enough to split the vote on a padded file, and too few to condemn an honest
// one with a script, which its columns cannot tell from a padded one. For the
// same reason the other three trees do not see the MLP's output.
func hardenedPair(set Set, o Options) *classify.Pair {
	rng := o.random("hardening", 0)
	copies := paddedEveryWay(set, paddedRows, rng).weighing(paddedWeight)
	blanks := blankFiles(set.Columns).weighing(blankWeight)
	exploits := xfaExploits(set, xfaRows, rng)
	const versionCheckShare = 0.4
	set = join(set,
		scriptedForms(set, formRows, versionCheckShare, rng).weighing(2*formWeight),
		plainForms(set, plainRows, rng).weighing(plainWeight))

	pair := &classify.Pair{Ratios: ratiosFor(set.Columns)}
	// The exploits count double in the MLP, which moves the score and holds no file by itself.
	pair.MLP = *fitMLP(join(set, exploits.weighing(2*xfaWeight), blanks).extended(pair.Ratios.Extend), o)
	set = join(set, exploits.weighing(xfaWeight))
	plain, hardened := set.extended(pair.Ratios.Extend), join(set, copies, blanks).extended(pair.Inputs)
	pair.Forest = *growForest(usualVariety(hardened), o, func(tree int) Set {
		if tree%10 < 7 {
			return hardened
		}
		return plain
	})
	return pair
}

// advisedPair lets every tree split on the MLP's output. Lures differ from honest
// letters by degrees, and trees left to themselves are divided on too many. Few
// columns on offer keep the trees from merely repeating the MLP.
func advisedPair(set Set, o Options) *classify.Pair {
	set = join(set, scriptedForms(set, formRows, 0, o.random("forms", 0)).weighing(formWeight))
	pair := &classify.Pair{Ratios: ratiosFor(set.Columns)}
	pair.MLP = *fitMLP(set.extended(pair.Ratios.Extend), o)
	advised := set.extended(pair.Inputs)
	pair.Forest = *growForest(variety{offer: 4, draws: 3}, o, func(int) Set { return advised })
	return pair
}

// letterPair also lets the trees split on the MLP's output. They see few lures,
// because a quarter of their votes holds a message. Their leaves are large, because
// some lures and honest letters are alike in every column.
func letterPair(set Set, o Options) *classify.Pair {
	const lureShare = 0.065
	pair := &classify.Pair{MLP: *fitMLP(set, o)}
	advised := set.withMaliciousShare(lureShare).extended(pair.Inputs)
	pair.Forest = *growForest(variety{offer: 14, draws: 1, leaf: 100}, o, func(int) Set { return advised })
	return pair
}

// blankFiles returns benign rows with a size and no trace of a PDF, such as an
// error page saved under the wrong name. Unless some trees have seen them, the
// model takes such a file for certain malware instead of doubting it.
func blankFiles(columns []string) Set {
	blanks, wrap := Set{Columns: columns}, records(columns)
	for size := 100.0; size < 1e6; size *= 1.1 {
		blank := wrap(make([]float64, len(columns)))
		blank.set("size", math.Round(size))
		for _, prefix := range namePositions() {
			blank.setSpread(prefix, repeated(-1, 1))
		}
		blanks.add(blank.settle(), false)
	}
	return blanks
}
