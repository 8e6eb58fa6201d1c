package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// mistake is something wrong at a path such as domains[0].actions.malicious.
type mistake struct {
	path, text string
	line       int
}

type mistakes []mistake

func (m *mistakes) add(path, format string, args ...any) {
	*m = append(*m, mistake{path: path, text: fmt.Sprintf(format, args...)})
}

func join(path, key string) string {
	return strings.TrimPrefix(path+"."+key, ".")
}

func indexed(path string, i int) string {
	return fmt.Sprintf("%s[%d]", path, i)
}

// hintForKey says where a stray key belongs, or else what the table takes.
func hintForKey(table reflect.Type, key string) string {
	var keys []string
	for field := range table.Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	if usual := strings.ReplaceAll(strings.ToLower(key), "-", "_"); slices.Contains(keys, usual) {
		return "write " + usual
	}
	hint := "use one of " + strings.Join(keys, ", ")
	for field := range reflect.TypeFor[Config]().Fields() {
		if !isTable(field.Type) {
			continue
		}
		if _, known := fieldFor(field.Type, key); known {
			return fmt.Sprintf("move it under [%s], or %s", field.Tag.Get("toml"), hint)
		}
	}
	return hint
}

// locate turns the mistakes into one error, in the order of the file.
func (m mistakes) locate(name string, text []byte) error {
	lines := keyLines(text)
	for i := range m {
		// What is inside a list or an inline table takes the line of its key.
		for path := m[i].path; path != "" && m[i].line == 0; path = parent(path) {
			m[i].line = lines[path]
		}
	}
	slices.SortFunc(m, func(a, b mistake) int { return cmp.Or(a.line-b.line, strings.Compare(a.path, b.path)) })
	errs := make([]error, len(m))
	for i, found := range m {
		errs[i] = fmt.Errorf("%s: line %d: %s: %s", name, found.line, found.path, found.text)
	}
	return errors.Join(errs...)
}

func parent(path string) string {
	return path[:max(0, strings.LastIndexAny(path, ".["))]
}

// keyLines maps each path in a valid document to the line that first names it.
func keyLines(text []byte) map[string]int {
	lines := map[string]int{}
	entries := map[string]int{} // how many [[path]] headers have been seen
	var parser unstable.Parser
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		node, path := parser.Expression(), ""
		if node.Kind == unstable.KeyValue {
			path = table
		}
		for keys := node.Key(); keys.Next(); {
			line := parser.Shape(keys.Node().Raw).Start.Line
			path = join(path, string(keys.Node().Data))
			lines[path] = cmp.Or(lines[path], line)
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				entries[path]++
			}
			if count := entries[path]; count > 0 {
				path = indexed(path, count-1)
				lines[path] = cmp.Or(lines[path], line)
			}
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
	}
	return lines
}
