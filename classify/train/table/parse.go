package table

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Text where a number belongs is an error, with three exceptions:
//
//   - A column without a single number is a remark, and is left out.
//   - The column of PDF headers holds whatever the file began with.
//   - In a row with a quarter or more of its values missing the extractor has
//     failed, and published tables have its error message there.
//
// A blank or NaN is also missing in such a row, and in a column that says -1
// elsewhere. Anywhere else -1 would be a value that the column never has, so
// the cell is an error once a model wants that column.

// minFailedCells keeps one missing value from excusing text in a narrow table.
const minFailedCells = 5

// parser builds a Table row by row.
type parser struct {
	path   string
	header []string
	// Positions in a record; -1 if the table has no such column.
	name, source, label int
	columns             []column
	numbers             numberFormat
	firstAmbiguous      *CellError
	table               Table
}

// column is what is known so far of a column of values.
type column struct {
	position   int
	pdfHeader  bool
	hasNumbers bool
	hasMissing bool // some cell says -1
	unknown    int  // cells taken as missing
	// The first text and the first blank outside failed rows.
	stray, gap *CellError
}

func newParser(file string, line int, header []string, separator rune) (*parser, error) {
	p := &parser{path: file, header: header, name: -1, source: -1, label: -1}
	p.table.Name = tableName(file)
	p.numbers.commaAllowed = separator != ','
	seen := map[string]bool{}
	for i, title := range header {
		k := key(title)
		fault := &CellError{Path: file, Row: line, Column: fmt.Sprint(i + 1), Text: title}
		if _, kind := new(numberFormat).read(title); kind == number {
			fault.Problem = "is a value, not a name; put the columns' names in the first row"
			return nil, fault
		}
		if k != "" && seen[k] || isLabelColumn(k) && p.label >= 0 {
			fault.Problem = "repeats an earlier column; remove or rename one of them"
			return nil, fault
		}
		seen[k] = true
		p.assign(i, k)
	}
	return p, nil
}

func isLabelColumn(k string) bool { return k == "class" || k == "label" }

// assign gives a column its role by the key of its name.
func (p *parser) assign(position int, k string) {
	switch {
	case isLabelColumn(k):
		p.label = position
	case k == "source":
		p.source = position
	case slices.Contains([]string{"filename", "finename" /* sic, in CIC's table */, "file", "path"}, k):
		p.name = position
	case slices.Contains([]string{"name", "id", "hash", "md5", "sha1", "sha256"}, k):
		if p.name < 0 {
			p.name = position
		}
	case k == "" || k == "index" || k == "unnamed0":
		// Row numbers give the label away in a sorted table.
	default:
		p.columns = append(p.columns, column{position: position, pdfHeader: k == "header" || k == "pdfheader"})
	}
}

func (p *parser) fault(line int, cells []string, position int, problem string) *CellError {
	return &CellError{p.path, line, p.header[position], cells[position], problem}
}

func (p *parser) addRow(line int, cells []string) error {
	cells, err := p.fit(line, cells)
	if err != nil {
		return err
	}
	row := Row{Source: p.table.Name}
	if p.name >= 0 {
		row.Name = strings.Clone(cells[p.name]) // or it keeps the whole line alive
		if folder := path.Dir(strings.ReplaceAll(row.Name, `\`, "/")); folder != "." {
			row.Source = folder
		}
	}
	if p.source >= 0 && cells[p.source] != "" {
		row.Source = strings.Clone(cells[p.source])
	}
	if p.label >= 0 {
		var ok bool
		if row.Label, ok = readLabel(cells[p.label]); !ok {
			return p.fault(line, cells, p.label, "is not a label; write malicious or benign, 1 or 0, or leave it empty")
		}
	}
	row.Values = p.readValues(line, cells)
	p.table.Rows = append(p.table.Rows, row)
	return nil
}

// fit makes a record as wide as the header, if only empty cells or a last
// label are in the way. Any other difference may have shifted the values.
func (p *parser) fit(line int, cells []string) ([]string, error) {
	for len(cells) > len(p.header) && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	for len(cells) < len(p.header) && (p.header[len(cells)] == "" || len(cells) == p.label) {
		cells = append(cells, "")
	}
	if len(cells) != len(p.header) {
		return nil, fmt.Errorf("%s: row %d, column %d: the row has %d cells and the header %d; complete or remove the row, and quote any cell that holds the separator",
			p.path, line, min(len(cells), len(p.header))+1, len(cells), len(p.header))
	}
	return cells, nil
}

func (p *parser) readValues(line int, cells []string) []float64 {
	values, kinds := make([]float64, len(p.columns)), make([]cellKind, len(p.columns))
	missing := 0
	for i, c := range p.columns {
		if values[i], kinds[i] = p.numbers.read(cells[c.position]); values[i] == Missing && kinds[i] != text {
			missing++
		}
		if p.firstAmbiguous == nil && p.numbers.ambiguous() {
			p.firstAmbiguous = p.fault(line, cells, c.position, ambiguity)
		}
	}
	failed := missing >= max(minFailedCells, len(values)/4)
	for i, kind := range kinds {
		c := &p.columns[i]
		if kind == number {
			c.hasNumbers, c.hasMissing = true, c.hasMissing || values[i] == Missing
			continue
		}
		c.unknown++
		switch {
		case failed || c.pdfHeader:
		case kind == text && c.stray == nil:
			c.stray = p.fault(line, cells, c.position, p.numbers.problem(cells[c.position]))
		case kind == blank && c.gap == nil:
			c.gap = p.fault(line, cells, c.position, "is no value; write a number, or -1 if it is unknown")
		}
	}
	return values
}

// finish reports the first stray cell, and leaves out the columns of text.
func (p *parser) finish() (*Table, error) {
	t := &p.table
	var kept []int
	var first *CellError
	for i, c := range p.columns {
		if fault := cmp.Or(c.stray, c.gap); fault != nil && !c.hasMissing {
			t.unfit = append(t.unfit, fault)
		}
		switch {
		case !c.hasNumbers:
			t.leftOut = append(t.leftOut, p.header[c.position])
		case c.stray == nil:
			kept = append(kept, i)
			t.Columns = append(t.Columns, p.header[c.position])
			t.Unknown += c.unknown
		case first == nil || c.stray.Row < first.Row:
			first = c.stray
		}
	}
	if first != nil {
		return nil, first
	}
	if p.numbers.ambiguous() {
		return nil, p.firstAmbiguous
	}
	if kept == nil {
		return nil, fmt.Errorf("%s: no column holds numbers; give a table such as `milterd features` prints", p.path)
	}
	for r := range t.Rows {
		values := t.Rows[r].Values
		for to, from := range kept {
			values[to] = values[from]
		}
		t.Rows[r].Values = values[:len(kept)]
	}
	return t, nil
}
