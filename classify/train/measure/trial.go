package measure

import (
	"fmt"

	"pdfverdict/classify"
	"pdfverdict/classify/train/table"
)

// A Trial is a table, and a classifier bound to its columns.
type Trial struct {
	Table      *table.Table
	Classifier *classify.Classifier
}

// Trials binds a model to each table.
func Trials(model *classify.Model, tables []*table.Table) ([]Trial, error) {
	var wanted []string
	for _, view := range model.Views {
		wanted = append(wanted, view.Columns...)
	}
	var trials []Trial
	for _, t := range tables {
		if err := t.Adopt(wanted); err != nil {
			return nil, err
		}
		classifier, err := model.Bind(t.Columns)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name, err)
		}
		trials = append(trials, Trial{t, classifier})
	}
	return trials, nil
}

// Outcomes judges the labelled rows.
func (t Trial) Outcomes(thresholds classify.Thresholds, by Grouping) []Outcome {
	var outcomes []Outcome
	for i, group := range by.Groups(t.Table) {
		if row := t.Table.Rows[i]; row.Label != table.Unlabelled {
			outcomes = append(outcomes, Outcome{row.Label == table.Malicious, group, t.Classifier.Classify(row.Values, thresholds)})
		}
	}
	return outcomes
}

// A Grouping says which rows are too alike to count as independent.
type Grouping string

// The groupings.
const (
	ByRow    Grouping = "row"
	ByFamily Grouping = "family"
	BySource Grouping = "source"
)

// Groups names the group of each row, as Folds and Outcome take it.
func (g Grouping) Groups(t *table.Table) []string {
	if g == ByFamily {
		return t.Families()
	}
	groups := make([]string, len(t.Rows))
	if g == BySource {
		for i, row := range t.Rows {
			groups[i] = row.Source
		}
	}
	return groups
}
