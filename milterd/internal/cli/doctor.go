package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation and the MTA's settings, and print the fixes",
		Long: `Doctor asks the running daemon for its version, settings, model, mode and last
reload, and says where the file differs. It also checks the socket, the workers,
OCR, the case store, the age of held mail, and each way by which mail enters the MTA.

It changes nothing. The exit status is 2 if a line says FAIL; a note tells what
could not be checked. $MAIL_CONFIG limits it to one Postfix instance.`,
		Example: "  sudo milterd doctor",
		Args:    needs(cobra.NoArgs),
		RunE:    a.runDoctor,
	}
}

func (a *app) runDoctor(cmd *cobra.Command, _ []string) error {
	out, failures := cmd.OutOrStdout(), 0
	for result := range doctor.Run(cmd.Context(), a.configFile(), a.config) {
		if len(result.Problems) == 0 {
			fmt.Fprintf(out, "ok    %s: %s\n", result.Name, printable(result.Fine))
		}
		for _, p := range result.Problems {
			label := "note"
			if !p.IsNote {
				label = "FAIL"
				failures++
			}
			text := strings.ReplaceAll(printableLines(p.Text), "\n", "\n      ")
			fmt.Fprintf(out, "%s  %s: %s\n", label, result.Name, text)
			if p.Fix != "" {
				fmt.Fprintf(out, "      fix: %s\n", printable(p.Fix))
			}
		}
	}
	if failures > 0 {
		return fmt.Errorf("%s to fix", english.Plural(failures, "problem", ""))
	}
	return nil
}
