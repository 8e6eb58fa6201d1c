package config

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// mistakes collects what is wrong with one file.
type mistakes struct {
	name  string
	text  []byte
	items []item
	found []mistake
}

type mistake struct {
	start int
	text  string
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func indexed(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

// find returns the item at a path or, if the file leaves that key out, the table around it.
func (m *mistakes) find(path string) item {
	for outer := path; outer != ""; outer = outer[:max(0, strings.LastIndexAny(outer, ".["))] {
		if i := slices.IndexFunc(m.items, func(it item) bool { return it.path == outer }); i >= 0 {
			return m.items[i]
		}
	}
	return item{}
}

func (m *mistakes) add(path, format string, args ...any) {
	m.addAt(item{path: path, start: m.find(path).start}, fmt.Sprintf(format, args...))
}

func (m *mistakes) addAt(it item, text string) {
	m.found = append(m.found, mistake{it.start, it.path + ": " + text})
}

// addInvalid passes over a key that the file leaves out, which checkRules knows better.
func (m *mistakes) addInvalid(path, fix string) {
	it := m.find(path)
	if it.path != path {
		return
	}
	if strings.HasPrefix(path, "links.blocked[") && isFileName(it.text) {
		fix = useBlockedFiles
	}
	m.addAt(it, it.shown()+" is not valid; "+fix)
}

func (it item) shown() string {
	switch {
	case it.want == reflect.TypeFor[Secret]():
		return strconv.Quote(hidden)
	case it.kind == unstable.String:
		return strconv.Quote(it.text)
	}
	return it.text
}

func (m *mistakes) addUnknown(it item) {
	m.addAt(it, "unknown key; "+hintForKey(it.table, it.key))
}

// take returns the mistakes so far, in the order of the file.
func (m *mistakes) take() (errs []error) {
	slices.SortFunc(m.found, func(a, b mistake) int { return cmp.Or(a.start-b.start, strings.Compare(a.text, b.text)) })
	line, counted := 1, 0
	for _, found := range slices.Compact(m.found) {
		line += bytes.Count(m.text[counted:found.start], []byte("\n"))
		counted = found.start
		errs = append(errs, fmt.Errorf("%s: line %d: %s", m.name, line, found.text))
	}
	m.found = nil
	return errs
}
