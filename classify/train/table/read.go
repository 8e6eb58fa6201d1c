package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize bounds a table's text, which is several million rows.
const maxSize = 1 << 30

// Read reads a CSV file, plain or gzipped.
func Read(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Parse(path, file)
}

// Parse is Read for an open file. The path names the table and its errors.
func Parse(path string, r io.Reader) (*Table, error) {
	text, err := readText(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	records := csv.NewReader(bytes.NewReader(text))
	records.Comma = separator(text)
	records.FieldsPerRecord = -1

	var p *parser
	for {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; put the cell in double quotes and double those inside it", path, err)
		}
		line, _ := records.FieldPos(0)
		switch filled := trim(cells); {
		case p == nil && filled > 1: // a title above the header fills one cell
			p, err = newParser(path, line, cells, records.Comma)
		case p != nil && filled > 0 && !slices.Equal(cells, p.header): // joined files repeat it
			err = p.addRow(line, cells)
		}
		if err != nil {
			return nil, err
		}
	}
	if p == nil || len(p.table.Rows) == 0 {
		return nil, fmt.Errorf("%s: no rows; a table is CSV with the columns' names in its first row, as `milterd features` prints it", path)
	}
	return p.finish()
}

func readText(r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		inflated, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("%w; fetch or compress the table again", err)
		}
		r = inflated
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; give a complete CSV file, plain or gzipped", err)
	case len(text) > maxSize:
		return nil, errors.New("more than 1 GiB of text; split the table")
	case bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(text, []byte("%PDF-")):
		return nil, errors.New("not a table; save it as CSV, or make one from PDFs with `milterd features`")
	}
	if bytes.IndexByte(text, '\n') < 0 { // Excel's "CSV (Macintosh)"
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, nil
}

// separator is the commonest candidate near the top. Decimal commas cannot
// outnumber the real one, since the header has none.
func separator(text []byte) rune {
	top := text[:min(len(text), 16<<10)]
	return slices.MaxFunc([]rune{',', ';', '\t', '|'}, func(a, b rune) int {
		return bytes.Count(top, []byte{byte(a)}) - bytes.Count(top, []byte{byte(b)})
	})
}

// trim strips the space around each cell and counts those left with content.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled++
		}
	}
	return filled
}

func tableName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}
