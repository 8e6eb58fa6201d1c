package mta

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Table is a Postfix lookup table, such as cidr:/etc/postfix/milter_map.
type Table struct {
	Name string
	Rows []Row
	// Err says why it cannot be listed, as a table in a database cannot.
	Err error
}

// Row is a key, or a pattern for keys, and the result of looking it up.
type Row struct{ Key, Value string }

// EveryKey is the Key of the one row of a static table.
const EveryKey = "*"

func (p *postfix) readTables(ctx context.Context, s *Service, parameters ...string) (tables []Table) {
	var names []string
	for _, parameter := range parameters {
		names = append(names, SplitList(s.Settings[parameter])...)
	}
	for _, name := range slices.Compact(names) {
		tables = append(tables, p.readTable(ctx, s.Instance, name))
	}
	return tables
}

func (p *postfix) readTable(ctx context.Context, instance, name string) Table {
	t := Table{Name: name}
	kind, source, _ := strings.Cut(strings.TrimPrefix(name, "proxy:"), ":")
	switch isText := kind == "cidr" || kind == "regexp" || kind == "pcre" || kind == "texthash"; {
	case kind == "static":
		t.Rows = []Row{{EveryKey, Unbrace(source)}}
	case kind == "inline":
		for _, pair := range SplitList(Unbrace(source)) {
			key, value, _ := strings.Cut(Unbrace(pair), "=")
			t.Rows = append(t.Rows, Row{strings.TrimSpace(key), strings.TrimSpace(value)})
		}
	case isText && strings.HasPrefix(source, "{"):
		for _, rule := range SplitList(Unbrace(source)) {
			t.Rows = append(t.Rows, rowsOf(kind, Unbrace(rule))...)
		}
	case isText: // postmap cannot list patterns
		text, err := os.ReadFile(source)
		t.Rows, t.Err = rowsOf(kind, string(text)), err
	default:
		text, err := p.tool(ctx, "postmap", instance, "-s", kind+":"+source)
		t.Rows, t.Err = rowsOf(kind, text), err
	}
	return t
}

var (
	ignoredLine   = regexp.MustCompile(`(?m)^[ \t\r]*(#.*)?\n`)
	continuedLine = regexp.MustCompile(`\n[ \t]+`)
)

// rowsOf reads a table's text. Rows between "if" and "endif" count like any other.
func rowsOf(kind, text string) (rows []Row) {
	text = continuedLine.ReplaceAllString(ignoredLine.ReplaceAllString(text+"\n", ""), " ")
	for line := range strings.Lines(text) {
		pattern := ""
		if kind == "regexp" || kind == "pcre" {
			pattern = openPattern(line)
		}
		if words := strings.Fields(line[len(pattern):]); len(words) > 1 && !strings.EqualFold(words[0], "if") {
			rows = append(rows, Row{pattern + words[0], strings.Join(words[1:], " ")})
		}
	}
	return rows
}

// openPattern returns the /pattern/ that starts a line, without its closing delimiter.
// It may have spaces. Any character but a letter or a digit can be the delimiter.
func openPattern(line string) string {
	start := len(line) - len(strings.TrimLeft(line, "! "))
	for i := start + 1; i < len(line) && !unicode.IsLetter(rune(line[start])); i++ {
		switch line[i] {
		case line[start]:
			return line[:i]
		case '\\':
			i++
		}
	}
	return ""
}
