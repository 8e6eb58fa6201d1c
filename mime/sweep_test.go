package mime_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
	"testing"

	mt "pdfverdict/mime/mimetest"
)

func wrapped(text string, width int, lineEnd string) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, lineEnd)
}

func inUTF16(ascii string) []byte {
	return []byte("\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00")
}

func TestFilesCarriedInTextAreFound(t *testing.T) {
	for name, data := range map[string][]byte{"pdf": pdf, "zip": mt.Zip(named("a.pdf", pdf)), "signed": mt.Signed(pdf), "gzip": mt.Gzip(pdf)} {
		b64 := base64.StdEncoding.EncodeToString(data)
		html := `<p>See <a href="data:application/octet-stream;BASE64,` + b64 + `">this</a>`
		carriers := map[string][]byte{
			"one-line XML":    attach("a.xml", []byte(`<Invoice><Object filename="a.pdf">`+b64+"</Object></Invoice>")),
			"XML from Java":   attach("a.xml", []byte("<a>\n  "+wrapped(b64, 76, "&#13;\n")+"\n</a>")),
			"JSON":            attach("a.json", []byte(`{"a":"`+strings.ReplaceAll(wrapped(b64, 60, `\n`), "/", `\/`)+`"}`)),
			"XML from C#":     attach("a.xml", []byte("<a>"+wrapped(b64, 76, "&#x0D;&#x0A;&#9;")+"</a>")),
			"XML in XML":      attach("a.xml", []byte("<a>"+string(mt.Base64([]byte(`<?xml version="1.0"?>`+strings.Repeat("<b/>", 900)+"<c>"+b64+"</c>")))+"</a>")),
			"UTF-16":          attach("a.xml", inUTF16("<a>"+b64+"</a>")),
			"UTF-16 in a zip": attach("a.zip", mt.Zip(named("a.xml", inUTF16("<a>"+b64+"</a>")))),
			"PEM":             attach("a.p7m", []byte("-----BEGIN PKCS7-----\n"+wrapped(b64, 64, "\n")+"\n-----END PKCS7-----\n")),
			"quoted":          attach("a.txt", []byte("> "+wrapped(b64, 76, "\n> "))),
			"XML in a zip":    attach("a.zip", mt.Zip(named("a.xml", []byte(strings.Repeat("<a/>", 200000)+"<b>"+b64+"</b>")))),
			"HTML body":       mt.Envelop("s", mt.Part("Content-Type: text/html", []byte(html))),
			"quoted HTML":     mt.Envelop("s", mt.Part(quotedText, []byte(quoted([]byte(html))))),
			"after a decoy":   mt.Message("s", "Content-Transfer-Encoding: base64\n\n"+html),
			"inside a bounce": mt.Message("Failure", "A copy follows.\n\n"+string(attach("a.bin", data))),
		}
		for _, lead := range []int{0, 3, 30} {
			line := "ATTACH;X=" + strings.Repeat("x", 58-lead) + ";B=BIN:" + b64
			carriers[strings.Repeat("folded ", 1+lead%7)+"invite"] = attach("a.ics", []byte("BEGIN:VEVENT\r\n"+wrapped(line, 74, "\r\n ")+"\r\nEND:VEVENT\r\n"))
		}
		object := hex.EncodeToString(append([]byte("\x01\x05\x00\x00Package\x00"), mt.MSG("", named("a", data))...))
		carriers["RTF"] = attach("a.rtf", []byte(`{\rtf1{\object{\*\objdata `+wrapped(object, 128, "\r\n")+"}}}"))
		if name == "pdf" {
			carriers["escaped URL"] = attach("a.svg", []byte(`<a href="data:;base64,`+url.QueryEscape(b64)+`">`))
			page := []byte(`<a href="data:application/pdf,` + url.PathEscape(string(pdf)) + `" width="9%">`)
			carriers["URL without base64"] = attach("a.html", page)
			carriers["zipped URL without base64"] = attach("a.zip", mt.Zip(named("a.html", page)))
			digits := hex.EncodeToString(pdf)
			carriers["hexBinary"] = attach("a.xml", []byte("<a>"+strings.ToUpper(digits)+"</a>"))
			carriers["hex in lines"] = attach("a.xml", inUTF16("<a>\n  "+wrapped(digits, 64, "&#13;\n  ")+"\n</a>"))
			carriers["hex in a zip"] = attach("a.zip", mt.Zip(named("a.hl7", []byte("OBX|1|ED|||^AP^PDF^Hex^"+digits+"||F\r"))))
			carriers["hex in an inline part"] = mt.Envelop("s", mt.Part("Content-Type: text/xml", []byte("<a>"+digits+"</a>")))
			carriers["raw in a binary"] = attach("a.one", slices.Concat(noise(20000), pdf, noise(20000)))
		}
		for carrier, message := range carriers {
			t.Run(name+" in "+carrier, func(t *testing.T) {
				walkMessage(message).wantOnly(t, pdf)
				checkPrefilter(t, message)
			})
		}
	}
}

func TestDiskImageInBase64IsRecognised(t *testing.T) {
	udf := slices.Concat(make([]byte, 32<<10), []byte("\x00BEA01"), make([]byte, 32<<10))
	wantMention(t, walkMessage(attach("a.html", mt.Base64(udf))).unread, "UDF")
}

func TestPartsThatOnlySomeClientsSee(t *testing.T) {
	uu := string(mt.UUEncode(named("a.pdf", pdf)))
	yenc := []byte("=ybegin line=128 size=1 name=a.pdf\n")
	for _, c := range pdf {
		yenc = append(yenc, '=', c+42+64)
		if c += 42; c != '=' && c != '\r' && c != '\n' && c != 0 {
			yenc = append(yenc[:len(yenc)-2], c)
		}
	}
	const second = "\r\n--b\r\nContent-Type: app"
	for name, message := range map[string][]byte{
		"quoted pair in the boundary": altered(`"b"`, `"\b"`),
		"comment before the boundary": altered(`="b"`, `=(c)b`),
		"form feed after it":          altered(second, "\r\n--b\f\r\nContent-Type: app"),
		"after a picture":             altered(textPart+second, string(mt.Attachment(named("a.png", append([]byte("\x89PNG\r\n"), noise(90000)...))))+"--b\v\r\nContent-Type: app"),
		"blank line in the header":    altered("\"a.pdf\"\r\n", "\"a.pdf\"\r\n\r\n"),
		"hidden, in short lines":      altered(`"b"`, `"c"`, "BODY", wrapped(base64.StdEncoding.EncodeToString(pdf), 3, " \r\n")+"\r\n"),
		"hidden quoted-printable":     altered(`"b"`, `"c"`, inBase64, "Content-Transfer-Encoding: quoted-printable\r\n\r\n"+quoted(pdf)+"\r\n"),
		"hidden binary":               altered(`"b"`, `"c"`, inBase64, "\r\n"+string(pdf)+"\r\n"),
		"hidden binary archive":       altered(`"b"`, `"c"`, inBase64, "\r\n"+string(mt.Gzip(mt.Tar(named("a.pdf", pdf))))+"\r\n"),
		"uuencode without a mode":     mt.Message("s", strings.Replace(uu, "644 ", "", 1)),
		"uuencode without a begin":    altered(inBase64, "Content-Transfer-Encoding: x-uuencode\r\n\r\n"+uu[strings.Index(uu, "\n")+1:]),
		"yEnc":                        mt.Envelop("s", mt.Part("X: y", append(yenc, "\n=yend size=1\n"...))),
	} {
		t.Run(name, func(t *testing.T) {
			walkMessage(message).wantAmong(t, pdf)
			checkPrefilter(t, message)
		})
	}
}

func TestDelimiterThatOnlyGoMessageSeesDoesNotCutAPDF(t *testing.T) {
	b64 := string(mt.Base64(pdf))
	message := "Content-Type: multipart/mixed; boundary=\"\\.\"\r\n\r\n--.\r\nContent-Transfer-Encoding: base64\r\n\r\n" + b64[:780] + "--\\.\r\n\r\n" + b64[780:] + "--.--\r\n"
	walkMessage([]byte(message)).wantAmong(t, pdf)
}

func TestEqualsSignHidesNoUpdate(t *testing.T) {
	first, update := pdfWith([]byte("clean"))[:111], []byte("\n3 0 obj<</JS(1)>>endobj\ntrailer<<>>\n%%EOF\n")
	for between, added := range map[string]string{"=AAA": "\x00\x00", "A===": "\x00", "=": "", "AA=AA": "\x00\x00\x00"} {
		body := string(mt.Base64(first)) + between + string(mt.Base64(update))
		walkMessage(altered("BODY", body)).wantAmong(t, slices.Concat(first, []byte(added), update))
	}
}

func TestQuotationsAreNoFiles(t *testing.T) {
	zipped := base64.StdEncoding.EncodeToString(mt.Zip(named("a.txt", noise(900))))
	source := slices.Concat([]byte("package a\n\nconst sample = `"), bytes.ReplaceAll(pdfWith(nil), []byte{0}, nil), []byte("`\n"))
	for name, message := range map[string][]byte{
		"start of a PDF":     mt.Message("s", `Send {"base64": "JVBERi0xLjQKJeLjz9MK..."} to the service.`),
		"list of numbers":    attach("a.csv", []byte(strings.Repeat("0707010203,Ann\n", 20))),
		"VDI 3805 catalogue": attach("a.vdi", []byte(strings.Repeat("010;1;Valve;DN20\r\n", 20))),
		"header in hex":      attach("a.log", []byte("got "+hex.EncodeToString([]byte("%PDF-1.4\n% and no more of it")))),
		"start of a zip":     mt.Message("s", "It is in base64: "+zipped[:200]+"..."),
		"source code":        attach("a.tgz", mt.Gzip(mt.Tar(named("a_test.go", source)))),
	} {
		t.Run(name, func(t *testing.T) { walkMessage(message).wantOnly(t) })
	}
}
