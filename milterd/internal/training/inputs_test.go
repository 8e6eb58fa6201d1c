package training

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/labelled"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

func tempFile(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALabelledFileOverrulesACase(t *testing.T) {
	cfg, pdf := config.Default(), pdftest.Ordinary()
	cfg.Store.StateDir = t.TempDir()
	store := held.NewStore(cfg)
	defer store.Close()
	m := casetest.Message("AAAAAA")
	m.Report.PDFs[0].SHA256 = fmt.Sprintf("%x", sha256.Sum256(pdf))
	m.Report.PDFs[0].Columns = make([]float64, len(features.Columns))
	casetest.Decide(t, store, casetest.Hold(t, store, m), cases.Keep, cases.Malicious)
	file := []string{tempFile(t, pdf)}
	for _, c := range []struct {
		mail  labelled.Paths
		want  []table.Label
		noted bool
	}{
		{labelled.Paths{Benign: file}, []table.Label{table.Benign}, true},
		{labelled.Paths{Malicious: file}, []table.Label{table.Malicious, table.Malicious}, false},
	} {
		var notes strings.Builder
		tables, err := Request{Mail: c.mail, Cases: true, Note: func(note string) { notes.WriteString(note) }}.tables(t.Context(), cfg)
		if err != nil {
			t.Fatal(err)
		}
		var labels []table.Label
		for _, each := range tables {
			labels = append(labels, each.Rows[0].Label)
		}
		if !slices.Equal(labels, c.want) || strings.Contains(notes.String(), "the other label") != c.noted {
			t.Errorf("%+v gives the labels %v and the notes %q", c.mail, labels, notes.String())
		}
	}
}
