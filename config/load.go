package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"

	"github.com/pelletier/go-toml/v2"
)

// DefaultPath is read when no other file is named.
const DefaultPath = "/etc/pdfverdict/milterd.toml"

// Default returns the configuration of an empty file.
func Default() *Config {
	c := new(Config)
	setDefaults(reflect.ValueOf(c).Elem())
	return c
}

// Load reads the file at path. An empty path means DefaultPath if that exists,
// and the defaults otherwise. findings are the ids that the file may name.
func Load(path string, findings []string) (*Config, error) {
	optional := path == ""
	if optional {
		path = DefaultPath
	}
	text, err := os.ReadFile(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w; name a readable file with --config", err)
	}
	return Parse(path, text, findings)
}

// Parse reads a configuration from text. Its error lists every mistake, each
// with name and line.
func Parse(name string, text []byte, findings []string) (*Config, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff")) // editors on Windows add it
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return nil, syntaxError(name, err)
	}
	c := Default()
	var found mistakes
	found.readTable("", document, reflect.ValueOf(c).Elem())
	if len(found) == 0 {
		found.checkRules(c, findings)
	}
	if len(found) > 0 {
		return nil, found.locate(name, text)
	}
	return c, nil
}

func syntaxError(name string, err error) error {
	const mend = `write UTF-8 text with one key = value to a line, each key and [table] once, and words in "straight quotes"`
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		name = fmt.Sprintf("%s: line %d", name, line)
	}
	return fmt.Errorf("%s: %w; %s", name, err, mend)
}
