package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/features"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

func (a *app) featuresCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "features PATH...",
		Short: "Print the columns that the model sees, as CSV",
		Long: `Features prints a row for each PDF file, and for each PDF in a message or
archive, named PATH!NAME. With a column called label added, the output is a
table for train and eval.`,
		Example: "  milterd features invoices/ > invoices.csv",
		Args:    needs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return a.withEngine(func(e *engine.Engine) error {
				table := csv.NewWriter(cmd.OutOrStdout())
				if err := table.Write(append([]string{"filename"}, features.Columns...)); err != nil {
					return err
				}
				err := e.JudgePaths(cmd.Context(), paths, func(path string, report policy.Report) error {
					rows := featureRows(path, report)
					if len(rows) == 0 && report.Verdict != policy.None {
						fmt.Fprintf(cmd.ErrOrStderr(), "%s: no row: %s\n", printable(path), quoted(report.Reason))
					}
					return table.WriteAll(rows)
				})
				table.Flush()
				return errors.Join(err, table.Error())
			})
		},
	}
}

func featureRows(path string, report policy.Report) [][]string {
	var rows [][]string
	for _, pdf := range report.PDFs {
		if len(pdf.Columns) == 0 {
			continue
		}
		if len(pdf.Inside) == 0 && pdf.Name == filepath.Base(path) {
			return [][]string{featureRow(path, pdf.Columns)} // the file is this PDF
		}
		rows = append(rows, featureRow(path+"!"+pdf.Name, pdf.Columns))
	}
	return rows
}

func featureRow(name string, columns []float64) []string {
	if len(name) > 1 && strings.ContainsAny(name[:1], "=+-@") {
		name = "./" + name // the same path, but no formula to a spreadsheet
	}
	row := []string{printable(name)}
	for _, value := range columns {
		row = append(row, strconv.FormatFloat(value, 'f', -1, 64))
	}
	return row
}
