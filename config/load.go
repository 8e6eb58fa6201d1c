package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"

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

// Parse reads a configuration from text. Its error lists the mistakes, each
// with name and line.
func Parse(name string, text []byte, findings []string) (*Config, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff")) // editors on Windows add it
	c := Default()
	m := mistakes{name: name, text: text, items: outlineOf(text)}
	if m.checkSyntax(); len(m.found) == 0 {
		m.checkShapes()
	}
	if len(m.found) == 0 {
		m.decode(c)
		m.checkValues("", reflect.ValueOf(c), "")
	}
	if len(m.found) == 0 {
		m.checkRules(c, findings)
	}
	if len(m.found) > 0 {
		return nil, errors.Join(m.take()...)
	}
	c.trustedSigners = m.trustedSigners(c.Exceptions)
	m.object(c)
	c.objections = m.take()
	return c, nil
}

func (m *mistakes) checkSyntax() {
	if err := toml.Unmarshal(m.text, new(map[string]any)); err != nil {
		m.addSyntaxError(describe(m.text, err))
	}
}

func (m *mistakes) decode(c *Config) {
	text := requote(m.text, m.items)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	if _, strict := errors.AsType[*toml.StrictMissingError](err); strict {
		// The error's own keys leave out the inline tables around them.
		for _, it := range m.items {
			if it.isUnknown() {
				m.addUnknown(it)
			}
		}
	} else if err != nil {
		offset, complaint := describe(text, err)
		m.addInvalid(itemAt(outlineOf(text), offset).path, complaint)
	}
	if err != nil && len(m.found) == 0 {
		m.found = append(m.found, mistake{text: err.Error()})
	}
}

// describe returns the offset in text and the words of an error from go-toml.
func describe(text []byte, err error) (offset int, complaint string) {
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := located.Position()
		for range line - 1 {
			offset += bytes.IndexByte(text[offset:], '\n') + 1
		}
		offset += column - 1
	}
	return offset, strings.TrimPrefix(err.Error(), "toml: ")
}
