package main

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed source/*/*.txt
var source embed.FS

// A draft is one letter of the source, with placeholders for its links and numbers.
type draft struct {
	file     string // such as en-lures-1
	number   int
	language string
	lure     bool
	kind     string
	// The keys of the header line, which source/README.md explains.
	from, link, brand string
	text              string
}

func (d draft) name() string { return fmt.Sprintf("%s-%d", d.kind, d.number) }

// callsBack reports whether a phone number is what a lure is after.
func (d draft) callsBack() bool {
	return d.kind == "callback" || !strings.Contains(d.text, "[") && !strings.Contains(d.text, "{qr}") && !strings.Contains(d.text, "{url}")
}

func readDrafts() (all []draft, err error) {
	paths, _ := fs.Glob(source, "source/*/*.txt") // the pattern is valid
	for _, file := range paths {
		content, err := source.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for i, entry := range strings.Split("\n"+string(content), "\n=== ")[1:] {
			d, err := parseDraft(entry)
			if err != nil {
				return nil, fmt.Errorf("%s, letter %d: %w", file, i+1, err)
			}
			d.language, d.number = path.Base(path.Dir(file)), i+1
			d.file = d.language + "-" + strings.TrimSuffix(path.Base(file), ".txt")
			all = append(all, d)
		}
	}
	return all, nil
}

func parseDraft(entry string) (d draft, err error) {
	header, text, _ := strings.Cut(entry, "\n")
	header, d.brand, _ = strings.Cut(strings.TrimSpace(header), " brand=")
	words := strings.Fields(header)
	if len(words) < 2 || words[0] != "lure" && words[0] != "honest" {
		return d, fmt.Errorf("the header %q does not start with lure or honest, and a kind", header)
	}
	d.lure, d.kind, d.text = words[0] == "lure", words[1], strings.TrimSpace(text)
	for _, word := range words[2:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "from":
			d.from = value
		case "link":
			d.link = value
		default:
			return d, fmt.Errorf("the header has the unknown key %q", key)
		}
	}
	return d, nil
}
