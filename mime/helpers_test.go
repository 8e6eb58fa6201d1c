package mime_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pdfverdict/mime"
)

const testBudget = 16 << 20

var (
	testLimits = mime.Limits{Parts: 10000, Nesting: 64, PDFs: 2000, Guesses: 40, Unpacked: 4 * testBudget}
	// pdf has every byte value, and a length that base64 must pad.
	pdf = pdfWith(noise(3000))
)

func pdfWith(stream []byte) []byte {
	return slices.Concat([]byte("%PDF-1.4\n1 0 obj\n<</Type/Catalog>>\nendobj\n2 0 obj\n<<>>stream\n"), stream,
		[]byte("\nendstream\nendobj\ntrailer\n<</Root 1 0 R>>\n%%EOF\n"))
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

type budget struct{ left int64 }

func (b *budget) Remaining() int64 { return b.left }
func (b *budget) Refund(n int64)   { b.left += n }
func (b *budget) Spend(n int64) error {
	if n > b.left {
		b.left = 0
		return errors.New("gone")
	}
	b.left -= n
	return nil
}

// outcome is all that a walk told its visitor.
type outcome struct {
	pdfs                               []mime.PDF
	unread, locked, skipped, passwords []string
	budget                             budget
}

func (o *outcome) visitor() mime.Visitor {
	return mime.Visitor{
		PDF: func(p mime.PDF) {
			p.Data = bytes.Clone(p.Data)
			o.pdfs = append(o.pdfs, p)
		},
		Problem: func(loss mime.Loss, text string) {
			list := map[mime.Loss]*[]string{mime.Unread: &o.unread, mime.Locked: &o.locked, mime.Skipped: &o.skipped}[loss]
			*list = append(*list, text)
		},
		Password: func(word string) { o.passwords = append(o.passwords, word) },
	}
}

func walkMessage(message []byte) *outcome { return walkWithin(testLimits, message) }

func walkWithin(limits mime.Limits, message []byte) *outcome {
	o := &outcome{budget: budget{testBudget}}
	mime.NewWalker(limits).Message(message, &o.budget, o.visitor())
	return o
}

func walkFile(name string, data []byte) *outcome {
	o := &outcome{budget: budget{testBudget}}
	mime.NewWalker(testLimits).File(name, data, &o.budget, o.visitor())
	return o
}

// wantOnly checks that the walk found these PDFs, byte for byte, and lost none.
func (o *outcome) wantOnly(t *testing.T, want ...[]byte) {
	t.Helper()
	if len(o.pdfs) != len(want) || len(o.unread)+len(o.locked) > 0 {
		t.Fatalf("found %d PDFs, want %d; unread %q, locked %q, skipped %q", len(o.pdfs), len(want), o.unread, o.locked, o.skipped)
	}
	for i, got := range o.pdfs {
		if !bytes.Equal(got.Data, want[i]) || got.Cut != nil {
			t.Errorf("%s differs: %d bytes, want %d; cut: %v", got.Name, len(got.Data), len(want[i]), got.Cut)
		}
	}
}

func wantMention(t *testing.T, list []string, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(list, "\n"), text) {
		t.Errorf("got %q, want a mention of %q", list, text)
	}
}

// checkPrefilter checks the promise of MayHoldPDF against the walk.
func checkPrefilter(t *testing.T, message []byte) {
	t.Helper()
	if !mime.MayHoldPDF(message) {
		walkMessage(message).wantOnly(t)
	}
}

// wantAmong checks that one of the readings of a message gave this PDF.
func (o *outcome) wantAmong(t *testing.T, want []byte) {
	t.Helper()
	if !slices.ContainsFunc(o.pdfs, func(p mime.PDF) bool { return bytes.Equal(p.Data, want) }) {
		t.Errorf("it is not among %d PDFs; unread %q", len(o.pdfs), o.unread)
	}
}

// isUnscanned reports whether the walk owned up to something that it could not read.
func (o *outcome) isUnscanned() bool {
	return len(o.unread) > 0 || slices.ContainsFunc(o.pdfs, func(p mime.PDF) bool { return p.Cut != nil })
}
