package feeds

import (
	"encoding/csv"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"pdfverdict/features/address"
)

// lineReader finds the entries in each line of a plain list, a hosts file or a table.
type lineReader struct {
	text strings.Reader
	csv  *csv.Reader
	// These are set once a table's header has been seen.
	separator       rune
	column, columns int
}

func newLineReader() *lineReader {
	r := new(lineReader)
	r.csv = csv.NewReader(&r.text)
	r.csv.FieldsPerRecord, r.csv.ReuseRecord, r.csv.LazyQuotes = -1, true, true
	return r
}

var (
	// badLine has an entry that keyOf refuses.
	badLine = []string{""}
	// hidesElement matches an ad blocker's rule such as news.example##.banner, which names an honest site.
	hidesElement = regexp.MustCompile(`^[^/\s#]*#[@?$%]*#`)
)

// entries returns nothing for a comment or a header. A line that fits no
// format is returned whole, to be refused as an entry.
func (r *lineReader) entries(line string) []string {
	// Joining files leaves their byte order marks in the middle.
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if r.readHeader(line) || isComment(line) {
		return nil
	}
	if r.separator != 0 {
		switch row := r.row(line, r.separator); {
		case len(row) == r.columns || len(row) > max(r.column, 1) && isURL(row[r.column]):
			return []string{strings.TrimSpace(row[r.column])}
		case len(row) > 1 && !isURL(line):
			return badLine // a broken row, whose other URLs are not meant to be blocked
		}
	}
	line = strings.TrimRight(withoutComment(line), ",; \t")
	if strings.Contains(line, "#") && hidesElement.MatchString(line) {
		return badLine
	}
	if names, found := hostsLine(line); found {
		return names
	}
	return []string{r.entryInRow(line)}
}

// isComment also knows the blank and quoted lines that a spreadsheet saves.
func isComment(line string) bool {
	line = strings.TrimLeft(line, `"`)
	return strings.Trim(line, ",;\"\t ") == "" || strings.ContainsAny(line[:1], "#!;") || strings.HasPrefix(line, "// ")
}

func withoutComment(line string) string {
	for _, mark := range []string{" #", "\t#", " ; "} {
		line, _, _ = strings.Cut(line, mark)
	}
	return line
}

// readHeader notes the column that has the entries. URLhaus writes its header as a comment.
func (r *lineReader) readHeader(line string) bool {
	if strings.Contains(line, ".") {
		return false
	}
	separator := separatorOf(line)
	names := r.row(strings.ToLower(strings.TrimLeft(line, "# ")), separator)
	for _, wanted := range []string{"url", "domain", "host", "hostname"} {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.TrimSpace(name) == wanted }); i >= 0 {
			if len(names) > 1 {
				r.separator, r.column, r.columns = separator, i, len(names)
			}
			return true
		}
	}
	return false
}

// entryInRow returns the first URL in a row of a table without a header, or
// else its first field. A line that starts with a URL is no row, since URLs have commas.
func (r *lineReader) entryInRow(line string) string {
	if isURL(line) {
		line, _, _ = strings.Cut(line, "\t")
		return line
	}
	if end := strings.IndexAny(line, ",;\t\"/"); end < 0 || line[end] == '/' {
		return line
	}
	row := r.row(line, separatorOf(line))
	if len(row) == 0 {
		return line
	}
	return strings.TrimSpace(row[max(0, slices.IndexFunc(row, isURL))])
}

func isURL(text string) bool {
	_, found := cutScheme(refang(strings.TrimSpace(text)))
	return found
}

func separatorOf(line string) rune {
	if at := strings.IndexAny(line, ",;\t"); at >= 0 {
		return rune(line[at])
	}
	return ','
}

// row reads one line at a time, so that a stray quote cannot swallow the lines after it.
func (r *lineReader) row(line string, separator rune) []string {
	r.text.Reset(line)
	r.csv.Comma = separator
	row, _ := r.csv.Read() // with LazyQuotes, only an empty line fails
	return row
}

// hostsLine returns the names in a line such as "0.0.0.0 evil.example", without
// the machine's own names, with which such files begin.
func hostsLine(line string) (names []string, found bool) {
	words := strings.Fields(line)
	if len(words) < 2 {
		return nil, false
	}
	ip, err := netip.ParseAddr(words[0])
	if err != nil {
		return nil, false
	}
	names = slices.DeleteFunc(words[1:], func(name string) bool {
		return strings.HasPrefix(strings.ToLower(name), "localhost.") || !address.Server{Host: refang(name)}.OnInternet() || name == words[0]
	})
	// With any other address, the line says where a host is, and does not block it.
	return names, ip.IsLoopback() || ip.IsUnspecified() || len(names) == 0 && !ip.IsGlobalUnicast()
}
