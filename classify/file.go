package classify

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
)

// A model file is the magic line, the format's version, the views, and the
// SHA-256 of all that.
const (
	magic         = "pdfverdict model\n"
	formatVersion = 1
	maxFileSize   = 256 << 20
	maxColumns    = 4096
)

// Load reads and checks a model file.
func Load(path string) (*Model, error) {
	data, err := readModelFile(path)
	if err != nil {
		return nil, fmt.Errorf("model: %w: name a file written by 'milterd train'", err)
	}
	model, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", path, err)
	}
	return model, nil
}

// IsModelFile tells whether a file starts as a model does, even if it is damaged or of another version.
func IsModelFile(path string) bool {
	data, _ := readModelFile(path)
	return bytes.HasPrefix(data, []byte(magic))
}

func readModelFile(path string) ([]byte, error) {
	// Opening a pipe would wait for a writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// Decode checks the bytes of a model file and returns the model.
func Decode(data []byte) (*Model, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a model file: name one written by 'milterd train'")
	}
	end := max(len(data)-sha256.Size, len(magic))
	sum := sha256.Sum256(data[:end])
	if !bytes.Equal(sum[:], data[end:]) {
		return nil, errors.New("the checksum is wrong, so the file is damaged or cut short: copy or train it again")
	}
	c := &codec{reading: true, data: data[len(magic):end]}
	if version := c.word(0); version != formatVersion {
		return nil, fmt.Errorf("the format is version %d and this program reads version %d: train it again", version, formatVersion)
	}
	m := &Model{id: hex.EncodeToString(sum[:4])}
	m.code(c)
	if c.unread() > 0 {
		c.fail(errors.New("bytes follow the last view"))
	}
	if c.err == nil {
		c.err = m.check()
	}
	if c.err != nil {
		return nil, fmt.Errorf("%w: train it again", c.err)
	}
	return m, nil
}

// Encode returns the model file. Equal models give equal bytes.
func (m *Model) Encode() ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("cannot store the model: %w", err)
	}
	c := &codec{data: []byte(magic)}
	c.word(formatVersion)
	if m.code(c); c.err != nil {
		return nil, fmt.Errorf("cannot store the model: %w", c.err)
	}
	sum := sha256.Sum256(c.data)
	return append(c.data, sum[:]...), nil
}

func (m *Model) code(c *codec) {
	list(c, &m.Views, func(v *View) {
		c.string(&v.Name)
		list(c, &v.Columns, c.string)
		list(c, &v.TrainedOn, c.string)
		c.predictor(&v.Predictor)
		c.rows(&v.Reference.Benign)
		c.rows(&v.Reference.Malicious)
	})
}

func (m *Model) check() error {
	if len(m.Views) == 0 {
		return errors.New("it has no view")
	}
	for _, view := range m.Views {
		if err := view.check(); err != nil {
			return fmt.Errorf("view %q: %w", view.Name, err)
		}
	}
	return nil
}

func (v *View) check() error {
	width := len(v.Columns)
	if width == 0 || width > maxColumns {
		return fmt.Errorf("it has %d columns, not 1 to %d", width, maxColumns)
	}
	// These reach terminals and logs.
	for _, text := range slices.Concat([]string{v.Name}, v.Columns, v.TrainedOn) {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q has a control character", text)
		}
	}
	for _, row := range slices.Concat(v.Reference.Benign, v.Reference.Malicious) {
		if len(row) != width {
			return fmt.Errorf("a reference row has %d values for %d columns", len(row), width)
		}
	}
	return checkPredictor(v.Predictor, width)
}
