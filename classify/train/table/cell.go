package table

import (
	"math"
	"strconv"
	"strings"
)

// maxValue keeps squares and sums finite, and is far above any file's size.
const maxValue = 1e30

type cellKind int

const (
	number  cellKind = iota
	blank            // empty, or a program's word for that
	unclear          // the third answer in a column of yes and no
	text
)

// numberFormat holds a table to one decimal mark. Were both allowed, one of
// them might be grouping thousands, and 1.234 would be misread.
type numberFormat struct {
	commaAllowed bool
	mark         byte // the first one seen
	// proven says that some cell, such as 0,5, cannot be read as thousands.
	proven bool
}

// read gives a cell's value, which is Missing unless its kind is number.
func (f *numberFormat) read(cell string) (float64, cellKind) {
	if value, ok := f.decimal(cell); ok {
		return value, number
	}
	if version, ok := strings.CutPrefix(cell, "%PDF-"); ok {
		return pdfVersion(version), number
	}
	if count, ok := pdfidCount(cell); ok {
		return count, number
	}
	switch strings.ToLower(cell) {
	case "true", "yes":
		return 1, number
	case "false", "no":
		return 0, number
	case "", "nan", "na", "n/a", "null", "?":
		return Missing, blank
	case "unclear":
		return Missing, unclear
	}
	return Missing, text
}

func (f *numberFormat) decimal(cell string) (float64, bool) {
	mark, place := f.mark, strings.IndexAny(cell, ".,")
	if place >= 0 {
		mark = cell[place]
	}
	if f.mark != 0 && mark != f.mark || mark == ',' && !f.commaAllowed {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > maxValue {
		return 0, false
	}
	f.mark = mark
	if place >= 0 && (len(cell)-place != len(".000") || math.Abs(value) < 1 || math.Abs(value) >= 1000) {
		f.proven = true
	}
	return value, true
}

// ambiguous says that all the marks so far may be grouping thousands. Where
// commas part the cells, a point is never used for that.
func (f *numberFormat) ambiguous() bool { return f.commaAllowed && f.mark != 0 && !f.proven }

const ambiguity = "is ambiguous; use no thousands separators, a point as the decimal mark, and commas between cells"

// problem says why read took a cell for text.
func (f *numberFormat) problem(cell string) string {
	if strings.ContainsAny(cell, ".,") && strings.Trim(cell, "0123456789.,- ") == "" {
		return ambiguity
	}
	return "is not a usable number; write one, or -1 if the value is unknown"
}

// pdfVersion reads what follows "%PDF-". A malformed version is 0.
func pdfVersion(s string) float64 {
	if len(s) < 3 || s[1] != '.' {
		return 0
	}
	version, _ := strconv.ParseFloat(s[:3], 64)
	return version
}

// pdfidCount reads pdfid's "3(1)": three names, one of them obfuscated.
func pdfidCount(cell string) (float64, bool) {
	all, rest, _ := strings.Cut(cell, "(")
	obfuscated, closed := strings.CutSuffix(rest, ")")
	count, err := strconv.ParseUint(all, 10, 32)
	_, restErr := strconv.ParseUint(obfuscated, 10, 32)
	return float64(count), closed && err == nil && restErr == nil
}

func readLabel(cell string) (Label, bool) {
	switch strings.ToLower(cell) {
	case "malicious", "malware":
		return Malicious, true
	case "benign", "clean":
		return Benign, true
	}
	switch value, kind := (&numberFormat{commaAllowed: true}).read(cell); {
	case kind == blank || kind == unclear:
		return Unlabelled, true
	case value == 1:
		return Malicious, true
	case value == 0:
		return Benign, true
	}
	return Unlabelled, false
}
