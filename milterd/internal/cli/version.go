package cli

import (
	"fmt"
	"strings"

	"pdfverdict/milterd/internal/engine"

	"github.com/spf13/cobra"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, the model's id and what it was trained on",
		Example: "  milterd version",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}
			model, err := engine.LoadModel(cfg)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "pdfverdict %s\nmodel %s\n%s\n",
				engine.Version, model.ID(), printableLines(strings.TrimSpace(model.Describe())))
			return err
		},
	}
}
