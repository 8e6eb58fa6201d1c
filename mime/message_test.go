package mime_test

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-message"
	"pgregory.net/rapid"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

const (
	topType  = `Content-Type: multipart/mixed; boundary="b"`
	textPart = "Content-Type: text/plain\r\n\r\nhi"
	inBase64 = "Content-Transfer-Encoding: base64\r\n\r\nBODY"
	template = "From: a@example.org\r\n" + topType + "\r\n\r\n--b\r\n" + textPart +
		"\r\n--b\r\nContent-Type: application/pdf; name=\"a.pdf\"\r\n" + inBase64 + "--b--\r\n"
)

// altered returns the template after replacing each old text by its new one.
func altered(oldNew ...string) []byte {
	return []byte(strings.ReplaceAll(strings.NewReplacer(oldNew...).Replace(template), "BODY", string(mt.Base64(pdf))))
}

func quoted(data []byte) string {
	var out strings.Builder
	w := quotedprintable.NewWriter(&out)
	w.Binary = true
	_, _ = w.Write(data)
	_ = w.Close()
	return out.String()
}

func malformedMessages() map[string][]byte {
	b64, uu := string(mt.Base64(pdf)), string(mt.UUEncode(named("a.pdf", pdf)))
	encoded := func(encoding, body string) []byte {
		return altered(inBase64, "Content-Transfer-Encoding: "+encoding+"\r\n\r\n"+body+"\r\n")
	}
	boundary := func(parameters string) []byte { return altered(`; boundary="b"`, parameters) }
	return map[string][]byte{
		"well-formed":          altered(),
		"line feeds":           bytes.ReplaceAll(altered(), []byte("\r\n"), []byte("\n")),
		"carriage returns":     bytes.ReplaceAll(altered(), []byte("\r\n"), []byte("\r")),
		"byte order mark":      append([]byte("\xef\xbb\xbf"), altered()...),
		"From line":            append([]byte("From a@example.org Mon Jan  5 09:00:00 2026\n"), altered()...),
		"junk in base64":       encoded("base64", "*"+b64[:999]+"!\x00 "+b64[999:]),
		"padding inside":       encoded("base64", string(mt.Base64(pdf[:1000]))+string(mt.Base64(pdf[1000:]))),
		"no padding":           encoded("BASE64 ", strings.ReplaceAll(b64, "=", "")),
		"footer":               encoded("base64;", b64+"-- \r\nlist footer"),
		"one line":             encoded("base64 (comment)", base64.StdEncoding.EncodeToString(pdf)),
		"quoted-printable":     encoded("Quoted-Printable", quoted(pdf)),
		"unknown encoding":     encoded("8-bit", string(pdf)),
		"uuencode":             encoded("x-uuencode", uu),
		"two encodings":        encoded("7bit\r\nContent-Transfer-Encoding: base64", b64),
		"stray header line":    encoded("base64\r\nstray line", b64),
		"no blank line":        altered("base64\r\n\r\n", "base64\r\n"),
		"uuencode in text":     mt.Message("s", "Here:\nbegin with this\n"+uu+"Bye"),
		"uuencode -m in text":  mt.Message("s", "begin-base64 644 a.pdf\n"+b64+"====\n"),
		"split boundary":       boundary(`; boundary*1=""; boundary*0=b`),
		"bare parameter":       boundary(";; boundary=b; foo"),
		"comment":              boundary("; boundary=b (c)"),
		"first of two":         boundary("; boundary=b; boundary=c"),
		"last of many":         boundary("; boundary=c; boundary=d; boundary=e; boundary=f; boundary=g; BOUNDARY = b"),
		"no semicolon":         boundary("\r\n\tboundary=b"),
		"no boundary":          boundary(""),
		"two types":            altered(topType, "Content-Type: text/plain\r\n"+topType),
		"junk in the header":   altered(topType, "garbage\r\nX-\xe9: 1\r\n"+topType),
		"header runs on":       altered(topType+"\r\n\r\n", topType+"\r\n"),
		"padded delimiter":     altered("--b\r\n", "--b \t\r\n"),
		"not closed":           altered("--b--\r\n", ""),
		"after the close":      altered("hi", "hi\r\n--b--"),
		"near delimiter":       altered("hi", "hi\r\n--b-x"),
		"empty sibling":        altered(textPart+"\r\n", ""),
		"sibling of prose":     altered(textPart, "hello there"),
		"indented header":      altered("Content-Type: application", " Content-Type: application"),
		"inner not closed":     altered(textPart, "Content-Type: multipart/alternative; boundary=b-1\r\n\r\n--b-1\r\n\r\nhi"),
		"inner same boundary":  altered(textPart, topType+"\r\n\r\n--b\r\n\r\nhi\r\n--b--"),
		"labelled as text":     altered(`application/pdf; name="a.pdf"`, "text/plain; charset=utf-16"),
		"labelled as an image": altered(`application/pdf; name="a.pdf"`, "image/png; name=a.png"),
		"encoded multipart":    mt.Part(topType+"\nContent-Transfer-Encoding: base64", mt.Base64(altered())),
		"digest":               mt.Envelop("s", mt.Multipart("digest", append([]byte("\r\n"), altered()...))),
		"forwarded":            mt.Envelop("s", mt.Multipart("mixed", mt.Forwarded(altered()))),
		"message as text file": mt.Message("s", "t", mt.File{Name: "mail.txt", Type: "text/plain", Data: altered()}),
	}
}

func TestMalformedMail(t *testing.T) {
	for name, message := range malformedMessages() {
		t.Run(name, func(t *testing.T) {
			walkMessage(message).wantOnly(t, pdf)
			walkFile("", message).wantOnly(t, pdf)
			checkPrefilter(t, message)
		})
	}
}

func TestNames(t *testing.T) {
	for parameters, want := range map[string]string{
		`name=my file.pdf`:                     "my file.pdf",
		`name="=?koi8-r?b?896j1A==?=.pdf"`:     "Счёт.pdf",
		`name*0*=utf-8''%C3%A9;name*1=.pdf`:    "é.pdf",
		`name*=iso-8859-1'fr'%E9.pdf`:          "é.pdf",
		`name="C:\tmp\a \"b\"; c.pdf"`:         `C:\tmp\a "b"; c.pdf`,
		`name=a.txt; name=a.pdf`:               "a.pdf",
		`name="=?x-unknown?q?caf=E9?=.pdf"; x`: "caf\uFFFD.pdf",
		`x=y`:                                  "unnamed",
	} {
		got := walkMessage(altered(`name="a.pdf"`, parameters))
		if got.wantOnly(t, pdf); got.pdfs[0].Name != want {
			t.Errorf("%s gives %q, want %q", parameters, got.pdfs[0].Name, want)
		}
	}
}

func TestPDFsAreFoundByContent(t *testing.T) {
	for name, data := range map[string][]byte{
		"little junk":       slices.Concat([]byte("junk\n"), pdf),
		"much junk":         slices.Concat(noise(100000), pdf),
		"picture's magic":   slices.Concat([]byte("GIF89a"), pdfWith(noise(100000))),
		"AppleDouble magic": slices.Concat([]byte("\x00\x05\x16\x07"), pdf),
		"no header":         pdf[len("%PDF-1.4\n"):],
		"only a header":     []byte("%PDF-1.7\nand nothing else"),
	} {
		t.Run(name, func(t *testing.T) { walkMessage(attach("data.xml", data)).wantOnly(t, data) })
	}
}

func TestWhatIsOnlyNamedAsAPDFGetsANote(t *testing.T) {
	junk, archive := []byte("<html><object>No trailer found</html>"), mt.Zip(named("a.txt", []byte("a")))
	for _, f := range []mt.File{named("a.PDF. ", junk), mt.PDF("", junk), mt.PDF("a.bin", noise(90000)), named("a.pdf", archive)} {
		got := walkMessage(mt.Message("s", "t", f))
		got.wantOnly(t)
		wantMention(t, got.skipped, "named or typed as a PDF")
	}
	scrap := slices.Concat(noise(20000), []byte("\n1 0 obj<<>>"), noise(20000))
	walkMessage(attach("a.pdf", scrap)).wantOnly(t, scrap)
}

func TestOrdinaryMailHasNoPDF(t *testing.T) {
	appleDouble := append([]byte("\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X"), make([]byte, 100)...)
	with := func(f mt.File) []byte { return mt.Message("s", "t", f) }
	headers, _, _ := bytes.Cut(altered(), []byte("BERi"))
	headers = headers[:bytes.LastIndex(headers, []byte("\r\n"))]
	for name, message := range map[string][]byte{
		"talk of PDFs":        mt.Message("%PDF-1.7", "%PDF-1.7 starts a file, and\n1 0 obj\n<< >>\nendobj\nfollows."),
		"notes on PDFs":       with(mt.File{Name: "notes.md", Type: "text/markdown", Data: []byte("%PDF-1.7 starts a file.")}),
		"source code":         attach("pdf.go", []byte(`write("%PDF-1.4\n1 0 obj\n<<>>\nendobj\ntrailer\n<</Root 1 0 R>>")`)),
		"program":             attach("a.so", slices.Concat(noise(20000), []byte("%PDF-1.4\n\x00%d 0 obj\n\x00endobj\n\x00trailer\n\x00%%EOF\x007z\xbc\xaf\x27\x1c\x00Rar!\x1a\x07\x00"), noise(20000))),
		"form data":           attach("a.fdf", []byte("%FDF-1.2\n1 0 obj\n<</FDF<<>>>>\nendobj\ntrailer\n<</Root 1 0 R>>")),
		"empty part":          with(mt.PDF("a.pdf", nil)),
		"truncated bounce":    mt.Envelop("s", mt.Multipart("report", mt.Forwarded(headers))),
		"bounce of headers":   mt.Envelop("s", mt.Multipart("report", mt.Part("Content-Type: text/rfc822-headers", headers))),
		"AppleDouble part":    with(mt.File{Name: "a.pdf", Type: "application/applefile", Data: appleDouble}),
		"AppleDouble member":  attach("a.zip", mt.Zip(named("__MACOSX/._a.pdf", appleDouble), named("folder.pdf/", nil))),
		"detached signature":  with(mt.PDF("a.pdf.p7s", mt.Signed(nil))),
		"PGP signature":       with(mt.PDF("a.pdf.asc", []byte("-----BEGIN PGP SIGNATURE-----\n"))),
		"mislabelled picture": with(mt.PDF("logo.png", []byte("\x89PNG\r\n\x1a\n"))),
		"deleted attachment":  with(mt.File{Name: "Deleted: a.pdf", Type: "text/x-moz-deleted", Data: []byte("You deleted it.")}),
		"subject as name":     with(mt.File{Name: "Re: a.pdf", Type: "message/rfc822", Data: mt.Message("Re: a.pdf", "Thanks")}),
		"empty":               nil,
	} {
		t.Run(name, func(t *testing.T) { walkMessage(message).wantOnly(t) })
	}
}

func TestRecipients(t *testing.T) {
	for header, want := range map[string]string{
		"To: \"Doe, J\" <j@example.com>, broken <,\r\n k@example.com\r\nCC: team: l@example.com;": "j@example.com k@example.com l@example.com",
		"From: Kim <kim@lure.example>\r\nTo: KIM@lure.example\r\nCc: j@example.com":               "j@example.com",
		"From: \"j@example.com\" <kim@lure.example>\r\nTo: j@example.com":                         "j@example.com",
		"Delivered-To: j@example.com\r\nFrom: j@example.com\r\nTo: j@example.com":                 "j@example.com",
		"Delivered-To: j@example.com\r\nDelivered-To: list@lure.example\r\nTo: undisclosed:;":     "j@example.com",
		"X-Original-To: j@example.com\r\nEnvelope-to: k@example.com":                              "j@example.com k@example.com",
	} {
		if got := mime.Recipients([]byte(header + "\r\n\r\nTo: body@example.com")); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %s", header, got, want)
		}
	}
}

func drawPart(t *rapid.T, depth int) []byte {
	if depth < 3 && rapid.Bool().Draw(t, "multipart") {
		parts := make([][]byte, rapid.IntRange(1, 3).Draw(t, "parts"))
		for i := range parts {
			parts[i] = drawPart(t, depth+1)
		}
		return mt.Multipart("mixed", parts...)
	}
	data := pdfWith(rapid.SliceOfN(rapid.Byte(), 0, 300).Draw(t, "stream"))
	return rapid.SampledFrom([][]byte{
		mt.Attachment(named("a.bin", data)),
		mt.Part("Content-Transfer-Encoding: quoted-printable", []byte(quoted(data))),
		mt.Part("Content-Transfer-Encoding: binary", data),
		mt.Part("Content-Type: text/html", []byte("--\r\n<p>text</p>")),
	}).Draw(t, "leaf")
}

func TestAgreesWithGoMessageOnValidMail(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		raw := mt.Envelop("s", drawPart(rt, 0))
		entity, err := message.Read(bytes.NewReader(raw))
		if err != nil {
			rt.Fatal(err)
		}
		var want [][]byte
		err = entity.Walk(func(_ []int, part *message.Entity, err error) error {
			if err != nil || part.Header.Get("Content-Transfer-Encoding") == "" {
				return err
			}
			data, err := io.ReadAll(part.Body)
			want = append(want, data)
			return err
		})
		if err != nil {
			rt.Fatal(err)
		}
		walkMessage(raw).wantOnly(t, want...)
	})
}

func FuzzMessage(f *testing.F) {
	for _, message := range malformedMessages() {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		checkPrefilter(t, message)
		before := bytes.Clone(message)
		walkFile("", message)
		if !bytes.Equal(message, before) {
			t.Error("the walk changed its input")
		}
		got := walkMessage(mt.Envelop("s", mt.Multipart("mixed", mt.Forwarded(message), mt.Attachment(mt.PDF("last.pdf", pdf)))))
		if len(got.unread) == 0 && (len(got.pdfs) == 0 || !bytes.Equal(got.pdfs[len(got.pdfs)-1].Data, pdf)) {
			t.Error("the message hid the PDF after it")
		}
	})
}
