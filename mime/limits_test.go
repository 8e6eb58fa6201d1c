package mime_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func nest(depth int, data []byte, wrap func([]byte) []byte) []byte {
	for range depth {
		data = wrap(data)
	}
	return data
}

func TestEachLimitNamesItsSetting(t *testing.T) {
	text := mt.Part("Content-Type: text/plain", []byte("hi"))
	zipped := func(data []byte) []byte { return sizedZip(named("inner.zip", data)) }
	bomb := named("a.pdf", pdfWith(make([]byte, testBudget)))
	small := mt.Gzip(pdfWith(make([]byte, testBudget/8)))
	understated := mt.RawZip([]mt.File{bomb}, func(h *zip.FileHeader, d []byte) []byte { h.UncompressedSize64 = 10; return d })
	for name, c := range map[string]struct {
		message []byte
		setting string
	}{
		"deep multiparts": {nest(100, text, func(p []byte) []byte { return mt.Multipart("mixed", p) }), "limits.nesting"},
		"deep forwards":   {nest(100, text, mt.Forwarded), "limits.nesting"},
		"deep zips":       {attach("a.zip", nest(70, pdf, zipped)), "limits.nesting"},
		"deep encodings": {nest(60, make([]byte, 1<<20), func(p []byte) []byte {
			return mt.Part("Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable", p)
		}), "limits.decoded_bytes"},
		"many parts":   {mt.Multipart("mixed", slices.Repeat([][]byte{text}, 300)...), "limits.parts"},
		"zips of zips": {attach("a.zip", nest(4, []byte("x"), func(d []byte) []byte { return mt.Zip(slices.Repeat([]mt.File{named("a.zip", d)}, 8)...) })), "limits.parts"},
		"many PDFs":    {mt.Message("s", "t", slices.Repeat([]mt.File{mt.PDF("a.pdf", pdf)}, 51)...), "limits.pdfs"},
		"zip bomb":     {attach("a.zip", sizedZip(bomb)), "limits.decoded_bytes"},
		"understated":  {attach("a.zip", understated), "limits.decoded_bytes"},
		"gzip bomb":    {attach("a.gz", mt.Gzip(bomb.Data)), "limits.decoded_bytes"},
		"small bombs":  {mt.Message("s", "t", slices.Repeat([]mt.File{named("a.gz", small)}, 20)...), "limits.decoded_bytes"},
		"endless tar":  {attach("a.tgz", slices.Repeat(mt.Gzip(mt.Tar(named("zeros", make([]byte, 1<<20)))[:512+1<<20]), 70)), "limits.unpacked_bytes"},
	} {
		t.Run(name, func(t *testing.T) {
			wantMention(t, walkWithin(mime.Limits{Parts: 200, Nesting: 64, PDFs: 50, Unpacked: 4 * testBudget}, c.message).unread, c.setting)
		})
	}
}

func TestMessageLargerThanTheBudgetIsReadInFull(t *testing.T) {
	large := pdfWith(noise(testBudget + 1))
	got := walkMessage(mt.Message("s", "t", mt.PDF("a.pdf", large), named("b.zip", mt.Zip(named("b.pdf", pdf)))))
	got.wantOnly(t, large, pdf)
}

func TestReusedBuffersHoldNothingOfEarlierMessages(t *testing.T) {
	secret := pdfWith(bytes.Repeat([]byte("secret"), 50_000))
	earlier := map[string][]byte{
		"photo":          attach("a.jpg", append([]byte("\xff\xd8\xff"), secret[100:]...)),
		"past the limit": attach("a.pdf.gz", mt.Gzip(slices.Concat(secret, secret))),
	}
	for name, wrap := range containers {
		earlier[name] = attach("file.bin", wrap(named("a.txt", secret[100:200_000]), named("a.pdf", secret)))
	}
	// A PDF in each of several nested archives takes one pooled buffer each.
	probe := mt.Zip(named("a.pdf", pdf))
	for range 3 {
		probe = mt.Zip(named("a.pdf", pdf), named("a.zip", probe))
	}
	reused := 0
	for name, message := range earlier {
		limits := testLimits
		if name == "past the limit" {
			limits.Unpacked = int64(len(secret))
		}
		inspect := mime.Visitor{Problem: func(mime.Loss, string) {}, Member: func(_ string, data []byte) {
			if bytes.Contains(data[:cap(data)], []byte("secret")) {
				t.Errorf("%s left its bytes in a buffer", name)
			}
			if cap(data) > len(secret) {
				reused++
			}
		}}
		inspect.PDF = func(p mime.PDF) { inspect.Member(p.Name, p.Data) }
		walkWithin(limits, message)
		mime.NewWalker(testLimits).Message(attach("a.zip", probe), &budget{testBudget}, inspect)
	}
	if reused == 0 {
		t.Error("no buffer was reused")
	}
}

func TestWalkerIsCleanForTheNextInput(t *testing.T) {
	w := mime.NewWalker(mime.Limits{Parts: 5, Nesting: 5, PDFs: 1, Guesses: 5, Unpacked: testBudget})
	locked := named("a.zip", mt.LockedZip("4711", named("a.pdf", pdf)))
	for i, text := range []string{"Password 4711", "No hint", "Password 4711"} {
		o := &outcome{budget: budget{testBudget}}
		w.Message(mt.Message("s", text, locked), &o.budget, o.visitor())
		if got, want := fmt.Sprint(len(o.pdfs), len(o.locked), len(o.unread)), fmt.Sprint(1-i%2, i%2, 0); got != want {
			t.Errorf("message %d: PDFs, locked and unread are %s, want %s", i, got, want)
		}
	}
}
