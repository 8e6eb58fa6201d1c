package train

import (
	"fmt"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/table"
)

// A CrossValidation measures a recipe instead of a model.
type CrossValidation struct {
	Recipe string
	Folds  int
	By     measure.Grouping
	// Known are the views to fit if the tables have their columns; see ViewsFor.
	Known   []classify.View
	Options Options
}

// Run fits a model for each fold, just as Fit would on the other folds' rows.
// The trials hold every labelled row once, with the model that did not see it.
func (cv CrossValidation) Run(tables []*table.Table) ([]measure.Trial, error) {
	views, err := ViewsFor(tables, cv.Known)
	if err != nil {
		return nil, err
	}
	if _, err := Gather(tables, views); err != nil { // before any fold takes time
		return nil, err
	}
	var places []rowPlace
	var malicious []bool
	var groups []string
	for _, t := range tables {
		for i, group := range cv.By.Groups(t) {
			if label := t.Rows[i].Label; label != table.Unlabelled {
				places = append(places, rowPlace{t, i})
				malicious = append(malicious, label == table.Malicious)
				groups = append(groups, group)
			}
		}
	}
	folds, err := measure.Folds(malicious, groups, cv.Folds, cv.Options.Seed)
	if err != nil {
		return nil, err
	}
	trials := make([][]measure.Trial, len(folds))
	err = learn.InParallel(len(folds), func(i int) (err error) {
		name := fmt.Sprintf("fold %d", i+1)
		seen, unseen := subTables(dataset.Pick(places, folds[i].Train)), subTables(dataset.Pick(places, folds[i].Test))
		if trials[i], err = cv.try(views, seen, unseen, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	return slices.Concat(trials...), err
}

func (cv CrossValidation) try(views []classify.View, seen, unseen []*table.Table, name string) ([]measure.Trial, error) {
	materials, err := Gather(seen, views)
	if err != nil {
		return nil, err
	}
	model, err := Fit(materials, cv.Recipe, cv.Options.Within(name))
	if err != nil {
		return nil, err
	}
	return measure.Trials(model, unseen)
}

type rowPlace struct {
	table *table.Table
	row   int
}

// subTables returns the rows, which are in order, as parts of their tables.
func subTables(places []rowPlace) []*table.Table {
	var parts []*table.Table
	for i, p := range places {
		if i == 0 || p.table != places[i-1].table {
			parts = append(parts, &table.Table{Name: p.table.Name, Columns: slices.Clone(p.table.Columns)})
		}
		part := parts[len(parts)-1]
		part.Rows = append(part.Rows, p.table.Rows[p.row])
	}
	return parts
}
