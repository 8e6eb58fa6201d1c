package cli

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/labelled"
)

func TestALabelledFileOverrulesACase(t *testing.T) {
	h := newMailHost(t)
	pdf := h.run("", "sample", "clean")
	h.write("invoice.pdf", pdf)
	m := casetest.Message("AAAAAA")
	m.Report.PDFs[0].SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(pdf)))
	m.Report.PDFs[0].Columns = make([]float64, len(features.Columns))
	casetest.Decide(t, h.store, casetest.Hold(t, h.store, m), cases.Keep, cases.Malicious)
	cfg := config.Default()
	cfg.Store.StateDir = h.dir
	file := []string{filepath.Join(h.dir, "invoice.pdf")}
	for _, c := range []struct {
		mail  labelled.Paths
		want  []table.Label
		noted bool
	}{
		{labelled.Paths{Benign: file}, []table.Label{table.Benign}, true},
		{labelled.Paths{Malicious: file}, []table.Label{table.Malicious, table.Malicious}, false},
	} {
		var notes strings.Builder
		tables, err := (&trainFlags{mail: c.mail, cases: true}).tables(t.Context(), cfg, nil, &notes)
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
