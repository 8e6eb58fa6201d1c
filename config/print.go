package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Annotated returns the configuration as a TOML file with each key explained.
// What is not set appears as an example, commented out. The library can comment
// out only a fixed set of keys, so we print the configuration with and without
// the examples, and comment out the lines that differ.
func (c *Config) Annotated() string {
	shown := *c
	if shown.Findings == nil {
		shown.Findings = map[string]Severity{} // so that its heading is printed
	}
	set := slices.DeleteFunc(marshal(&shown), func(line string) bool { return line == "" || line[0] == '#' })
	var out strings.Builder
	for _, line := range marshal(withExamples(reflect.ValueOf(*c), "").Interface()) {
		switch {
		case strings.HasPrefix(line, "#"):
			line = wrapComment(line)
		case len(set) > 0 && line == set[0]:
			set = set[1:]
		case line != "":
			line = "#" + line
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func marshal(c any) []string {
	text, err := toml.Marshal(c)
	if err != nil {
		panic(err) // every type of a setting can be written
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for i, line := range lines {
		if !strings.ContainsAny(line, `#"\`) { // the manual writes "text", where the library prefers 'text'
			lines[i] = strings.ReplaceAll(line, "'", `"`)
		}
	}
	return lines
}

// withExamples returns a copy of value in which all that is unset has its example.
func withExamples(value reflect.Value, example string) reflect.Value {
	t := value.Type()
	filled := reflect.New(t).Elem()
	switch {
	case t.Kind() == reflect.Struct && isTable(t):
		for _, field := range KeysOf(t) {
			filled.FieldByIndex(field.Index).Set(withExamples(value.FieldByIndex(field.Index), field.Tag.Get("example")))
		}
	case isList(t) && (example != "" || isTable(t.Elem())):
		if value.Len() == 0 {
			value = reflect.MakeSlice(t, 1, 1)
		} else if example != "" {
			return value
		}
		for _, entry := range value.Seq2() {
			filled = reflect.Append(filled, withExamples(entry, example))
		}
	case t.Kind() == reflect.Map && value.Len() == 0:
		key, text, _ := strings.Cut(example, " = ")
		filled = reflect.MakeMap(t)
		filled.SetMapIndex(reflect.ValueOf(key), fromTag(t.Elem(), text))
	case example == "" || !value.IsZero():
		return value
	case t.Kind() == reflect.Pointer:
		return fromTag(t.Elem(), example).Addr()
	default:
		return fromTag(t, example)
	}
	return filled
}

func wrapComment(comment string) string {
	const width = 78
	lines := []string{"#"}
	for _, word := range strings.Fields(comment)[1:] {
		if len(lines[len(lines)-1])+1+len(word) > width {
			lines = append(lines, "#")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
