//go:build corpus

package mime_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func readData(t *testing.T, elements ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(mailFolder(t), filepath.Join(elements...)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mailFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("PDFVERDICT_DATA")
	if folder == "" {
		t.Fatal("set PDFVERDICT_DATA to the data folder")
	}
	return filepath.Join(folder, "mail")
}

func TestMalformedCorpus(t *testing.T) {
	want := readData(t, "malformed", "attachment.bin")
	paths, _ := filepath.Glob(filepath.Join(mailFolder(t), "malformed", "*.eml"))
	if len(paths) == 0 {
		t.Fatal("no messages")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			message := readData(t, "malformed", filepath.Base(path))
			walkMessage(message).wantOnly(t, want)
			walkFile("", message).wantOnly(t, want)
		})
	}
}

func TestPublicCorpus(t *testing.T) {
	table := csv.NewReader(bytes.NewReader(readData(t, "public.tsv")))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	wrapped := 0
	for _, row := range rows[1:] {
		name := row[1]
		data := readData(t, "public", string(bytes.ReplaceAll([]byte(row[0]), []byte("/"), []byte("+"))), name)
		got := walkFile(name, data)
		if len(got.unread)+len(got.locked) > 0 {
			t.Errorf("%s: lost %q %q", row[3], got.unread, got.locked)
		}
		// The table counts MIME parts, and not what is in Outlook's wrappers.
		want, _ := strconv.Atoi(row[5])
		// It also counts parts that are only named as PDFs.
		for _, note := range got.skipped {
			if strings.HasSuffix(note, "but is not one") {
				want--
			}
		}
		if len(got.pdfs) < want {
			t.Errorf("%s: %d PDFs, want %d", row[3], len(got.pdfs), want)
		}
		for _, pdf := range got.pdfs[min(max(want, 0), len(got.pdfs)):] {
			wrapped++
			t.Logf("%s: also %s, %d bytes", row[3], pdf.Describe(pdf.Name), len(pdf.Data))
			if len(pdf.Inside) == 0 || !bytes.HasPrefix(pdf.Data, []byte("%PDF-")) || !bytes.HasSuffix(bytes.TrimSpace(pdf.Data), []byte("%%EOF")) {
				t.Errorf("%s: %s is not a whole PDF in a wrapper", row[3], pdf.Name)
			}
		}
		if filepath.Ext(name) == ".eml" {
			checkPrefilter(t, data)
		}
	}
	if wrapped < 3 {
		t.Errorf("%d PDFs in TNEF and .msg files, want at least 3", wrapped)
	}
}
