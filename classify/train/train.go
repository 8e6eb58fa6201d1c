// Package train fits models to labelled rows.
//
// Start with Gather, which turns tables into a set of rows for each view. Fit
// then runs a Recipe on each set, Improve teaches the sets to an existing model,
// and CrossValidation measures a recipe. The same sets and seed give the same
// model on any number of cores.
//
// This package has the recipes that join the parts below it:
//
//	dataset   labelled rows, with their weights and scales
//	augment   rows that training makes up
//	forest    the random forest, and its retraining
//	mlp       the network
//	stack     the stacking recipe, with its boosters
//	svm       the ensemble of support vector machines
//	learn     what these share: options, seeds and the loss
//
// Package table reads the tables, measure and report judge a model, and the
// folder producers makes the embedded model's tables of ordinary files.
package train

import "pdfverdict/classify/train/learn"

// Options are the choices left to the caller. The zero value is valid.
type Options = learn.Options

// A Recipe fits a predictor to a set of rows.
type Recipe = learn.Recipe
