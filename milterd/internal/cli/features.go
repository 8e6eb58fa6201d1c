package cli

import (
	"encoding/csv"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train/table"
	"pdfverdict/features"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/training"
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
			return a.withEngine(func(e *engine.Engine) error { return writeFeatures(cmd, e, paths) })
		},
	}
}

func writeFeatures(cmd *cobra.Command, e *engine.Engine, paths []string) error {
	out := csv.NewWriter(cmd.OutOrStdout())
	if err := out.Write(append([]string{"filename"}, features.Columns...)); err != nil {
		return err
	}
	err := training.Rows(cmd.Context(), e, paths, notesTo(cmd.ErrOrStderr()), func(row table.Row) error {
		return out.WriteAll([][]string{featureRow(row.Name, row.Values)})
	})
	out.Flush()
	return errors.Join(err, out.Error())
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
