package cli

import (
	"errors"
	"fmt"

	"pdfverdict/features/brand"
	"pdfverdict/milterd/internal/engine"

	"github.com/spf13/cobra"
)

func (a *app) configCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:     "config",
		Short:   "Check or print the configuration",
		Example: "  milterd config check\n  milterd config print",
	}, a.configCheckCommand(), &cobra.Command{
		Use:     "print",
		Short:   "Print the configuration in effect, with every key explained",
		Example: "  milterd config print > milterd.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    a.printConfig,
	})
}

func (a *app) configCheckCommand() *cobra.Command {
	var lenient bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check the configuration and the model that it names",
		Long: `Check names the line and the fix for each mistake. It also objects to settings
that the daemon would start with, such as an exception that accepts every message.`,
		Example: "  milterd config check --config new.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.checkConfig(cmd, lenient) },
	}
	cmd.Flags().BoolVar(&lenient, "lenient", false, "print objections, but fail only if the daemon would not start")
	return cmd
}

func (a *app) checkConfig(cmd *cobra.Command, lenient bool) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	model, _, err := engine.LoadClassifier(cfg)
	if err != nil {
		return err
	}
	if objections := errors.Join(cfg.Objections(brand.FreeMail)...); objections != nil {
		if !lenient {
			return objections
		}
		cmd.PrintErrln(printableLines(objections.Error()))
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
