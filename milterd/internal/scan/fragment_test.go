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
