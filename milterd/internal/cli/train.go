package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

// trainFlags is what `train` was asked for.
type trainFlags struct {
	mail           labelled.Paths
	cases, improve bool
	recipe, output string
	options        train.Options
}

func (a *app) trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train [TABLE...]",
		Short: "Improve the model with your own mail, or fit a new one to tables",
		Long: `Train writes a model file. Given mail, PDFs or reviewed cases, it improves the
configured model, shows old beside new, and refuses labels that would do harm.
Given only tables (CSV, plain or gzipped), or --recipe, it fits a new model.
Nothing uses the file until you name it in model.path.`,
		Example: `  milterd train --benign invoices/ --cases --output /var/lib/pdfverdict/local.model
  milterd train --recipe forest --output forest.model labelled.csv`,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "pdfverdict.model", "write the model to this `FILE`")
	flags.BoolVar(&f.cases, "cases", false, "learn from the decisions on held mail")
	flags.BoolVar(&f.improve, "improve", false, "improve the configured model even if only tables are given")
	addLabelledFlags(cmd, &f.mail)
	addRecipeFlags(cmd, &f.recipe, &f.options)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := f.check(cmd, paths); err != nil {
			return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
		}
		f.options.Progress = trainingProgress(cmd.ErrOrStderr())
		return a.train(cmd, &f, paths)
	}
	return cmd
}

// check also settles whether to improve or to start anew.
func (f *trainFlags) check(cmd *cobra.Command, tables []string) error {
	local, anew := f.cases || !f.mail.Empty(), cmd.Flags().Changed("recipe")
	switch {
	case len(tables) == 0 && !local:
		return errors.New("name a table, or give --benign, --malicious or --cases")
	case f.improve && anew:
		return errors.New("--recipe fits a new model, so it cannot go with --improve")
	}
	f.improve = f.improve || local && !anew
	return checkRecipe(f.recipe, f.options)
}

func (a *app) train(cmd *cobra.Command, f *trainFlags, paths []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	if err := checkModelPath(f.output); err != nil {
		return err
	}
	tables, err := f.tables(cmd.Context(), cfg, paths, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	fit := f.fitNew
	if f.improve {
		fit = f.fitImproved
	}
	model, err := fit(cmd, cfg, tables)
	if err != nil {
		return err
	}
	return saveModel(cmd.OutOrStdout(), model, f.output, cfg)
}

func (f *trainFlags) fitNew(cmd *cobra.Command, cfg *config.Config, tables []*table.Table) (*classify.Model, error) {
	views, err := train.ViewsFor(tables, engine.Views())
	if err != nil {
		return nil, err
	}
	materials, err := train.Gather(tables, views)
	if err != nil {
		return nil, err
	}
	model, err := train.Fit(materials, f.recipe, f.options)
	if err != nil {
		return nil, err
	}
	if warning := weakness(materials); warning != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), warning)
	}
	// A new model may be just what replaces one that no longer loads.
	if old, err := engine.LoadModel(cfg); err == nil {
		changes := train.Compare(old, model, materials, policy.ModelThresholds(cfg.Thresholds))
		return model, writeChanges(cmd.OutOrStdout(), changes)
	}
	return model, nil
}

// weakness warns of a view with too few rows to learn from.
func weakness(materials []train.Material) string {
	for _, m := range materials {
		if benign, malicious := m.Set.Count(); m.Weak() {
			return fmt.Sprintf("warning: view %s has %d benign and %d malicious rows, and under %d of either makes a weak model: use --improve instead",
				m.View, benign, malicious, train.EnoughRows)
		}
	}
	return ""
}

func (f *trainFlags) fitImproved(cmd *cobra.Command, cfg *config.Config, tables []*table.Table) (*classify.Model, error) {
	old, err := engine.LoadModel(cfg)
	if err != nil {
		return nil, err
	}
	if tables = separateLures(tables, cmd.ErrOrStderr()); len(tables) == 0 {
		return nil, errors.New("nothing was written: no file is left to learn from")
	}
	materials, err := train.Gather(tables, old.Views)
	if err != nil {
		return nil, err
	}
	thresholds := policy.ModelThresholds(cfg.Thresholds)
	twins, lessons := honestTwins(tables, old, thresholds), materials
	if len(twins.Rows) > 0 {
		if lessons, err = train.Gather(append(tables, twins), old.Views); err != nil {
			return nil, err
		}
	}
	model, err := train.Improve(old, lessons, f.options)
	if err != nil {
		return nil, err
	}
	changes := train.Compare(old, model, materials, thresholds)
	if err := writeChanges(cmd.OutOrStdout(), changes); err != nil {
		return nil, err
	}
	if err := cmp.Or(train.Harm(changes), checkTwins(twins, model, thresholds)); err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	return model, nil
}
