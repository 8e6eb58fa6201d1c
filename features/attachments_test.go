package features

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestAStaticPageIsJudgedByItsLinks(t *testing.T) {
	page := func(url string) Document {
		return readPDF(pdftest.New().Attach("report.html", []byte(`<html><h1>Report</h1><a href="`+url+`">Help</a></html>`)).Bytes(), Options{})
	}
	if d := page("https://help.example/"); len(d.Findings)+len(d.Doubts) > 0 || !slices.Equal(d.Links, []string{"https://help.example/"}) {
		t.Errorf("found %v, doubts %q, links %q", ids(d), d.Doubts, d.Links)
	}
	if d := page("https://files.example/invoice.exe"); !slices.ContainsFunc(ids(d), func(id string) bool { return strings.HasPrefix(id, "link-") }) {
		t.Errorf("a link to a program raised %v", ids(d))
	}
}

func TestALanguageMarkHidesNoEnding(t *testing.T) {
	if d := readPDF(pdftest.New().Attach("a.v\x1bde\x1bbs", []byte("MsgBox 1")).Bytes(), Options{}); !slices.Contains(ids(d), "payload-script") {
		t.Errorf("found %v", ids(d))
	}
}

func TestOnlyPlainTextMayOutgrowAShareOfTheBudget(t *testing.T) {
	table := strings.Repeat("2024-01-02,0,0,OK\n", 20_000)
	for _, c := range []struct {
		name, text string
		overall    int64
		read       bool
	}{
		{"a.csv", table, 1 << 20, true},
		{"a.csv", table, 200_000, false},
		{"a.csv", table + "=cmd|' /c calc'!A0", 1 << 20, false},
		{"a.csv", table + string(pdftest.PackedScript()), 1 << 20, false},
		{"a.txt", "@echo off\n" + table, 1 << 20, false},
		{"a.bat", table, 1 << 20, false},
	} {
		d := pdftest.New()
		d.Add("<< /F (%s) /EF << /F %v >> >>", c.name, d.AddStream("/Type /EmbeddedFile /Filter /FlateDecode", pdftest.Deflate([]byte(c.text))))
		overall := &allowance{c.overall}
		got := readPDF(d.Bytes(), Options{Budget: &allowance{100_000}, Overall: overall})
		if (got.Unread == "") != c.read || c.read && overall.left != c.overall-int64(len(c.text)) {
			t.Errorf("%s of %d bytes: unread %q, %d of %d left", c.name, len(c.text), got.Unread, overall.left, c.overall)
		}
	}
}
