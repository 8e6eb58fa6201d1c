package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation and the MTA's settings, and print the fixes",
		Long: `Doctor checks the socket, the model and the workers, OCR, the case store, the age
of held mail and the MTA's settings. It changes nothing. The exit status is 2 if
something needs fixing. Postfix is found by $MAIL_CONFIG.`,
		Example: "  sudo milterd doctor",
		Args:    needs(cobra.NoArgs),
		RunE:    a.runDoctor,
	}
}

func (a *app) runDoctor(cmd *cobra.Command, _ []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	count := 0
	for result := range doctor.Run(cmd.Context(), cfg) {
		if len(result.Problems) == 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "ok    %s: %s\n", result.Name, printable(result.Fine))
		}
		for _, p := range result.Problems {
			fmt.Fprintf(cmd.OutOrStdout(), "FAIL  %s: %s\n      fix: %s\n", result.Name, printable(p.Text), printable(p.Fix))
		}
		count += len(result.Problems)
	}
	if count > 0 {
		return fmt.Errorf("%d to fix", count)
	}
	return nil
}
