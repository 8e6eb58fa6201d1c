//go:build corpus

package table

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPublishedTables(t *testing.T) {
	data := os.Getenv("PDFVERDICT_DATA")
	if data == "" {
		t.Fatal("set PDFVERDICT_DATA to the folder that holds tables/")
	}
	type shape struct{ columns, benign, malicious, unlabelled, unknown int }
	for name, want := range map[string]shape{
		"cic-evasive-2022":           {31, 4468, 5557, 1, 1302},
		"enhanced-pdfmal-2022":       {27, 2912, 5551, 0, 0},
		"keywords/modern-ben":        {29, 2642, 0, 0, 0},
		"keywords/rit-pdfmal-2026":   {41, 10619, 9042, 0, 0},
		"layout/modern-ben":          {48, 2642, 0, 0, 0},
		"layout/contagio-mal":        {135, 0, 3565, 0, 0},
		"layout/contagio-nopdfrate":  {135, 836, 4307, 0, 0},
		"evasion/mimicus_FT_mimicry": {135, 0, 52, 0, 0},
	} {
		table, err := Read(filepath.Join(data, "tables", name+".csv.gz"))
		if err == nil {
			err = table.Adopt(table.Columns)
		}
		if err != nil {
			t.Error(err)
			continue
		}
		count := map[Label]int{}
		for _, row := range table.Rows {
			count[row.Label]++
		}
		got := shape{len(table.Columns), count[Benign], count[Malicious], count[Unlabelled], table.Unknown}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
