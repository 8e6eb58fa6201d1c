package features

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

// These files are written by hand, as each needs syntax on which readers differ.

const (
	packedAlert = `eval(unescape('%61pp.alert%281%29'));`
	opening     = "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R/OpenAction 3 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[]/Count 0>> endobj\n"
	scriptIn5   = "3 0 obj <</S/JavaScript/JS 5 0 R>> endobj\n"
	closing     = "\ntrailer <</Root 1 0 R>>\n"
)

func stream(number int, entries, data string) string {
	return fmt.Sprintf("%d 0 obj <<%s/Length %d>> stream\n%s\nendstream endobj\n", number, entries, len(data), data)
}

// withTable lists objects 1, 2 and so on where their headers are first found.
func withTable(body string, headers ...string) string {
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(headers)+1)
	for _, header := range headers {
		if header == "" {
			table += "0000000000 00001 f \n"
		} else {
			table += fmt.Sprintf("%010d 00000 n \n", strings.Index(body, header))
		}
	}
	return fmt.Sprintf("%s%s%sstartxref\n%d\n%%%%EOF\n", body, table, closing, len(body))
}

func TestScriptsThatOnlySomeViewersSeeAreFound(t *testing.T) {
	action := func(entries string) string {
		return opening + "3 0 obj <<" + strings.ReplaceAll(entries, "SCRIPT", packedAlert) + ">> endobj" + closing
	}
	hidden, decoy := "5 0 obj ("+packedAlert+") endobj\n", "5 0 obj (1) endobj\n"
	listed := []string{"1 0 obj", "2 0 obj", "3 0 obj", "4 0 obj", "5 0 obj"}
	members := "9 0 5 60 " + fmt.Sprintf("%-60s(1)", "("+packedAlert+")")
	for name, file := range map[string]string{
		"stray parenthesis for a value": action("/S/JavaScript/A ) /JS(SCRIPT)"),
		"stray brace for a value":       action("/S/JavaScript/A } /JS(SCRIPT)"),
		"word for a key":                action("/S/JavaScript junk /JS(SCRIPT)"),
		"NUL in the key":                action("/S/JavaScript/JS#00x(SCRIPT)"),
		"bad escape in another key":     action("/#zz 1/S/JavaScript/JS(SCRIPT)"),
		"letter as a digit in the key":  action("/S/JavaScript/#3QS(SCRIPT)"),
		"sign on a line of its own":     opening + scriptIn5 + decoy + strings.Replace(hidden, " 0", " +\n0", 1) + closing,
		"NUL in a key inside an array":  action("/X[x/S/JavaScript/JS#00x(SCRIPT)]"),
		"after a minus":                 opening + scriptIn5 + decoy + "-" + hidden + closing,
		"no type":                       action("/JS(SCRIPT)"),
		"null after the script":         action("/S/JavaScript/JS(SCRIPT)/JS null"),
		"reference with a plus":         action("/S/JavaScript/JS +5 0 R") + hidden,
		"reference with a point":        action("/S/JavaScript/JS 5.0 0 R") + hidden,
		"reference without a blank":     action("/S/JavaScript/JS 5 0R") + hidden,
		"reference to a reference":      action("/S/JavaScript/JS 4 0 R") + "4 0 obj 5 0 R endobj\n" + hidden,
		"inside another number":         withTable(opening+scriptIn5+"4 0 obj null endobj\n1"+hidden+decoy, listed...),
		"inside a comment":              withTable(opening+scriptIn5+"4 0 obj null endobj\n%"+hidden+decoy, listed...),
		"inside an image":               withTable(opening+scriptIn5+stream(4, "/Subtype/Image", hidden)+decoy, listed...),
		"inside a stored PDF":           withTable(opening+scriptIn5+stream(4, "", "%PDF-1.4\n"+hidden)+decoy, listed...),
		"inside an image, no table":     opening + scriptIn5 + decoy + stream(4, "/Subtype/Image", hidden) + closing,
		"inside an image, wrong table":  withTable(opening+scriptIn5+decoy+stream(4, "", hidden), "1 0 obj", "2 0 obj", "Catalog"),
		"endstream in the script":       opening + scriptIn5 + stream(5, "", "/*\nendstream\nendobj\n*/"+packedAlert) + closing,
		"filter under /F":               opening + scriptIn5 + stream(5, "/F/Fl", string(pdftest.Deflate([]byte(packedAlert)))) + closing,
		"object stream without a type":  opening + scriptIn5 + stream(4, "/N 1/First 4", "5 0 ("+packedAlert+")") + closing,
		"member listed under another number": opening + scriptIn5 + stream(4, "/N 2/First 9", members) +
			stream(6, "/Type/XRef/W[1 1 1]/Index[5 1]/Root 1 0 R", "\x02\x04\x00"),
	} {
		if d := readPDF([]byte(file), Options{}); !slices.Contains(ids(d), "script-built-code") {
			t.Errorf("%s: found %v, unread %q", name, ids(d), d.Unread)
		}
	}
}

func TestDamageThatMayHideAScriptIsUnread(t *testing.T) {
	packed := string(pdftest.Deflate([]byte("5 0 (" + packedAlert + ")")))
	locked := string(pdftest.New().Bytes(pdftest.Locked("secret")))
	lock := locked[strings.Index(locked, "/Encrypt"):strings.Index(locked, "startxref")]
	open := pdftest.New().Script(packedAlert).Bytes(pdftest.Locked(""))
	for name, file := range map[string]string{
		"array for a key":           opening + "3 0 obj <<[/S/JavaScript/JS(" + packedAlert + ")]>> endobj" + closing,
		"endobj for a key":          opening + "3 0 obj <</A 1 endobj /JS(" + packedAlert + ")>> endobj" + closing,
		"brackets for a value":      opening + "3 0 obj <</A>>/JS(" + packedAlert + ")>> endobj" + closing,
		"missing script":            opening + scriptIn5 + closing,
		"unknown filter":            opening + scriptIn5 + stream(5, "/Filter/Unheard", "x") + closing,
		"script packed as an image": opening + scriptIn5 + stream(5, "/Filter/JBIG2Decode", "x") + closing,
		"two filters to choose":     opening + scriptIn5 + stream(5, "/Filter[]/F/AHx", "31") + closing,
		"redefined filter":          opening + scriptIn5 + stream(5, "/Filter 6 0 R", "31") + "6 0 obj /AHx endobj 6 0 obj [] endobj" + closing,
		"broken object stream":      opening + stream(4, "/N 1/First 4/Filter/Fl", "x\x9c\xff\xff\xff") + closing,
		"cut object stream":         opening + stream(4, "/N 1/First 4/Filter/Fl", packed[:len(packed)/2]) + closing,
		"unlisted member":           opening + stream(4, "/N 1/First 4", "9 0 null <</JS(1)>>") + closing,
		"lock without its entries":  opening + "trailer <</Root 1 0 R/Encrypt<</Filter/Standard/V 2/R 3>>>>",
		"lock that is missing":      opening + "trailer <</Root 1 0 R/Encrypt 9 0 R>>",
		"decoy lock on a plain PDF": string(pdftest.PackedScript()) + "trailer <<" + lock,
		"decoy lock on an open PDF": string(open) + "trailer <<" + lock,
		"stray key among binary":    opening + "4 0 obj <</S/JavaScript>> \xff\xfe /JS(1)>> endobj" + closing,
		"lock after a false end":    strings.Replace(string(open), "/Encrypt", "startxref /Encrypt", 1),
		"cipher named by a string":  strings.Replace(string(open), "/AESV2", "(AESV2)", 1),
		"no objects":                "%PDF-1.7\nnothing\n%%EOF",
		"nothing":                   "",
	} {
		if d := readPDF([]byte(file), Options{}); d.Unread == "" {
			t.Errorf("%s: read to the end; found %v, locked %v", name, ids(d), d.Locked)
		}
	}
}

func TestHarmlessOdditiesAreReadWithoutDoubt(t *testing.T) {
	with := func(entries, data string) []byte {
		d := pdftest.New()
		d.Page().Resource("/XObject << /X %v >>", d.AddStream(entries, []byte(data))).Draw("/X Do")
		return d.Bytes()
	}
	inline := pdftest.New()
	inline.Page().Draw("q 99 0 0 99 0 0 cm BI /W 64 /H 64 /BPC 1 /CS /G /F /AHx ID " + strings.Repeat("5a", 512) + "> EI Q")
	// Deflate keeps what it cannot shrink as it is, cut into blocks.
	inner := pdftest.New().Script("this.print();").Bytes(pdftest.Disguises()[0])
	blocks := pdftest.New().Attach("terms.zip", slices.Concat([]byte("PK\x03\x04"), inner[:bytes.Index(inner, []byte("/ObjStm"))+80]))
	for name, file := range map[string][]byte{
		"truncated image":           with("/Subtype/Image/Width 200/Height 200/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/FlateDecode", "x\x9c\xff"),
		"inline image":              inline.Bytes(),
		"names by chance":           with("/Subtype/Image/Filter/DCTDecode", "\xff\xd8\x91/JS \x03\x99/AA(\xc4"),
		"padding":                   append(pdftest.Ordinary(), make([]byte, 17<<20)...),
		"no header":                 pdftest.Ordinary()[len("%PDF-1.7"):],
		"stored PDF with a lock":    pdftest.New().Attach("payslip.pdf", pdftest.New().Bytes(pdftest.Locked("secret"))).Bytes(),
		"pieces of a PDF in a file": blocks.Bytes(),
		"table that is its own /Prev": bytes.Replace(pdftest.Ordinary(), []byte("/Root"),
			fmt.Appendf(nil, "/Prev %d /Root", bytes.Index(pdftest.Ordinary(), []byte("xref"))), 1),
	} {
		if d := readPDF(file, Options{}); d.Unread != "" || d.Locked || len(d.Findings)+len(d.Doubts) > 0 {
			t.Errorf("%s: unread %q, locked %v, found %v, doubts %q", name, d.Unread, d.Locked, ids(d), d.Doubts)
		}
	}
}

func TestBytesAfterTheEndAreReadUpToTheBudget(t *testing.T) {
	padded := append(pdftest.Ordinary(), strings.Repeat("\x9c\xe1/JS \x81 some noise", 1<<16)...)
	if d := readPDF(padded, Options{}); d.Unread != "" || len(d.Findings) > 0 {
		t.Errorf("unread %q, found %v", d.Unread, d.Findings)
	}
	if d := readPDF(padded, Options{Budget: &allowance{int64(len(padded))}}); !strings.Contains(d.Unread, "limits.decoded_bytes") {
		t.Errorf("unread %q", d.Unread)
	}
}
