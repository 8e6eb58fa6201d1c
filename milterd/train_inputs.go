package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/milterd/internal/policy"
)

// trainingTables turns every kind of input into tables.
func (a *app) trainingTables(cmd *cobra.Command, f *trainFlags, cfg *config.Config, paths []string) ([]*table.Table, error) {
	tables, err := readTables(paths, cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	if !f.mail.empty() {
		err := a.withEngine(func(e *engine) error {
			own, err := mailTables(cmd.Context(), e, f.mail, cmd.ErrOrStderr())
			tables = append(tables, own...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if !f.cases {
		return tables, nil
	}
	reviewed, err := reviewedTable(cmd.Context(), cfg)
	if err != nil {
		return nil, err
	}
	if len(reviewed.Rows) == 0 {
		return nil, errors.New("no held PDF has been released or marked as malicious yet: decide some cases, or leave out --cases")
	}
	return append(tables, reviewed), nil
}

// mailTables returns a table for each path that was labelled, with a row for each PDF.
func mailTables(ctx context.Context, e *engine, mail labelledPaths, notes io.Writer) ([]*table.Table, error) {
	rows := map[string][]table.Row{}
	labelled := map[string]labelledItem{} // by the PDF's SHA-256
	err := mail.judge(ctx, e, func(item labelledItem) error {
		pdfs, label := lessonsOf(item)
		if len(pdfs) == 0 && item.report.Verdict != policy.None {
			fmt.Fprintf(notes, "%s: left out: %s\n", printable(item.path), quoted(item.report.Reason))
		}
		for _, pdf := range pdfs {
			if first, seen := labelled[pdf.SHA256]; seen && first.malicious != item.malicious {
				return fmt.Errorf("the same PDF is benign in %s and malicious in %s: remove one of them", first.path, item.path)
			}
			labelled[pdf.SHA256] = labelledItem{path: item.path, malicious: item.malicious}
			rows[item.root] = append(rows[item.root], table.Row{Name: item.path, Source: item.root, Label: label, Values: pdf.Columns})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var tables []*table.Table
	for _, root := range slices.Concat(mail.benign, mail.malicious) {
		if len(rows[root]) == 0 {
			return nil, fmt.Errorf("%s holds no PDF that can be read: name PDFs, or mail that has some", root)
		}
		tables = append(tables, &table.Table{Name: root, Columns: slices.Clone(features.Columns), Rows: rows[root]})
	}
	return tables, nil
}

// lessonsOf returns the PDFs that an item's label is true of. A malicious message
// may also carry decoys, so only its worst PDF counts.
func lessonsOf(item labelledItem) ([]policy.PDF, table.Label) {
	pdfs, label := slices.Clone(item.report.PDFs), table.Benign
	if item.malicious {
		label = table.Malicious
		if worst, ok := item.report.Worst(); ok {
			pdfs = []policy.PDF{worst}
		}
	}
	return slices.DeleteFunc(pdfs, func(pdf policy.PDF) bool {
		return len(pdf.Columns) == 0 || pdf.Verdict == policy.Unscanned
	}), label
}
