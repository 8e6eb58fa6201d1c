package brand

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

var (
	//go:embed brands.txt
	brandsText string
	//go:embed freemail.txt
	freeMailText string
)

// Known returns the built-in brands.
func Known() *Table { return known() }

var known = sync.OnceValue(func() *Table { return parse(brandsText) })

// FreeMail reports whether anyone can have a mailbox at exactly this domain.
// Ask it about a sender before Owner: mail from gmail.com is not Google's.
func FreeMail(domain string) bool { return freeMail()[canonical(domain)] }

var freeMail = sync.OnceValue(func() map[string]bool {
	domains := map[string]bool{}
	for line := range entries(freeMailText) {
		for domain := range strings.FieldsSeq(line) {
			domains[domain] = true
		}
	}
	return domains
})

// parse reads the format that brands.txt describes. The tests check that file,
// so there is no error to return.
func parse(text string) *Table {
	lines := strings.Count(text, "\n")
	t := &Table{byDomain: make(map[string]*Brand, 2*lines), byName: make(map[string]*Brand, lines)}
	var kind Kind
	for line := range entries(text) {
		if line[0] == '[' {
			kind = Kind(strings.Trim(line, "[]"))
		} else {
			t.add(parseBrand(line, kind))
		}
	}
	return t
}

func parseBrand(line string, kind Kind) *Brand {
	names, rest, _ := strings.Cut(line, "|")
	domains, labels, imitated := strings.Cut(rest, "|")
	b := &Brand{Domains: strings.Fields(domains), Kind: kind, Imitated: imitated, Labels: strings.Fields(labels)}
	for name := range strings.SplitSeq(names, ",") {
		text, everyday := strings.CutSuffix(strings.TrimSpace(name), "?")
		b.Names = append(b.Names, Name{text, everyday})
	}
	b.Name = b.Names[0].Text
	return b
}

// entries yields the lines that are neither empty nor comments.
func entries(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}
