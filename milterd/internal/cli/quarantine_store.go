package cli

import (
	"context"
	"slices"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/letter"
	"pdfverdict/features/raw"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
)

// withStore runs work with the configuration and its store.
func (a *app) withStore(work func(*config.Config, *cases.Store) error) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	store := held.NewStore(cfg)
	defer store.Close()
	return work(cfg, store)
}

// reviewedTable has a row for each PDF that a decision has labelled. A row that
// was stored without the letter's columns counts as one that asks for nothing.
func reviewedTable(ctx context.Context, cfg *config.Config) (*table.Table, error) {
	store := held.NewStore(cfg)
	defer store.Close()
	rows, err := store.LabelledRows(ctx)
	if err != nil {
		return nil, err
	}
	labels := map[cases.Label]table.Label{cases.Benign: table.Benign, cases.Malicious: table.Malicious}
	reviewed := &table.Table{Name: "cases", Columns: features.Columns}
	for _, row := range rows {
		if build, ok := row.In(raw.Columns); ok {
			values := make([]float64, len(features.Columns))
			asked, _ := row.In(letter.Columns)
			copy(values, slices.Concat(build, asked))
			reviewed.Rows = append(reviewed.Rows, table.Row{Name: row.SHA256, Source: "cases", Label: labels[row.Label], Values: values})
		}
	}
	return reviewed, nil
}
