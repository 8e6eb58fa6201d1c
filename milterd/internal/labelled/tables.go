package labelled

import (
	"context"
	"fmt"
	"os"
	"slices"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/letter"
	"pdfverdict/features/raw"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
)

// ReadTables tells note what it left out or took as missing. A note may quote the table.
func ReadTables(paths []string, note func(string)) ([]*table.Table, error) {
	var tables []*table.Table
	for _, path := range paths {
		t, err := readTable(path)
		if err != nil {
			return nil, err
		}
		for _, text := range t.Notes() {
			note(text)
		}
		tables = append(tables, t)
	}
	return tables, nil
}

func readTable(path string) (*table.Table, error) {
	if path == engine.StandardInput {
		return table.Parse("stdin", os.Stdin)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name the tables in it, or give mail and PDFs with --benign or --malicious", path)
	}
	return table.Read(path)
}

// Cases has a row for each PDF that a reviewer has labelled, named by its hash. A
// row that was stored without the letter's columns counts as one that asks for nothing.
func Cases(ctx context.Context, cfg *config.Config) (*table.Table, error) {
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
