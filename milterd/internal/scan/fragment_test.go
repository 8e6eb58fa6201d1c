package scan

import (
	"bytes"
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestHonestPDFIsReadWhereverItIsCut(t *testing.T) {
	s, whole := New(defaults), pdftest.Ordinary()
	for end := bytes.Index(whole, []byte("<<")); end < bytes.Index(whole, []byte("trailer")); end++ {
		got := s.Scan(mail("", named("a.pdf", whole[:end])))
		if len(got.PDFs) != 1 || !got.PDFs[0].Fragment || isAlarming(got.PDFs[0]) || losses(got) != "" {
			t.Fatalf("cut at %d: %+v", end, got)
		}
	}
}

func TestLinksInAnObjectStreamThatIsCutOff(t *testing.T) {
	const link = "<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://example.com/terms)>>>>"
	start := "%PDF-1.5\n1 0 obj<</Type/ObjStm/N 1/First 4/Length 999>>stream\n2 0 "
	s := New(defaults)
	for end := range len(link) {
		if got := s.Scan(mail("", named("a.pdf", []byte(start+link[:end])))); losses(got) != "" {
			t.Errorf("%q: %s", link[:end], losses(got))
		}
	}
}

func TestAttackThatIsCutOffIsStillFound(t *testing.T) {
	s := New(defaults)
	for _, attack := range pdftest.Attacks() {
		whole := attack.Bytes()
		if !bytes.HasSuffix(bytes.TrimSpace(whole), []byte("%%EOF")) {
			continue // the cut would take the attack with it
		}
		end := bytes.LastIndex(whole, []byte("endobj"))
		if got := s.Scan(mail("", named("a.pdf", whole[:end]))); !slices.ContainsFunc(got.PDFs, isAlarming) && losses(got) == "" {
			t.Errorf("%s passes", attack.Name)
		}
	}
}

func TestWholePDFWithAnOpenEndIsNoFragment(t *testing.T) {
	data := append(bytes.ReplaceAll(pdftest.Ordinary(), []byte("%%EOF"), nil), "99 0 obj <<>> stream\nabc"...)
	if got := New(defaults).Scan(mail("", named("a.pdf", data))); got.PDFs[0].Fragment || losses(got) != "" {
		t.Errorf("got %+v", got)
	}
}
