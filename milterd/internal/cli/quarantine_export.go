package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pdfverdict/classify/train/table"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/labelled"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [ID]",
		Short: "Write a held message, or all decisions as a training table",
		Long: `With an id, writes that held message, attachments included, and leaves it held.

Without one, writes a CSV row for each PDF that was marked as benign or as
malicious: its SHA-256, its columns and its label. 'milterd train' and
'milterd eval' read this table. It holds no text from any message.`,
		Example: "  sudo milterd quarantine export 4F2A81C0D3 > held.eml\n  sudo milterd quarantine export > decisions.csv",
		Args:    needs(cobra.MaximumNArgs(1)),
	}
	host := addHostFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.exportDecisions(cmd)
		}
		if writesToTerminal(cmd) {
			return errors.New("a held message could take control of the terminal; redirect it to a file, as in '> held.eml'")
		}
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			entry, err := s.Lookup(cmd.Context(), args[0], *host)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return s.Export(cmd.Context(), entry, cmd.OutOrStdout())
		})
	}
	return cmd
}

func writesToTerminal(cmd *cobra.Command) bool {
	out, ok := cmd.OutOrStdout().(*os.File)
	return ok && term.IsTerminal(int(out.Fd()))
}

func (a *app) exportDecisions(cmd *cobra.Command) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	reviewed, err := labelled.Cases(cmd.Context(), cfg)
	if err != nil {
		return err
	}
	return writeDecisions(cmd.OutOrStdout(), reviewed)
}

func writeDecisions(w io.Writer, reviewed *table.Table) error {
	labels := map[table.Label]cases.Label{table.Benign: cases.Benign, table.Malicious: cases.Malicious}
	records := [][]string{slices.Concat([]string{"filename"}, reviewed.Columns, []string{"class"})}
	for _, row := range reviewed.Rows {
		record := featureRow(row.Name+".pdf", row.Values)
		records = append(records, append(record, string(labels[row.Label])))
	}
	return csv.NewWriter(w).WriteAll(records)
}
