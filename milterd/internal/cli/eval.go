package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train"
	"pdfverdict/classify/train/measure"
	"pdfverdict/milterd/internal/evaluation"
	"pdfverdict/milterd/internal/labelled"
)

// evalFlags is what `eval` was asked for.
type evalFlags struct {
	asJSON, rows, sweep bool
	by, page            string
	mail                labelled.Paths
	cross               train.CrossValidation
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval [TABLE...]",
		Short: "Measure the filter on labelled mail, or a model or recipe on tables",
		Long: `Given mail or PDFs with --benign and --malicious, eval says how much of each the
daemon would stop, and names the files that it gets wrong. Labelled tables (CSV,
plain or gzipped) get the model's verdict alone, and with --folds a recipe is
cross-validated on them.

Malware comes in runs of near-copies, so folds by row mostly measure memory. Use
--by family to learn how a recipe does on new malware. A family is the rows that
agree on their counts of objects, streams, pages, scripts and the like.`,
		Example: `  milterd eval --report report.html labelled.csv
  milterd eval --sweep --benign ~/Maildir --malicious caught/
  milterd eval --folds 5 --recipe stack --by family labelled.csv`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.asJSON, "json", false, "print the figures as JSON")
	flags.BoolVar(&f.rows, "rows", false, "print a line of JSON for every row instead of the figures")
	flags.BoolVar(&f.sweep, "sweep", false, "show what other thresholds would hold and miss")
	flags.StringVar(&f.page, "report", "", "also write a page with charts to this HTML `FILE`")
	flags.StringVar(&f.by, "by", string(measure.ByRow), "keep each `row|family|source` whole in folds and confidence intervals")
	flags.IntVar(&f.cross.Folds, "folds", 0, "cross-validate a recipe on `N` folds")
	addLabelledFlags(cmd, &f.mail)
	addRecipeFlags(cmd, &f.cross.Recipe, &f.cross.Options)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := f.check(cmd, paths); err != nil {
			return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
		}
		return a.eval(cmd, &f, paths)
	}
	return cmd
}

// check refuses flags that would otherwise be ignored.
func (f *evalFlags) check(cmd *cobra.Command, tables []string) error {
	given := func(names ...string) bool { return slices.ContainsFunc(names, cmd.Flags().Changed) }
	f.cross.By = measure.Grouping(strings.ToLower(f.by))
	switch {
	case len(tables) == 0 && !given("benign", "malicious"):
		return errors.New("name a table, or mail with --benign or --malicious")
	case !slices.Contains([]measure.Grouping{measure.ByRow, measure.ByFamily, measure.BySource}, f.cross.By):
		return fmt.Errorf("--by takes row, family or source, not %q", f.by)
	case f.rows && given("folds", "sweep", "report", "by", "benign", "malicious"):
		return errors.New("--rows takes only tables, and prints nothing else")
	case given("report") && !strings.HasPrefix(strings.ToLower(filepath.Ext(f.page)), ".htm"): // or it might overwrite a table
		return fmt.Errorf("--report takes a name that ends in .html, not %q", f.page)
	case given("folds") && f.cross.Folds < 2:
		return errors.New("--folds takes a number from 2 up")
	case given("folds") && given("benign", "malicious"):
		return errors.New("--folds takes tables: make one with 'milterd features', and add a label column")
	case !given("folds") && given("recipe", "seed", "smote", "pca", "grid"):
		return errors.New("a recipe is measured by cross-validation: add --folds 5")
	}
	return checkRecipe(f.cross.Recipe, f.cross.Options)
}

func (a *app) eval(cmd *cobra.Command, f *evalFlags, paths []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	tables, err := labelled.ReadTables(paths, notesTo(cmd.ErrOrStderr()))
	if err != nil {
		return err
	}
	f.cross.Options.Progress = trainingProgress(cmd.ErrOrStderr())
	result, err := evaluation.Run(cmd.Context(), cfg, evaluation.Request{Tables: tables, Mail: f.mail, Cross: f.cross, Sweep: f.sweep})
	if err != nil {
		return err
	}
	return f.print(cmd, result)
}

func (f *evalFlags) print(cmd *cobra.Command, result *evaluation.Result) error {
	write := result.WriteText
	switch {
	case f.rows:
		write = result.WriteRows
	case result.Rows() == 0:
		return errors.New("nothing to measure: give a table with a label column that says benign or malicious, or mail that holds PDFs; --rows needs no labels")
	case f.asJSON:
		write = result.WriteJSON
	}
	for _, note := range result.Notes {
		cmd.PrintErrln(printable(note))
	}
	if err := write(cmd.OutOrStdout()); err != nil || f.page == "" {
		return err
	}
	return result.SavePage(f.page)
}
