package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/policy"
)

func TestFeedBlocksEveryKindOfLink(t *testing.T) {
	const listed = "https://shop.example/kit/login"
	path := filepath.Join(t.TempDir(), "feed.txt")
	if err := os.WriteFile(path, []byte(listed+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	e := enginetest.New(t, fmt.Sprintf("links.blocked_files = [%q]", path))
	linking := func(url string) func(*pdftest.Page) { return func(p *pdftest.Page) { p.Link("0 0 9 9", url) } }
	for name, draw := range map[string]func(*pdftest.Page){
		"link":          linking(listed),
		"redirect":      linking("https://www.google.com/url?q=" + listed),
		"long redirect": linking("https://a.example/?pad=" + strings.Repeat("x", 5000) + "&url=" + listed),
		"QR code":       func(p *pdftest.Page) { p.QRSquares(listed) },
		"printed":       func(p *pdftest.Page) { p.Draw("BT /F1 12 Tf 72 400 Td (Go to " + listed + " today.) Tj ET") },
		"unlisted page": linking("https://shop.example/kit"),
		"last of a crowd": func(p *pdftest.Page) {
			for i := range 300 {
				p.Link("0 0 9 9", fmt.Sprint("https://shop.example/", i))
			}
			p.Link("0 0 9 9", listed)
		},
	} {
		document := pdftest.New()
		draw(document.Page())
		report := enginetest.JudgeMailed(t, e, "", document.Bytes())
		blocked := report.Verdict == policy.Malicious && report.PDFs[0].Reason == "link-blocked"
		if blocked != (name != "unlisted page") {
			t.Errorf("%s: %s (%s)", name, report.Verdict, report.Reason)
		}
	}
}
