package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train"
	"pdfverdict/milterd/internal/training"
)

func (a *app) trainCommand() *cobra.Command {
	var f training.Request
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
	flags.StringVarP(&f.Output, "output", "o", "pdfverdict.model", "write the model to this `FILE`")
	flags.BoolVar(&f.Cases, "cases", false, "learn from the decisions on held mail")
	flags.BoolVar(&f.Improve, "improve", false, "improve the configured model even if only tables are given")
	addLabelledFlags(cmd, &f.Mail)
	addRecipeFlags(cmd, &f.Recipe, &f.Options)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		f.Tables = paths
		if err := checkTrainFlags(cmd, &f); err != nil {
			return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
		}
		return a.train(cmd, f)
	}
	return cmd
}

// checkTrainFlags also settles whether to improve or to start anew.
func checkTrainFlags(cmd *cobra.Command, f *training.Request) error {
	local, anew := f.Cases || !f.Mail.Empty(), cmd.Flags().Changed("recipe")
	switch {
	case len(f.Tables) == 0 && !local:
		return errors.New("name a table, or give --benign, --malicious or --cases")
	case f.Improve && anew:
		return errors.New("--recipe fits a new model, so it cannot go with --improve")
	}
	f.Improve = f.Improve || local && !anew
	return checkRecipe(f.Recipe, f.Options)
}

func (a *app) train(cmd *cobra.Command, request training.Request) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	request.Options.Progress, request.Note = trainingProgress(cmd.ErrOrStderr()), notesTo(cmd.ErrOrStderr())
	result, err := training.Run(cmd.Context(), cfg, request)
	// The comparison also shows why a model was refused.
	if err = cmp.Or(err, writeChanges(cmd.OutOrStdout(), result.Changes)); err != nil {
		return err
	}
	return writeSaved(cmd.OutOrStdout(), result.Saved)
}

// writeChanges shows the old model's verdicts beside the new one's.
func writeChanges(out io.Writer, changes []train.Change) error {
	if len(changes) == 0 {
		return nil
	}
	grid := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(grid, "view\trows (old -> new)\tclean\tuncertain\tmalicious")
	for _, c := range changes {
		whose, label := "your", "benign"
		if c.Reference {
			whose = "reference"
		}
		if c.Malicious {
			label = "malicious"
		}
		fmt.Fprintf(grid, "%s\t%s %s\t%d -> %d\t%d -> %d\t%d -> %d\n", c.View, whose, label,
			c.Old.Clean, c.New.Clean, c.Old.Uncertain, c.New.Uncertain, c.Old.Malicious, c.New.Malicious)
	}
	fmt.Fprint(grid, "\nThe new model has seen your rows. It has not seen the reference rows, which are synthetic.\n\n")
	return grid.Flush()
}

// writeSaved says how to use the model.
func writeSaved(out io.Writer, saved training.Saved) (err error) {
	fmt.Fprintf(out, "Wrote model %s to %s\n%s\n\n", saved.Model.ID(), printable(saved.Path), printableLines(saved.Model.Describe()))
	if saved.Usable {
		_, err = fmt.Fprintf(out, "To use it, set path = %q under [model] and reload.\nTo go back, set path = %q and reload.\n", saved.Path, saved.Previous)
	} else {
		_, err = fmt.Fprintln(out, "It needs columns that milterd does not extract, so only 'milterd eval' can use it.")
	}
	return err
}
