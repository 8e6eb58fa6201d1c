package stack

import (
	"errors"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
)

// keptVariance is the share of the variance that the principal components keep.
const keptVariance = 0.99

// pca returns the set as its principal components, and the projection that gives them.
func pca(set dataset.Set) (dataset.Set, classify.Projection, error) {
	scaler, inputs := dataset.Scaled(set)
	var analysis stat.PC
	if !analysis.PrincipalComponents(mat.NewDense(len(inputs), len(set.Columns), slices.Concat(inputs...)), nil) {
		return dataset.Set{}, classify.Projection{}, errors.New("the principal components do not converge: leave out --pca")
	}
	var axes mat.Dense
	analysis.VectorsTo(&axes)
	variances := analysis.VarsTo(nil)

	projection := classify.Projection{Scaler: scaler}
	projected := dataset.Set{Y: set.Y, Weight: set.Weight, Group: set.Group}
	for i := range variances {
		projection.Axes = append(projection.Axes, mat.Col(nil, i, &axes))
		projected.Columns = append(projected.Columns, "component "+strconv.Itoa(i+1))
		if floats.Sum(variances[:i+1]) >= keptVariance*floats.Sum(variances) {
			break
		}
	}
	for _, row := range set.X {
		projected.X = append(projected.X, projection.Apply(row))
	}
	return projected, projection, nil
}
