package training

import (
	"context"
	"path/filepath"

	"pdfverdict/classify/train/table"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

// Rows calls each with an unlabelled row for every PDF under the paths, and
// tells note of the files that could not be measured.
func Rows(ctx context.Context, e *engine.Engine, paths []string, note func(string), each func(table.Row) error) error {
	return e.JudgePaths(ctx, paths, func(path string, report policy.Report) error {
		rows := rowsOf(path, report)
		if len(rows) == 0 && report.Verdict != policy.None {
			note(path + ": no row: " + link.Defang(report.Reason))
		}
		for _, row := range rows {
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// rowsOf names a PDF inside a message or an archive PATH!NAME.
func rowsOf(path string, report policy.Report) (rows []table.Row) {
	for _, pdf := range report.PDFs {
		if len(pdf.Columns) == 0 {
			continue
		}
		if len(pdf.Inside) == 0 && pdf.Name == filepath.Base(path) {
			return []table.Row{{Name: path, Values: pdf.Columns}} // the file is this PDF
		}
		rows = append(rows, table.Row{Name: path + "!" + pdf.Name, Values: pdf.Columns})
	}
	return rows
}
