package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/config"
	"pdfverdict/features"
)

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

// checkModelPath fails before training takes its time, and spares a file that is no model.
func checkModelPath(path string) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !classify.IsModelFile(path)) {
		return fmt.Errorf("%s exists and is not a model file: give --output another name", path)
	}
	probe, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func createBeside(path string) (*os.File, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".model-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; give --output a file in a folder that you can write to", path, cmp.Or(errors.Unwrap(err), err))
	}
	return file, nil
}

// saveModel writes the model and says how to use it.
func saveModel(out io.Writer, model *classify.Model, path string, cfg *config.Config) error {
	data, err := model.Encode()
	if err != nil {
		return err
	}
	if model, err = classify.Decode(data); err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	previous, err := keepInstalled(path, cfg.Model.Path)
	if err != nil {
		return err
	}
	if err := replaceFile(path, data); err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote model %s to %s\n%s\n\n", model.ID(), printable(path), printableLines(model.Describe()))
	if bound, unusable := model.Bind(features.Columns); unusable != nil || len(bound.Missing()) > 0 {
		_, err = fmt.Fprintln(out, "It needs columns that milterd does not extract, so only 'milterd eval' can use it.")
	} else {
		_, err = fmt.Fprintf(out, "To use it, set path = %q under [model] and reload.\nTo go back, set path = %q and reload.\n", path, previous)
	}
	return err
}

// keepInstalled returns where the installed model will be once path is replaced.
func keepInstalled(path, installed string) (string, error) {
	target, targetErr := os.Stat(path)
	current, currentErr := os.Stat(installed)
	if targetErr != nil || currentErr != nil || !os.SameFile(target, current) {
		return installed, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return path + ".previous", replaceFile(path+".previous", data)
}

// replaceFile lets a reader see the old bytes or the new, never a part, even after a crash.
func replaceFile(path string, data []byte) error {
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	// The daemon runs as another user.
	if err = cmp.Or(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Rename(file.Name(), path)
}
