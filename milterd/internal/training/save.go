package training

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pdfverdict/classify"
	"pdfverdict/features"
)

// Saved is a model that was written.
type Saved struct {
	Model *classify.Model // as it loads from the file
	Path  string
	// Previous is where the model that was installed before is now.
	Previous string
	// Usable says that the daemon extracts all the columns that the model needs.
	Usable bool
}

func save(model *classify.Model, path, installed string) (s Saved, err error) {
	data, err := model.Encode()
	if err != nil {
		return s, err
	}
	if s.Model, err = classify.Decode(data); err != nil {
		return s, err
	}
	if s.Path, err = filepath.Abs(path); err != nil {
		return s, err
	}
	if s.Previous, err = keepInstalled(s.Path, installed); err != nil {
		return s, err
	}
	bound, err := s.Model.Bind(features.Columns)
	s.Usable = err == nil && len(bound.Missing()) == 0
	return s, replaceFile(s.Path, data)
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
