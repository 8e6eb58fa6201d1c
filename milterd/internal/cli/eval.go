package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train"
	"pdfverdict/classify/train/measure"
	"pdfverdict/milterd/internal/engine"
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
		Short: "Measure the model, or a recipe, on labelled tables or mail",
		Long: `Eval measures the configured model on labelled tables (CSV, plain or gzipped), and
on mail or PDFs given with --benign and --malicious. Tables get the model's verdict
alone; mail also gets the findings and the second opinion, as in the daemon.
With --folds it cross-validates a recipe instead.`,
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
	ev := newEvaluation(cfg, f.cross.By, f.sweep)
	switch {
	case f.cross.Folds > 0:
		f.cross.Known, f.cross.Options.Progress = engine.Views(), trainingProgress(cmd.ErrOrStderr())
		err = ev.crossValidate(f.cross, tables)
	case f.mail.Empty():
		err = ev.measureTables(cfg, tables)
	default:
		err = ev.measureTablesAndMail(cmd.Context(), cfg, tables, f.mail)
	}
	if err != nil {
		return err
	}
	if f.rows {
		ev.writeNotes(cmd.ErrOrStderr())
		return ev.writeRows(cmd.OutOrStdout())
	}
	return f.write(cmd, ev)
}

func (f *evalFlags) write(cmd *cobra.Command, ev *evaluation) error {
	if ev.Rows() == 0 {
		return errors.New("nothing to measure: give a table with a label column that says benign or malicious, or mail that holds PDFs; --rows needs no labels")
	}
	ev.writeNotes(cmd.ErrOrStderr())
	write := ev.WriteText
	if f.asJSON {
		write = ev.WriteJSON
	}
	if err := write(cmd.OutOrStdout()); err != nil || f.page == "" {
		return err
	}
	ev.Importance = measure.Importance(ev.trials, ev.Thresholds)
	var page bytes.Buffer
	if err := ev.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(f.page, page.Bytes(), 0o644); err != nil {
		return fmt.Errorf("%w; give --report a file in a folder that you can write to", err)
	}
	return nil
}
