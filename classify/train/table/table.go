// Package table reads feature tables: CSV files with one row for each PDF,
// as researchers publish them and as spreadsheets save them.
//
// Start at Read. A cell that cannot be understood is an error that names its
// row and column; parse.go lists the few places where text is let through.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Missing stands for a value that the table does not know.
const Missing = -1

// Label is what a table says that a row is.
type Label int

// A row is unlabelled if its label is blank or the table has no labels.
const (
	Unlabelled Label = iota
	Benign
	Malicious
)

// Row describes one PDF.
type Row struct {
	Name   string // the file's name; empty if the table gives none
	Source string // the source column, else the folder in Name, else the table's name
	Label  Label
	Values []float64 // one for each of the table's columns, all finite
}

// Table holds the numeric columns of a file. Names and labels are never
// among them, so that no model can learn from those.
type Table struct {
	Name    string // the file's name without folder and extensions
	Columns []string
	Rows    []Row

	// Unknown counts the cells that were taken as Missing without saying -1.
	Unknown int
	// leftOut names the columns that hold no number at all.
	leftOut []string
	// unfit has a cell of each column that no model may use.
	unfit []*CellError
}

// CellError is a fault in one cell.
type CellError struct {
	Path    string
	Row     int // the line in the file, from 1
	Column  string
	Text    string
	Problem string // ends with the fix
}

func (e *CellError) Error() string {
	return fmt.Sprintf("%s: row %d, column %.40q: %.40q %s", e.Path, e.Row, e.Column, e.Text, e.Problem)
}

// Adopt gives the table's columns the spelling that they have in wanted,
// from which they may differ in case, spaces and punctuation. It fails if a
// wanted column holds text or has a gap.
func (t *Table) Adopt(wanted []string) error {
	spelling := make(map[string]string, len(wanted))
	for _, name := range wanted {
		spelling[key(name)] = name
	}
	for _, cell := range t.unfit {
		if _, ok := spelling[key(cell.Column)]; ok {
			return cell
		}
	}
	for i, name := range t.Columns {
		if adopted, ok := spelling[key(name)]; ok {
			t.Columns[i] = adopted
		}
	}
	return nil
}

// Notes tells a person what Read left out or took as missing.
func (t *Table) Notes() []string {
	var notes []string
	if t.Unknown > 0 {
		notes = append(notes, fmt.Sprintf("%s: cells taken as missing (-1): %d", t.Name, t.Unknown))
	}
	for _, column := range t.leftOut {
		notes = append(notes, fmt.Sprintf("%s: column %.40q is left out: it holds no numbers", t.Name, column))
	}
	return notes
}

// Families names each row's family. Malware comes in large runs of
// near-copies, which agree on their counts of objects, pages and scripts.
// In a table without such columns, only equal rows are a family.
func (t *Table) Families() []string {
	var traits []int
	for _, trait := range []string{
		"countobj", "countstream", "countpage", "countjs", "countjavascript", "countfont", "countaction", "countacroform",
		"obj", "stream", "pagecommand", "pageno", "js", "javascript", "openaction", "uri",
	} {
		if i := slices.IndexFunc(t.Columns, func(c string) bool { return key(c) == trait }); i >= 0 {
			traits = append(traits, i)
		}
	}
	families := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		values := row.Values
		if traits != nil {
			values = make([]float64, len(traits))
			for j, column := range traits {
				values[j] = row.Values[column]
			}
		}
		families[i] = fmt.Sprint(values)
	}
	return families
}

// key reduces a column's name to what survives a spreadsheet or a typist.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
