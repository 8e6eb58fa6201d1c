package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held/preview"
	"pdfverdict/milterd/internal/held/quarantine"
)

func (a *app) previewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview ID",
		Short: "Write a picture of a held message's worst PDF",
		Long: `Writes the first page of a held message's worst PDF as a PNG picture, which is
safe to open. The look is recorded in the case's history.`,
		Example: "  sudo milterd quarantine preview 4F2A81C0D3 > page.png",
		Args:    needs(cobra.ExactArgs(1)),
	}
	host := addHostFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if writesToTerminal(cmd) {
			return errors.New("a picture cannot be shown on the terminal; redirect it to a file, as in '> page.png'")
		}
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			previewer, done := newPreviewer(cmd, s.cfg)
			defer done()
			png, err := s.FirstPage(cmd.Context(), args[0], *host, operatorName(), previewer)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			_, err = cmd.OutOrStdout().Write(png)
			return err
		})
	}
	return cmd
}

// newPreviewer returns nil if previews are off. It starts no process before its first use.
func newPreviewer(cmd *cobra.Command, cfg *config.Config) (previewer quarantine.Previewer, done func()) {
	if !cfg.Review.Previews {
		return nil, func() {}
	}
	maker := &preview.Maker{Scan: engine.WorkerSettings(cfg).Scan}
	return maker.Make, func() {
		maker.Close()
		if len(maker.Lacking) > 0 {
			cmd.PrintErrln("warning: pages were drawn without", strings.Join(maker.Lacking, ", "))
		}
	}
}
