package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Annotated returns the configuration as a TOML file with each key explained.
// What is not set appears as an example, commented out.
func (c *Config) Annotated() string {
	var p printer
	p.keys("", reflect.ValueOf(c).Elem())
	return strings.TrimLeft(p.String(), "\n")
}

type printer struct {
	strings.Builder
	inExample bool
}

func (p *printer) keys(path string, table reflect.Value) {
	for field, value := range table.Fields() {
		key := field.Tag.Get("toml")
		switch t := field.Type; {
		case isScalar(t), t.Kind() == reflect.Slice && isScalar(t.Elem()):
			p.comment(field.Tag.Get("doc"))
			p.setting(key, value, field.Tag.Get("example"))
		default:
			p.WriteByte('\n')
			p.comment(field.Tag.Get("doc"))
			p.table(join(path, key), value, field.Tag.Get("example"))
		}
	}
}

func (p *printer) table(path string, value reflect.Value, example string) {
	switch value.Kind() {
	case reflect.Slice:
		p.entries(path, value)
	case reflect.Map:
		p.line("[" + path + "]")
		p.pairs(value, example)
	default:
		p.line("[" + path + "]")
		p.keys(path, value)
	}
}

func (p *printer) entries(path string, list reflect.Value) {
	if list.Len() == 0 {
		list = reflect.MakeSlice(list.Type(), 1, 1)
		p.inExample = true
		defer func() { p.inExample = false }()
	}
	for i, entry := range list.Seq2() {
		if i.Int() > 0 {
			p.WriteByte('\n')
		}
		p.line("[[" + path + "]]")
		p.keys(path, entry)
	}
}

func (p *printer) pairs(table reflect.Value, example string) {
	lines := []string{"#" + example}
	if table.Len() > 0 {
		lines = nil
	}
	for key, value := range table.Seq2() {
		lines = append(lines, key.String()+" = "+literal(value))
	}
	slices.Sort(lines)
	p.line(strings.Join(lines, "\n"))
}

func (p *printer) setting(key string, value reflect.Value, example string) {
	switch {
	case example == "" || !value.IsZero():
		p.line(key + " = " + literal(value))
	case value.Kind() == reflect.Slice:
		fmt.Fprintf(p, "#%s = [%s]\n", key, literal(fromTag(value.Type().Elem(), example)))
	case value.Kind() == reflect.Pointer:
		fmt.Fprintf(p, "#%s = %s\n", key, literal(fromTag(value.Type().Elem(), example)))
	default:
		fmt.Fprintf(p, "#%s = %s\n", key, literal(fromTag(value.Type(), example)))
	}
}

func (p *printer) line(text string) {
	if p.inExample {
		p.WriteByte('#')
	}
	p.WriteString(text + "\n")
}

func (p *printer) comment(text string) {
	const width = 78
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width {
			p.WriteString(line + "\n")
			line = "#"
		}
		line += " " + word
	}
	if text != "" {
		p.WriteString(line + "\n")
	}
}

// literal writes a value as TOML.
func literal(value reflect.Value) string {
	if value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if value.Kind() == reflect.Slice {
		var entries []string
		for _, entry := range value.Seq2() {
			entries = append(entries, literal(entry))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	}
	text := fmt.Sprint(value.Interface())
	if _, named := value.Interface().(fmt.Stringer); named || value.Kind() == reflect.String {
		quoted, _ := json.Marshal(text) // a JSON string is a TOML string, but for DEL
		return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
	}
	return text
}
