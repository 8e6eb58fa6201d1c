package training

import (
	"fmt"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/table"
	"pdfverdict/features"
	"pdfverdict/features/letter"
)

// A lure is built like every honest letter from the same program. If the views of
// a file's build learnt it as malicious, they would hold those letters too. This
// file keeps that from happening when a model is improved.

// separateLures moves the malicious rows that have no active content into tables
// that only the letter view can learn from.
func separateLures(tables []*table.Table, note func(string)) (separated []*table.Table) {
	for _, t := range tables {
		rest := &table.Table{Name: t.Name, Columns: t.Columns}
		lures := &table.Table{Name: t.Name, Columns: slices.Clone(letter.Columns)}
		for _, row := range t.Rows {
			values, ours := extracted(t, row)
			switch {
			case !ours || row.Label != table.Malicious || features.ShowsActiveContent(values):
				rest.Rows = append(rest.Rows, row)
			case slices.Max(features.LetterColumns(values)) > 0:
				row.Values = features.LetterColumns(values)
				lures.Rows = append(lures.Rows, row)
			default:
				note(row.Name + ": left out: it shows no script or attachment and asks for no link or call, so learning it would hold honest files from the same program")
			}
		}
		separated = append(separated, rest, lures)
	}
	return slices.DeleteFunc(separated, func(t *table.Table) bool { return len(t.Rows) == 0 })
}

// extracted returns a row in the order of features.Columns, if its table has them all.
func extracted(t *table.Table, row table.Row) (values []float64, ok bool) {
	places, missing := classify.Locate(features.Columns, t.Columns)
	if missing != nil {
		return nil, false
	}
	for _, place := range places {
		values = append(values, row.Values[place])
	}
	return values, true
}

// honestTwins returns, for each malicious row that is left, the row of an honest
// file from the same program: it lacks the active content and asks for nothing.
// It leaves out those that the old model already calls malicious.
func honestTwins(tables []*table.Table, old *classify.Model, t classify.Thresholds) *table.Table {
	twins := &table.Table{Name: "the malicious files without their active content", Columns: slices.Clone(features.Columns)}
	for _, from := range tables {
		for _, row := range from.Rows {
			if row.Label != table.Malicious {
				continue
			}
			if values, ours := extracted(from, row); ours {
				row.Label, row.Values = table.Benign, features.WithoutActiveContent(values)
				clear(features.LetterColumns(row.Values))
				twins.Rows = append(twins.Rows, row)
			}
		}
	}
	twins.Rows = slices.DeleteFunc(twins.Rows, condemnedBy(old, t))
	return twins
}

// checkTwins fails if the new model would hold one of the twins. A mere doubt
// would not: the second opinion clears it.
func checkTwins(twins *table.Table, improved *classify.Model, t classify.Thresholds) error {
	if i := slices.IndexFunc(twins.Rows, condemnedBy(improved, t)); i >= 0 {
		return fmt.Errorf("learning %s would hold honest files from the same program: leave it out, or give some of those with --benign", twins.Rows[i].Name)
	}
	return nil
}

func condemnedBy(model *classify.Model, t classify.Thresholds) func(table.Row) bool {
	classifier, err := model.Bind(features.Columns)
	return func(row table.Row) bool {
		return err == nil && classifier.Classify(row.Values, t).Verdict == classify.Malicious
	}
}
