package cli

import (
	"fmt"

	"pdfverdict/milterd/internal/engine"

	"github.com/spf13/cobra"
)

func (a *app) configCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:     "config",
		Short:   "Check or print the configuration",
		Example: "  milterd config check\n  milterd config print",
	}, &cobra.Command{
		Use:     "check",
		Short:   "Check the configuration and the model that it names",
		Example: "  milterd config check --config new.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    a.checkConfig,
	}, &cobra.Command{
		Use:     "print",
		Short:   "Print the configuration in effect, with every key explained",
		Example: "  milterd config print > milterd.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    a.printConfig,
	})
}

func (a *app) checkConfig(cmd *cobra.Command, _ []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	model, _, err := engine.LoadClassifier(cfg)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "the configuration is valid; model %s\n", model.ID())
	return err
}

func (a *app) printConfig(cmd *cobra.Command, _ []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), cfg.Annotated())
	return err
}
