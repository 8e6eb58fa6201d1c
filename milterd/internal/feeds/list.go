package feeds

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pdfverdict/features/link"
)

// maxLine is far above the length of any URL that a browser would send.
const maxLine = 64 << 10

// list is one version of a file. An entry costs the eight bytes of its key.
type list struct {
	keys     []link.Key // sorted
	size     int64
	badLines int
	firstBad int // the number of the first bad line

	// unfinished says that the last line has no line break. Its keys are then
	// kept apart, since "bank.example" may be the start of "bank.example.evil.test".
	unfinished bool
	lastKeys   []link.Key
}

func (l list) has(key link.Key) bool {
	_, found := slices.BinarySearch(l.keys, key)
	return found || slices.Contains(l.lastKeys, key)
}

func (l list) entries() int { return len(l.keys) + len(l.lastKeys) }

// isCutFrom reports whether the file has shrunk, and unlike before ends in the middle of a line.
func (l list) isCutFrom(earlier list) bool {
	return l.unfinished && !earlier.unfinished && l.size < earlier.size
}

// mayBeCutFrom knows two signs of a cut at the end of a line, since lists also shrink by
// right: half of the entries are gone, or the file stops at the end of a block, as after
// a full disk or a killed download.
func (l list) mayBeCutFrom(earlier list) bool {
	const smallList, block = 10, 4096
	return earlier.entries() >= smallList && l.entries() < earlier.entries() && (l.entries() <= earlier.entries()/2 || l.size%block == 0)
}

// readList fails for a file that is no list at all. Room for the expected number
// of entries spares the copies that a growing list would leave in memory.
func readList(path string, expected int) (list, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return list{}, err
	case !info.Mode().IsRegular():
		return list{}, errors.New("it is not a regular file")
	case info.Size() == 0:
		return list{}, errors.New("it is empty, as after a failed download; a list without entries needs a comment line")
	}
	file, err := os.Open(path)
	if err != nil {
		return list{}, err
	}
	defer file.Close()
	l, err := parseList(file, expected)
	l.size = info.Size()
	return l, err
}

func parseList(in io.Reader, expected int) (l list, err error) {
	l.keys = make([]link.Key, 0, expected+expected/16)
	var split splitter
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 2*maxLine), 2*maxLine)
	lines.Split(split.line)
	reader := newLineReader()
	for number := 1; lines.Scan(); number++ {
		if l.entries()+l.badLines == 0 {
			if err := checkStart(lines.Text()); err != nil {
				return list{}, err
			}
		}
		l.unfinished = split.unfinished
		if split.tooLong || !l.add(reader.entries(lines.Text())) {
			if l.badLines++; l.badLines == 1 {
				l.firstBad = number
			}
		}
	}
	if err := lines.Err(); err != nil {
		return list{}, err
	}
	if l.entries() == 0 && l.badLines > 0 {
		return list{}, fmt.Errorf("none of its lines is a URL or a host, starting with line %d", l.firstBad)
	}
	slices.Sort(l.keys)
	if l.keys = slices.Compact(l.keys); len(l.keys) < cap(l.keys)/2 {
		l.keys = slices.Clone(l.keys)
	}
	return l, nil
}

// checkStart names the usual results of a download that went wrong. Some of their lines could pass for entries.
func checkStart(line string) error {
	line = strings.ToLower(strings.TrimSpace(line))
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	}
	switch {
	case starts("pk\x03\x04", "\x1f"):
		return errors.New("it is compressed; unpack it after the download")
	case starts("<!", "<html", "<head", "<?xml"):
		return errors.New("it is a web page, perhaps the error page of a failed download")
	case line == "{" || starts(`{"`, "[{"):
		return errors.New("it is JSON; download the feed as text or CSV")
	}
	return nil
}

func (l *list) add(entries []string) (allGood bool) {
	allGood = true
	for _, entry := range entries {
		switch key, ok := keyOf(entry); {
		case !ok:
			allGood = false
		case l.unfinished:
			l.lastKeys = append(l.lastKeys, key)
		default:
			l.keys = append(l.keys, key)
		}
	}
	return allGood
}

// splitter ends a line at LF, CRLF or CR. Unlike bufio.ScanLines, it gets past a line that is too long.
type splitter struct {
	tooLong, unfinished bool // of the line that was returned last
	skipping            bool
}

func (s *splitter) line(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	needsMore := !atEOF && (end < 0 || end == len(data)-1 && data[end] == '\r')
	switch {
	case needsMore && len(data) > maxLine+1:
		s.skipping = true
		return len(data) - 1, nil, nil // the byte that is left makes sure that the line is returned
	case needsMore || len(data) == 0:
		return 0, nil, nil
	case end < 0:
		s.unfinished, end, advance = true, len(data), len(data)
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		advance = end + 2
	default:
		advance = end + 1
	}
	s.tooLong, s.skipping = s.skipping || end > maxLine, false
	return advance, data[:end], nil
}
