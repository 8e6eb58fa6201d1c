package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/policy"
)

func TestLureLettersAreHeldUnderEveryDisguise(t *testing.T) {
	e := enginetest.New(t, "")
	for _, lure := range pdftest.LureLetters() {
		if report := enginetest.JudgeFrom(t, e, lure.From, lure.Document().Bytes()); report.Verdict != policy.Uncertain || enginetest.LureFinding(report).ID != lure.Finding {
			t.Errorf("%s: %s (%s), want uncertain for %s", lure.Name, report.Verdict, report.Reason, lure.Finding)
		}
		for _, disguise := range pdftest.Disguises() {
			if report := enginetest.JudgeFrom(t, e, lure.From, lure.Document().Bytes(disguise)); report.Action != config.Quarantine {
				t.Errorf("%s, %s: %s (%s)", lure.Name, disguise, report.Verdict, report.Reason)
			}
		}
	}
}

func TestPaddingDoesNotHideALure(t *testing.T) {
	filler := strings.Repeat("(The committee met on Tuesday and approved the minutes of the last meeting.) ' ", 80)
	e := enginetest.New(t, "")
	for name, pad := range map[string]func(*pdftest.Document){
		"blank pages": func(d *pdftest.Document) {
			for range 40 {
				d.AddPage()
			}
		},
		"white text":        func(d *pdftest.Document) { d.Page().Draw("1 g BT /F1 5 Tf 5 TL 300 420 Td " + filler + "ET") },
		"text off the page": func(d *pdftest.Document) { d.Page().Draw("BT /F1 9 Tf 9 TL 900 700 Td " + filler + "ET") },
	} {
		for _, lure := range pdftest.LureLetters() {
			d := lure.Document()
			pad(d)
			if report := enginetest.JudgeFrom(t, e, lure.From, d.Bytes()); enginetest.LureFinding(report).ID != lure.Finding {
				t.Errorf("%s with %s: %s (%s)", lure.Name, name, report.Verdict, report.Reason)
			}
		}
	}
}

// unknownGlyphs adds a form that shows glyphs which stand for no letter.
func unknownGlyphs(d *pdftest.Document) pdftest.Ref {
	font := d.Add("<< /Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< /Subtype /CIDFontType2 >>] >>")
	return d.AddStream(fmt.Sprintf("/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << /F2 %v >> >>", font),
		[]byte("BT /F2 12 Tf 72 700 Td <"+strings.Repeat("0011", 20)+"> Tj ET"))
}

func TestALureInAFontThatCannotBeReadIsNotClean(t *testing.T) {
	d := pdftest.Empty()
	d.AddPage().Resource("/XObject << /X %v >>", unknownGlyphs(d)).Draw("/X Do").Link("72 690 200 714", pdftest.Lure().URL)
	if report := enginetest.JudgeFrom(t, enginetest.New(t, ""), pdftest.Lure().From, d.Bytes()); !strings.Contains(report.Read.PDFs[0].Unread, "fonts") {
		t.Errorf("got %s (%s)", report.Verdict, report.Reason)
	}
	score := pdftest.Empty()
	score.AddPage().Resource("/XObject << /X %v >>", unknownGlyphs(score)).Draw("/X Do").Text(72, 40, "Engraver").Link("70 36 130 54", "https://engraver.example/")
	if report := enginetest.JudgeFrom(t, enginetest.New(t, ""), pdftest.Lure().From, score.Bytes()); report.Read.PDFs[0].Unread != "" {
		t.Errorf("a page of music is %s (%s)", report.Verdict, report.Reason)
	}
}

func TestHonestLettersAreDelivered(t *testing.T) {
	e := enginetest.New(t, "")
	for _, honest := range pdftest.HonestLetters() {
		if report := enginetest.JudgeFrom(t, e, honest.From, honest.Document().Bytes()); report.Verdict != policy.Clean || enginetest.LureFinding(report).ID != "" {
			t.Errorf("%s: %s (%s)", honest.Name, report.Verdict, report.Reason)
		}
	}
}

// Unlike the other honest letters, this one may be held as a screenshot under a link.
func TestANoticeFromAFirmsOwnPortalIsDelivered(t *testing.T) {
	notice := pdftest.Letter{
		From: "pay@linton-payroll.example", URL: "https://my.linton-payroll.example/login",
		Text: "Linton Payroll\nYour June payslip is in your secure inbox.\n[Log in to read it]",
	}
	if report := enginetest.JudgeFrom(t, enginetest.New(t, ""), notice.From, notice.Document().Bytes()); report.Verdict != policy.Clean {
		t.Errorf("got %s (%s)", report.Verdict, report.Reason)
	}
}

func TestASenderThatMatchesTheLinkExcusesNoBrand(t *testing.T) {
	report := enginetest.JudgeFrom(t, enginetest.New(t, ""), "sign@bakery.example", pdftest.Lure().Document().Bytes())
	if got, want := enginetest.LureFinding(report).Detail, "It names DocuSign, but its link leads to bakery[.]example."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOperatorsWeighLures(t *testing.T) {
	lure := pdftest.Lure()
	for settings, want := range map[string]policy.Verdict{
		"findings.lure-brand = 'dangerous'":                            policy.Malicious,
		"findings.lure-brand = 'note'":                                 policy.Clean,
		"findings.lure-brand = 'off'":                                  policy.Clean,
		"links.trusted = ['bakery.example']":                           policy.Clean,
		"brands = [{name = 'DocuSign', domains = ['bakery.example']}]": policy.Clean,
	} {
		if report := enginetest.JudgeFrom(t, enginetest.New(t, settings), lure.From, lure.Document().Bytes()); report.Verdict != want {
			t.Errorf("%s: got %s (%s), want %s", settings, report.Verdict, report.Reason, want)
		}
	}
}

func TestAnOperatorsOwnNameIsABrand(t *testing.T) {
	lure := pdftest.Lure()
	lure.Text = strings.Replace(lure.Text, "DocuSign", "Northwind Traders", 1)
	e := enginetest.New(t, "brands = [{name = 'Northwind Traders', domains = ['northwind.example']}]")
	if got := enginetest.LureFinding(enginetest.JudgeFrom(t, e, lure.From, lure.Document().Bytes())).Detail; !strings.HasPrefix(got, "It names Northwind Traders, but") {
		t.Errorf("got %q", got)
	}
}

func TestAShopMayNameItsCarrierOrPaymentService(t *testing.T) {
	e := enginetest.New(t, "")
	for text, want := range map[string]policy.Verdict{
		"Il tuo ordine è partito con GLS\n[Traccia la spedizione]":                            policy.Clean,
		"Fattura 31\nBorsa in pelle 120 €\nPagamento con PayPal o carta su negozio.example/p": policy.Clean,
		"You received $420 by PayPal\nLog in to accept the payment.\n[Accept money]":          policy.Uncertain,
	} {
		page := pdftest.Letter{Text: text, URL: "https://tolvira.example/o/5"}
		if report := enginetest.JudgeFrom(t, e, "info@bottega.example", page.Document().Bytes()); report.Verdict != want {
			t.Errorf("%q: %s (%s), want %s", text, report.Verdict, report.Reason, want)
		}
	}
}
