package train

import (
	"pdfverdict/classify"
	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/forest"
	"pdfverdict/classify/train/mlp"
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
func Pair(set dataset.Set, o Options) (classify.Predictor, error) {
	if err := set.Check(); err != nil {
		return nil, err
	}
	set = set.WithTotalWeight(1)
	switch {
	case set.IsLayout():
		return hardenedPair(set, o), nil
	case set.IsKeywords():
		return advisedPair(set, o), nil
	case set.IsLetters():
		return letterPair(set, o), nil
	}
	trees := forest.Grow(forest.UsualSettings(set), o, func(int) dataset.Set { return set })
	return &classify.Pair{MLP: *mlp.Train(set, o), Forest: *trees}, nil
}

// hardenedPair shows padded copies of the malware to seven trees in ten. That is
// enough to split the vote on a padded file, and too few to condemn an honest
// one with a script, which its columns cannot tell from a padded one. For the
// same reason the other three trees do not see the MLP's output.
func hardenedPair(set dataset.Set, o Options) *classify.Pair {
	rng := o.Random("hardening", 0)
	copies := augment.Padded(set, paddedRows, rng).WithTotalWeight(paddedWeight)
	blanks := augment.BlankFiles(set.Columns).WithTotalWeight(blankWeight)
	exploits := augment.XFAExploits(set, xfaRows, rng)
	const versionCheckShare = 0.4
	set = dataset.Join(set,
		augment.ScriptedForms(set, formRows, versionCheckShare, rng).WithTotalWeight(2*formWeight),
		augment.PlainForms(set, plainRows, rng).WithTotalWeight(plainWeight))

	pair := &classify.Pair{Ratios: ratiosFor(set.Columns)}
	// The exploits count double in the MLP, which moves the score and holds no file by itself.
	pair.MLP = *mlp.Train(dataset.Join(set, exploits.WithTotalWeight(2*xfaWeight), blanks).Extended(pair.Ratios.Extend), o)
	set = dataset.Join(set, exploits.WithTotalWeight(xfaWeight))
	plain, hardened := set.Extended(pair.Ratios.Extend), dataset.Join(set, copies, blanks).Extended(pair.Inputs)
	pair.Forest = *forest.Grow(forest.UsualSettings(hardened), o, func(tree int) dataset.Set {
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
func advisedPair(set dataset.Set, o Options) *classify.Pair {
	set = dataset.Join(set, augment.ScriptedForms(set, formRows, 0, o.Random("forms", 0)).WithTotalWeight(formWeight))
	pair := &classify.Pair{Ratios: ratiosFor(set.Columns)}
	pair.MLP = *mlp.Train(set.Extended(pair.Ratios.Extend), o)
	advised := set.Extended(pair.Inputs)
	pair.Forest = *forest.Grow(forest.Settings{Columns: 4, Draws: 3}, o, func(int) dataset.Set { return advised })
	return pair
}

// letterPair also lets the trees split on the MLP's output. They see few lures,
// because a quarter of their votes holds a message. Their leaves are large, because
// some lures and honest letters are alike in every column.
func letterPair(set dataset.Set, o Options) *classify.Pair {
	const lureShare = 0.045
	pair := &classify.Pair{MLP: *mlp.Train(set, o)}
	advised := set.WithMaliciousShare(lureShare).Extended(pair.Inputs)
	pair.Forest = *forest.Grow(forest.Settings{Columns: 14, Draws: 1, Leaf: 100}, o, func(int) dataset.Set { return advised })
	return pair
}
