package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

func (a *app) scanCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scan PATH...",
		Short: "Judge PDFs, messages, mboxes and folders as the daemon would",
		Long: `Scan prints the verdict and the action for each file or message. It tells PDFs,
archives, messages and mboxes apart by their content. A folder is read with all
below it, and - is standard input. The exit status is 1 if anything would be stopped.`,
		Example: "  milterd scan invoice.pdf\n  milterd scan --json ~/Maildir",
		Args:    needs(cobra.MinimumNArgs(1)),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file or message")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		write := writeVerdict
		if asJSON {
			write = writeReport
		}
		return a.withEngine(func(e *engine.Engine) error {
			stopped := false
			err := e.JudgePaths(cmd.Context(), paths, func(path string, report policy.Report) error {
				stopped = stopped || report.Action != config.Accept
				return write(cmd.OutOrStdout(), path, report)
			})
			if err == nil && stopped {
				return errWouldStop
			}
			return err
		})
	}
	return cmd
}

func verdictLine(path string, report policy.Report) string {
	line := fmt.Sprintf("%s: %s, %s", printable(path), report.Verdict, report.Action)
	if report.Verdict != policy.Clean && report.Reason != "" {
		line += " (" + quoted(report.Reason) + ")"
	}
	return line
}

func writeVerdict(out io.Writer, path string, report policy.Report) error {
	_, err := fmt.Fprintln(out, verdictLine(path, report))
	return err
}

func writeReport(out io.Writer, path string, report policy.Report) error {
	return json.NewEncoder(out).Encode(struct {
		Path string `json:"path"`
		policy.Report
	}{path, report})
}
