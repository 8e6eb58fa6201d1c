//go:build corpus

package raw

import (
	"compress/gzip"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// corpus returns the ordinary PDFs by their name in the tables.
func corpus(t testing.TB) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "pdf", "*", "*"))
	if len(paths) == 0 {
		t.Fatal("no PDFs: set PDFVERDICT_DATA to the data folder")
	}
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path)] = data
	}
	return files
}

func readTable(t *testing.T, view string) (header []string, rows [][]string) {
	t.Helper()
	file, err := os.Open(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "tables", view, "modern-ben.csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	if rows, err = csv.NewReader(text).ReadAll(); err != nil {
		t.Fatal(err)
	}
	return rows[0], rows[1:]
}

func TestColumnsEqualThePublishedTables(t *testing.T) {
	scans := map[string]Scan{}
	for name, data := range corpus(t) {
		scans[name] = Pass(data)
	}
	equal := make([]int, len(Columns))
	for _, view := range []string{"layout", "keywords"} {
		header, rows := readTable(t, view)
		for _, row := range rows {
			name := row[slices.Index(header, "filename")]
			for i, got := range scans[name].Columns {
				cell := slices.Index(header, Columns[i])
				if cell < 0 {
					continue
				}
				// The tables keep ten significant digits.
				if want, _ := strconv.ParseFloat(row[cell], 64); math.Abs(got-want) <= 1e-9*math.Abs(want) {
					equal[i]++
				} else {
					t.Logf("%s: %s = %v, want %v", name, Columns[i], got, want)
				}
			}
		}
	}
	t.Logf("the worst column is equal on %d of %d files", slices.Min(equal), len(scans))
	for i, n := range equal {
		if float64(n) < 0.995*float64(len(scans)) {
			t.Errorf("%s is equal on only %d of %d files", Columns[i], n, len(scans))
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	files := corpus(b)
	size := 0
	for _, data := range files {
		size += len(data)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, data := range files {
			Pass(data)
		}
	}
}
