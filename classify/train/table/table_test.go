package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const plain = "filename,size,pos,class\nbank/a.pdf,10,0.5,FALSE\nb.pdf,20,-1,TRUE\nc.pdf,30,1e-3,\n"

func parse(t *testing.T, text string) *Table {
	t.Helper()
	table, err := Parse("in/t.csv.gz", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func TestWaysOfSavingGiveOneTable(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))
	want := []Row{
		{"bank/a.pdf", "bank", Benign, []float64{10, 0.5}},
		{"b.pdf", "t", Malicious, []float64{20, Missing}},
		{"c.pdf", "t", Unlabelled, []float64{30, 0.001}},
	}
	for name, text := range map[string]string{
		"plain":            plain,
		"gzip":             gzipped(plain),
		"BOM":              "\ufeff" + plain,
		"UTF-16 with tabs": utf16,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"semicolons":       replace(",", ";"),
		"decimal commas":   replace(",", ";", "0.5", "0,5"),
		"spaces":           replace(",", " , "),
		"empty rows":       replace("\n", "\n,,,\n\n"),
		"empty columns":    replace("\n", ",,\n"),
		"title":            "Our PDFs,,,\n\n" + plain,
		"header case":      replace("filename,size,pos,class", "File Name,SIZE,Pos,Label"),
		"header again":     replace("b.pdf", "filename,size,pos,class\nb.pdf"),
		"digit labels":     replace("FALSE", "0", "TRUE", "1.0"),
		"word labels":      replace("FALSE", "Benign", "TRUE", "MALICIOUS"),
		"yes and no":       replace("FALSE", "no", "TRUE", "Yes"),
		"label not typed":  replace("1e-3,", "1e-3"),
		"row numbers":      replace("filename", ",filename", "bank", "0,bank", "b.pdf", "1,b.pdf", "c.pdf", "2,c.pdf"),
		"remarks":          replace("class", "class,note", "FALSE", "FALSE,ours", "TRUE", "TRUE,", "1e-3,", "1e-3,,odd"),
	} {
		t.Run(name, func(t *testing.T) {
			table := parse(t, text)
			if err := table.Adopt([]string{"size", "pos"}); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(table.Columns, []string{"size", "pos"}) {
				t.Errorf("columns are %q", table.Columns)
			}
			if diff := cmp.Diff(want, table.Rows); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPublishedOddities(t *testing.T) {
	table := parse(t, "text,header,JS,a,b,c,d,e,Class\n"+
		"Yes,\"\t%PDF-1.3\",3(1),0,0,0,0,0,Malicious\n"+
		"No,%PDF-aaa,0,0,0,0,0,0,Benign\n"+
		"unclear,failed***,(most,-1,-1,-1,-1,nan,Malicious\n")
	for i, want := range [][]float64{{1, 1.3, 3}, {0, 0, 0}, {Missing, Missing, Missing}} {
		if got := table.Rows[i].Values[:3]; !slices.Equal(got, want) {
			t.Errorf("row %d begins with %v, want %v", i, got, want)
		}
	}
	if notes := table.Notes(); !slices.Equal(notes, []string{"t: cells taken as missing (-1): 4"}) {
		t.Errorf("notes are %q", notes)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2\n\n3,oops\n":        `row 4, column "b": "oops" is not a usable number; write one`,
		"a,b\n-1,oops\n3,4\n":         `row 2, column "b"`,
		"a,b\n1,2\n1,Inf\n":           `row 3, column "b"`,
		"a,b\n1,2\n1,1e300\n":         `row 3, column "b"`,
		"a,b\n1,2\n1,\"1,234\"\n":     `row 3, column "b": "1,234" is ambiguous`,
		"a;b\n0,5;2\n1;1.234\n":       `row 3, column "b": "1.234" is ambiguous`,
		"a;b\n5;2\n1;1.234\n":         `row 3, column "b": "1.234" is ambiguous`,
		"a,class\n1,maybe\n":          `row 2, column "class": "maybe" is not a label`,
		"a,class\n1,-1\n":             `"-1" is not a label`,
		"a,b,c\n1,2\n":                "row 2, column 3: the row has 2 cells and the header 3",
		"a,b\n1,2,3\n":                "row 2, column 3: the row has 3 cells",
		"a,A\n1,2\n":                  `row 1, column "2": "A" repeats`,
		"a,class,label\n1,1,1\n":      `"label" repeats`,
		"1,2\n3,4\n":                  "put the columns' names in the first row",
		"a,b\n1,\"2\n":                "line 2",
		"a,b\nx,y\n":                  "no column holds numbers",
		"a,b\n":                       "no rows",
		"":                            "no rows",
		"%PDF-1.4\n":                  "not a table",
		gzipped(plain)[:40]:           "give a complete CSV file",
		"PK\x03\x04\x00\x00workbook,": "save it as CSV",
	} {
		_, err := Parse("t.csv", strings.NewReader(text))
		if err == nil || !strings.HasPrefix(err.Error(), "t.csv: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWantedColumnMustBeWhole(t *testing.T) {
	for text, want := range map[string]string{
		"a,Size\n1,large\n":       `row 2, column "Size": "large" is not a usable number`,
		"a,Size\n1,\n":            `row 2, column "Size": "" is no value`,
		"a,Size\n1,5\n2,NaN\n":    `row 3, column "Size": "NaN" is no value; write a number, or -1`,
		"a,Size\n1,-1\n2,NaN\n":   "<nil>",
		"a,Size\n1,5\n,6\nNA,7\n": "<nil>",
	} {
		if got := fmt.Sprint(parse(t, text).Adopt([]string{"size"})); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestFamilies(t *testing.T) {
	f := parse(t, "count_obj,size\n9,100\n9,200\n8,100\n").Families()
	if f[0] != f[1] || f[0] == f[2] {
		t.Errorf("by counts: %q", f)
	}
	f = parse(t, "a,b\n9,1\n9,1\n9,2\n").Families()
	if f[0] != f[1] || f[0] == f[2] {
		t.Errorf("by whole rows: %q", f)
	}
}

// FuzzParse checks that a table is rectangular and finite, and that its
// values survive being written out plainly and read again.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{plain, gzipped(plain), "a;header;Label\r\n0,5;%PDF-1.3;yes\r\n2(1);x;\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Parse("t", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "t: ") {
				t.Fatalf("error without a place: %v", err)
			}
			return
		}
		records := [][]string{{"name"}}
		for i := range table.Columns {
			records[0] = append(records[0], "c"+strconv.Itoa(i))
		}
		for _, row := range table.Rows {
			record := []string{"x"}
			for _, v := range row.Values {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					t.Fatalf("value %v", v)
				}
				record = append(record, strconv.FormatFloat(v, 'g', -1, 64))
			}
			records = append(records, record)
		}
		var b strings.Builder
		_ = csv.NewWriter(&b).WriteAll(records)
		for i, row := range parse(t, b.String()).Rows {
			if !slices.Equal(row.Values, table.Rows[i].Values) {
				t.Fatalf("row %d: %v became %v", i, table.Rows[i].Values, row.Values)
			}
		}
	})
}
