package mime_test

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

const quotedText = "Content-Type: text/plain\nContent-Transfer-Encoding: quoted-printable"

func newsletter() []byte {
	prose := strings.Repeat("We begin the year with 20% off: grüße from the team, and an object lesson. ", 30)
	html := `<p style="color:red"><a href="https://example.com/?id=41">` + prose + "</a></p>"
	return append([]byte("DKIM-Signature: h=From:\r\n\tContent-Type:MIME-Version;\r\n"), mt.Envelop("News", mt.Multipart("alternative",
		mt.Part(quotedText, []byte(quoted([]byte(prose)))),
		mt.Part("Content-Type: TEXT/HTML;\n charset=utf-8\nContent-Transfer-Encoding: quoted-printable", []byte(quoted([]byte(html))))))...)
}

func TestPlainMailSkipsTheWalk(t *testing.T) {
	for _, message := range [][]byte{mt.Message("Hello", "Lunch?\nbegin at noon\n-- \nAnn"), newsletter()} {
		if mime.MayHoldPDF(message) {
			t.Errorf("needs a walk:\n%.300s", message)
		}
		if allocations := testing.AllocsPerRun(1, func() { mime.MayHoldPDF(message) }); allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	}
}

// FuzzMayHoldPDF spells a hidden file in quoted-printable as style says: each
// of its bytes escapes a character, breaks the line, or leaves it alone.
func FuzzMayHoldPDF(f *testing.F) {
	uu := string(mt.UUEncode(named("a.pdf", []byte("x"))))
	longUU := string(mt.UUEncode(named("a.pdf", pdfWith(nil))))
	for _, text := range []string{"%PDF-1.4 1 0 obj<<>> /Root", "1 0 obj<<>>endobj /Root", uu, "hi\n" + uu, strings.Replace(longUU, "644 ", "", 1), "data:;base64," + string(mt.Base64(mt.Gzip(pdf))), string(mt.Base64(pdfWith(nil))), string(mt.Gzip(pdfWith(nil))), fmt.Sprintf("\n%x", pdfWith(nil))} {
		for _, style := range []string{"\x00", "\x01", "\x02", "\x03", "\x00\x00\x01", "\x00\x00\x00\x00\x02", "\x00\x00\x00\x00\x00\x01"} {
			f.Add(text, []byte(style))
		}
	}
	f.Fuzz(func(t *testing.T, text string, style []byte) {
		checkPrefilter(t, []byte(text))
		var body []byte
		for i, c := range []byte(text) {
			var how byte
			if len(style) > 0 {
				how = style[i%len(style)]
			}
			if how&2 != 0 {
				body = append(body, "= \r\n"...)
			}
			if how&1 != 0 || c == 0 {
				body = fmt.Appendf(body, "=%02X", c)
			} else {
				body = append(body, c)
			}
		}
		checkPrefilter(t, mt.Part(quotedText, body))
	})
}

func TestHexKeepsThePromiseOfThePrefilter(t *testing.T) {
	text := fmt.Appendf(nil, "<a>%X</a>\r\n", pdf)
	for _, message := range [][]byte{
		mt.Message("s", string(text)),
		mt.Envelop("s", mt.Part("Content-Type: text/html", text)),
		append(mt.Envelop("s", mt.Multipart("mixed", mt.Part("X: y", nil))), text...),
		mt.Envelop("s", mt.Part("Content-Type: multipart/mixed; boundary=absent", text)),
		mt.Envelop("s", mt.Part("X: "+string(text), nil)),
	} {
		checkPrefilter(t, message)
	}
}
