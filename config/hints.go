package config

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// hintForKey says how a stray key is spelled or where it belongs, or else what the table takes.
func hintForKey(table reflect.Type, key string) string {
	usual := usualSpelling(key)
	if typeOfKey(table, usual) != nil {
		return "write " + usual
	}
	var keys, homes []string
	for name := range KeysOf(table) {
		keys = append(keys, name)
	}
	for name, field := range KeysOf(reflect.TypeFor[Config]()) {
		if field.Type.Kind() == reflect.Struct && typeOfKey(field.Type, usual) != nil {
			homes = append(homes, "["+name+"]")
		} else if isList(field.Type) && typeOfKey(field.Type.Elem(), usual) != nil {
			homes = append(homes, "[["+name+"]]")
		}
	}
	if len(homes) > 0 {
		return "move it under " + strings.Join(homes, " or ") + ", or use one of " + strings.Join(keys, ", ")
	}
	if i := slices.IndexFunc(keys, func(known string) bool { return isTypo(usual, known) }); i >= 0 {
		return "did you mean " + keys[i] + "?"
	}
	return "use one of " + strings.Join(keys, ", ")
}

// isTypo reports whether two words differ only in two neighbouring letters.
func isTypo(a, b string) bool {
	shorter := min(len(a), len(b))
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= min(2, shorter/2)
}

// howToWrite says what a key takes.
func howToWrite(it item) string {
	switch {
	case isTable(it.want):
		return fmt.Sprintf("this is a table; write [%s] on a line above its keys", index.ReplaceAllString(it.path, ""))
	case isList(it.want) && isTable(it.want.Elem()):
		return fmt.Sprintf("this is a list of tables; start each with [[%s]]", it.path)
	case isList(it.want):
		return `this is a list; write its entries in brackets and quotes, as in ["one", "two"]`
	case slices.Contains([]unstable.Kind{unstable.Array, unstable.ArrayTable, unstable.Table, unstable.InlineTable}, it.kind):
		return "give a single value, not a list or a table"
	case it.want == reflect.TypeFor[bool]():
		return "write true or false"
	case it.want == reflect.TypeFor[int]():
		return "write a whole number"
	case it.want == reflect.TypeFor[float64]():
		return "write a number such as 0.5"
	}
	return `put the value in "straight quotes"`
}

var (
	index      = regexp.MustCompile(`\[\d+\]`)
	assignment = regexp.MustCompile(`^\s*([\w.-]+)\s*=`)
)

// addSyntaxError explains a line that is not TOML. It never repeats the
// line's value, which may be a password.
func (m *mistakes) addSyntaxError(offset int, complaint string) {
	start := bytes.LastIndexByte(m.text[:offset], '\n') + 1
	line, _, _ := bytes.Cut(m.text[start:], []byte("\n"))
	stray, _ := utf8.DecodeRune(m.text[offset:])
	hint := `write one key = value or one [table] on a line, and start a comment with #`
	switch key := assignment.Find(line); {
	case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
		hint = "the file is not UTF-8 text; save it as UTF-8"
	case bytes.Contains(bytes.TrimRight(line, "\r"), []byte("\r")):
		hint = "the lines end with CR alone; save the file with LF or CRLF"
	case bytes.ContainsAny(line, "“”„‘’«»"):
		hint = `the line has curly quotes; type "straight quotes"`
	case stray > '~' && stray != utf8.RuneError:
		hint = fmt.Sprintf("the line has the character %U, perhaps pasted from a web page; type the line again", stray)
	case strings.Contains(complaint, "already"):
		hint = complaint + "; give each key and each [table] only once"
	case strings.Contains(complaint, "escape"):
		hint = `a backslash has a meaning between double quotes; use 'single quotes'`
	case key != nil && m.addBadValue(start+len(key)):
		return
	case strings.Contains(complaint, "array") && !strings.Contains(complaint, "table"), strings.Contains(complaint, "value"):
		hint = `write a list as ["one", "two"], with quotes, commas and a closing bracket`
	}
	m.found = append(m.found, mistake{offset, hint})
}

// addBadValue explains the key before an offset, which it finds by reading the
// file again with a sound value in that place.
func (m *mistakes) addBadValue(offset int) (added bool) {
	items := outlineOf(append(slices.Clone(m.text[:offset]), '0'))
	if len(items) == 0 {
		return false
	}
	last := items[len(items)-1]
	if int(last.raw.Offset) != offset {
		return false
	}
	if last.want != nil {
		m.addAt(last, howToWrite(last))
		return true
	}
	for _, it := range slices.Backward(items) {
		if it.isUnknown() {
			m.addUnknown(it)
			break
		}
	}
	if last.want = typeOfKey(last.table, usualSpelling(last.key)); last.want != nil {
		m.addAt(last, howToWrite(last))
	}
	return len(m.found) > 0
}

// isUnknown is false for the keys inside an unknown table.
func (it item) isUnknown() bool {
	return it.want == nil && it.table != nil && isTable(it.table)
}

// usualSpelling turns Monitor-Only into monitor_only.
func usualSpelling(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }
