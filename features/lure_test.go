package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/finding"
	"pdfverdict/features/page"
	"pdfverdict/features/pdftest"
)

func readForRecipient(data []byte) Document {
	return readPDF(data, Options{Recipients: []string{pdftest.Recipient}})
}

func linkFindings(d Document) []finding.Finding {
	return slices.DeleteFunc(d.Findings, func(f finding.Finding) bool { return !strings.HasPrefix(f.ID, "link-") })
}

func raisesLink(data []byte, id string) bool {
	return slices.ContainsFunc(linkFindings(readForRecipient(data)), func(f finding.Finding) bool { return f.ID == id })
}

func TestLuresAreFoundInEveryDisguise(t *testing.T) {
	for _, lure := range pdftest.Lures() {
		found := linkFindings(readForRecipient(lure.Bytes()))
		if !slices.ContainsFunc(found, func(f finding.Finding) bool { return f.ID == lure.Finding && f.Severity == finding.Suspicious }) {
			t.Errorf("%s raises %+v, want %s", lure.Name, found, lure.Finding)
		}
		for _, disguise := range pdftest.Disguises() {
			if !raisesLink(lure.Bytes(disguise), lure.Finding) {
				t.Errorf("%s, %s: no %s", lure.Name, disguise.Name, lure.Finding)
			}
		}
	}
}

func TestLureLookAlikesRaiseNotesAtMost(t *testing.T) {
	for _, honest := range pdftest.LureLookAlikes() {
		data := honest.Bytes()
		if honest.Finding != "" && !raisesLink(data, honest.Finding) {
			t.Errorf("%s: no %s", honest.Name, honest.Finding)
		}
		for _, f := range readForRecipient(data).Findings {
			if f.Severity != finding.Note || honest.Finding == "" {
				t.Errorf("%s raises %+v", honest.Name, f)
			}
		}
	}
}

func TestCoverOfAPage(t *testing.T) {
	const url = "https://portal.example/view"
	const action = "<< /S /URI /URI (" + url + ") >>"
	annotated := func(entries string) func(*pdftest.Document) {
		return func(d *pdftest.Document) { d.Page().Annotate("<< /Rect [0 0 612 792] %s >>", entries) }
	}
	onPage := func(entries string, rectangles ...string) func(*pdftest.Document) {
		return func(d *pdftest.Document) {
			d.Page().Set("%s", entries)
			for _, r := range rectangles {
				d.Page().Link(r, url)
			}
		}
	}
	for want, cases := range map[bool]map[string]func(*pdftest.Document){
		true: {
			"just over half":   onPage("", "0 0 612 420"),
			"swapped corners":  onPage("", "612 792 0 0"),
			"beyond the edges": onPage("", "-9999 -9999 99999 99999"),
			"two thirds":       onPage("", "0 0 612 264", "0 528 612 792"),
			"own MediaBox":     onPage("/MediaBox [100 100 300 300]", "100 100 300 280"),
			"CropBox":          onPage("/CropBox [0 0 200 200]", "0 0 200 200"),
			"empty MediaBox":   onPage("/MediaBox [0 0 0 0]", "0 0 612 792"),
			"second page":      func(d *pdftest.Document) { d.AddPage().Link("0 0 612 792", url) },
			"widget":           annotated("/Subtype /Widget /FT /Btn /AA << /U " + action + " >>"),
			"second action":    annotated("/Subtype /Link /A << /S /Named /N /FirstPage /Next [" + action + "] >>"),
			"script":           annotated(`/Subtype /Link /A << /S /JavaScript /JS (app.launchURL("` + url + `")) >>`),
			"relative to /Base": func(d *pdftest.Document) {
				d.Catalog("/URI << /Base (https://portal.example/) >>").Page().Link("0 0 612 792", "view")
			},
			"annotation inside the page": onPage("/Annots [<< /Subtype /Link /Rect [0 0 612 792] /A " + action + " >>]"),
		},
		false: {
			"just under half":  onPage("", "0 0 612 380"),
			"one spot, thrice": onPage("", "0 0 612 300", "0 0 612 300", "0 0 612 300"),
			"off the page":     onPage("", "600 0 2000 792"),
			"a poster":         onPage("/MediaBox [0 0 2000 3000]", "0 0 612 792"),
			"broken rectangle": onPage("", "0 0 612"),
			"a loop of actions": func(d *pdftest.Document) {
				annotated(fmt.Sprint("/A ", d.Add("<< /S /Named /N /FirstPage /Next %v >>", d.Next())))(d)
				d.Page().Link("0 0 9 9", url)
			},
		},
	} {
		for name, build := range cases {
			if got := raisesLink(pdftest.Sample{Build: build}.Bytes(), "link-covers-page"); got != want {
				t.Errorf("%s: covers the page is %t", name, got)
			}
		}
	}
}

func TestCodesAreSearchedOnTheFirstPagesOfShortDocuments(t *testing.T) {
	const url = "https://portal.example/view"
	for _, c := range []struct {
		page, of int
		want     []string
	}{{1, 1, []string{url}}, {page.FirstPages, page.ShortDocument, []string{url}}, {page.FirstPages + 1, page.ShortDocument, nil}, {1, 40, []string{url}}, {2, page.ShortDocument + 1, nil}} {
		d := pdftest.New()
		pages := []*pdftest.Page{d.Page()}
		for len(pages) < c.of {
			pages = append(pages, d.AddPage().Draw("BT /F1 12 Tf 72 720 Td (More) Tj ET"))
		}
		pages[c.page-1].QRImage(url).QRSquares("TICKET-1042")
		if got := readForRecipient(d.Bytes()).Links; !slices.Equal(got, c.want) {
			t.Errorf("page %d of %d: links %q, want %q", c.page, c.of, got, c.want)
		}
	}
}

func TestTheAddressOfAPrintedWebPageAsksForNothing(t *testing.T) {
	const url = "https://banking.example/payments/17"
	type place struct{ y, size int }
	for name, c := range map[string]struct {
		places []place
		judged bool
	}{
		"footer":           {[]place{{16, 8}}, false},
		"header":           {[]place{{780, 10}}, false},
		"in large type":    {[]place{{16, 14}}, true},
		"in the text":      {[]place{{400, 8}}, true},
		"in the text, too": {[]place{{16, 8}, {400, 8}}, true},
	} {
		d := pdftest.New()
		for _, at := range c.places {
			d.Page().Draw(fmt.Sprintf("BT /F1 %d Tf 24 %d Td (%s) Tj ET", at.size, at.y, url))
		}
		got := readForRecipient(d.Bytes())
		if judged := got.Reading.Columns != nil; judged != c.judged || !slices.Contains(got.Links, url) {
			t.Errorf("%s: judged is %t, with the links %q", name, judged, got.Links)
		}
	}
}
