package features

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/finding"
	"pdfverdict/features/pdftest"
)

// Package viewers shows that real viewers read these quirks.
func TestNoQuirkHidesAnAttack(t *testing.T) {
	attacks := map[string]*pdftest.Document{
		"script":  pdftest.New().Script(packedAlert),
		"program": pdftest.New().Attach("notes.txt", pdftest.Program()),
		"launch":  pdftest.New().OnOpen("<< /S /Launch /F (cmd.exe) >>"),
	}
	for _, quirk := range pdftest.Quirks() {
		for name, attack := range attacks {
			for _, layout := range []string{"scripts in streams", "object stream"} {
				d := readPDF(attack.Bytes(pdftest.Named(layout), quirk), Options{})
				if d.Unread == "" && !slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Severity != finding.Note }) {
					t.Errorf("%s under %q and %q: found %v, locked %v", name, layout, quirk, ids(d), d.Locked)
				}
			}
		}
	}
}

func TestQuirksOfHonestProducersAreReadInFull(t *testing.T) {
	for _, quirk := range []string{
		"Brotli", "predictor of 16 bits", "predictor of 1 bit", "metadata flag hashed too early", "metadata flag left out", "long owner entry",
		"old version with revision 4", "byte 0x80 in object headers",
	} {
		honest := readPDF(pdftest.New().Script("this.print();").Bytes(pdftest.Named("object stream"), pdftest.Named(quirk)), Options{})
		if honest.Unread != "" || honest.Locked || len(honest.Findings)+len(honest.Doubts) > 0 {
			t.Errorf("%s: unread %q, locked %v, found %v, doubts %q", quirk, honest.Unread, honest.Locked, ids(honest), honest.Doubts)
		}
		attack := readPDF(pdftest.New().Script(packedAlert).Bytes(pdftest.Named("object stream"), pdftest.Named(quirk)), Options{})
		if !slices.Contains(ids(attack), "script-built-code") {
			t.Errorf("%s: found %v in the attack", quirk, ids(attack))
		}
	}
}

func TestWrongPaddingIsReadAsEachViewerCutsIt(t *testing.T) {
	for _, layout := range [][]pdftest.Disguise{nil, {pdftest.Named("object stream")}} {
		file := pdftest.New().Attach("a.exe", []byte("text")).Bytes(append(layout, pdftest.Named("wrong padding"))...)
		d := readPDF(file, Options{})
		isCut := func(a Attachment) bool { return string(a.Data) == "text" }
		if d.Unread != "" || !finding.AnyHolds(d.Findings) || !slices.ContainsFunc(d.Attachments, isCut) {
			t.Errorf("%v: unread %q, found %v, attachments %v", layout, d.Unread, ids(d), d.Attachments)
		}
	}
}

func TestRepeatedKeysAreReadInFullOrNotAtAll(t *testing.T) {
	const one, other = "/URI (https://a.example/) ", "/URI (https://b.example/) "
	large := strings.Repeat("/A 0 ", 32)
	for entries, read := range map[string]bool{
		one + one + one:                          true,
		one + other + "/S /GoTo":                 true,
		one + other + large:                      true,
		one + other + one:                        false,
		one + other + "/S /GoTo" + large:         false,
		"/N <<" + one + other + ">>/N 0" + large: false,
	} {
		if d := readPDF(pdftest.New().OnOpen("<< /S /URI %s >>", entries).Bytes(), Options{}); (d.Unread == "") != read {
			t.Errorf("%s: unread %q", entries, d.Unread)
		}
	}
}

// PDFium reads on to the second end, and runs the encoded data since nothing comes out of it.
func TestADisputeAtALaterEndCounts(t *testing.T) {
	script := "5 0 obj <</Filter/A85/Length 4>> stream\n~0;1;//endstreamx\n" + packedAlert + "\nendstream\nendobj\n"
	if d := readPDF([]byte(opening+scriptIn5+script+closing), Options{}); !strings.Contains(d.Unread, "decodes to nothing") {
		t.Errorf("unread %q, found %v", d.Unread, ids(d))
	}
}

func TestANumberThatPDFiumCutsShortIsUnread(t *testing.T) {
	long := strings.Repeat("0", 255) + "59" // PDFium reads 5
	for name, objects := range map[string]string{
		"reference":     "4 0 obj <</S/JavaScript/JS " + long + " 0 R>> endobj\n59 0 obj (1) endobj\n5 0 obj (2) endobj\n",
		"header":        scriptIn5 + "5 0 obj (1) endobj\n" + long + " 0 obj (2) endobj\n",
		"object stream": scriptIn5 + "5 0 obj (1) endobj\n" + stream(6, "/N 1/First 260", long+" 0 (2)"),
	} {
		if d := readPDF([]byte(opening+objects+closing), Options{}); !strings.Contains(d.Unread, "in different ways") {
			t.Errorf("%s: unread %q", name, d.Unread)
		}
	}
}

func TestAHeaderNeedsNoSpaceBeforeASign(t *testing.T) {
	for _, header := range []string{"5-0", "5+0"} {
		objects := scriptIn5 + "5 0 obj (1) endobj\n" + header + " obj " + pdftest.String(packedAlert) + " endobj\n"
		if d := readPDF([]byte(opening+objects+closing), Options{}); !slices.Contains(ids(d), "script-built-code") {
			t.Errorf("%s: unread %q, found %v", header, d.Unread, ids(d))
		}
	}
}

func TestAMinusInsideAHeadersNumberIsPassedOver(t *testing.T) {
	objects := "3 0 obj <</S/JavaScript/JS 12 0 R>> endobj\n12 0 obj (1) endobj\n1-2 0 obj " + pdftest.String(packedAlert) + " endobj\n"
	if d := readPDF([]byte(opening+objects+closing), Options{}); !slices.Contains(ids(d), "script-built-code") {
		t.Errorf("unread %q, found %v", d.Unread, ids(d))
	}
}

func TestALockOfAnUnknownRevisionIsUnread(t *testing.T) {
	if d := readPDF(pdftest.New().Bytes(pdftest.Named("revision past the last")), Options{}); !strings.Contains(d.Unread, "different keys") {
		t.Errorf("unread %q, locked %v", d.Unread, d.Locked)
	}
}

func TestAReferenceNeedsNoSpaceBeforeASignOrASecondPoint(t *testing.T) {
	for _, reference := range []string{"5+0 R", "5-0 R", "5.0.0 R", "5+0R"} {
		for _, objects := range []string{
			"4 0 obj <</S/JavaScript/JS " + reference + ">> endobj\n5 0 obj " + pdftest.String(packedAlert) + " endobj\n",
			"4 0 obj <</S " + reference + "/F(cmd.exe)>> endobj\n5 0 obj /Launch endobj\n",
		} {
			if d := readPDF([]byte(opening+objects+closing), Options{}); !strings.Contains(d.Unread, "in different ways") {
				t.Errorf("%q: unread %q, found %v", objects, d.Unread, ids(d))
			}
		}
	}
}

func TestAStreamCountsUnderBothNumbersOfItsHeader(t *testing.T) {
	objects := scriptIn5 + "5 0 obj (1) endobj\n" + strings.Replace(stream(5, "", packedAlert), "5 0 obj", "5.7 0 obj", 1)
	table := "xref\ntrailer <</Root 1 0 R>>\n"
	file := fmt.Sprintf("%s%s%sstartxref\n%d\n%%%%EOF\n", opening, objects, table, len(opening+objects))
	if d := readPDF([]byte(file), Options{}); !slices.Contains(ids(d), "script-built-code") {
		t.Errorf("unread %q, found %v", d.Unread, ids(d))
	}
}

func TestAnEmptyTableHidesNoObjectInAStream(t *testing.T) {
	objects := opening + scriptIn5 + "5 0 obj (1) endobj\n6 0 obj <<>> stream\n" + stream(5, "", packedAlert)
	file := fmt.Sprintf("%sxref\ntrailer <</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", objects, len(objects))
	if d := readPDF([]byte(file), Options{}); !slices.Contains(ids(d), "script-built-code") {
		t.Errorf("unread %q, found %v", d.Unread, ids(d))
	}
}

func TestAnObjectStreamMustGiveAllItsObjects(t *testing.T) {
	for name, members := range map[string]string{
		"noise": "\x93\x01 noise", "one pair": "7 0     null", "offset past the end": "7 0 8 99 null", "open member": "7 0 8 5 null <</A 1",
	} {
		if d := readPDF([]byte(opening+stream(4, "/N 2/First 8", members)+closing), Options{}); !strings.Contains(d.Unread, "fewer objects") {
			t.Errorf("%s: unread %q", name, d.Unread)
		}
	}
}

func TestAPasswordOpensInEachEncoding(t *testing.T) {
	for _, written := range []string{"100\xa0\xe4", "100\x80\xe4", "100€ä"} {
		d := readPDF(pdftest.New().Script(packedAlert).Bytes(pdftest.Locked(written)), guessing("100€ä"))
		if d.Locked || !slices.Contains(ids(d), "script-built-code") {
			t.Errorf("%q: locked %v, found %v", written, d.Locked, ids(d))
		}
	}
}

func TestAFileThatOnlyLocksItsAttachmentsIsLocked(t *testing.T) {
	d := pdftest.New()
	d.Add("<< /F (pay.csv) /EF << /F %v >> >>", d.AddStream("/Type /EmbeddedFile /Filter /FlateDecode", []byte("\x93\x01 not for us to read")))
	if got := readPDF(d.Bytes(pdftest.Named("lock on nothing")), Options{}); !got.Locked || got.Unread != "" || len(got.Findings) > 0 {
		t.Errorf("locked %v, unread %q, found %v", got.Locked, got.Unread, ids(got))
	}
}

// updated adds the objects, given by their numbers, as a proper update.
func updated(file string, objects map[int]string, trailer string) string {
	table, previous := "xref\n", strings.LastIndex(file, "\nxref\n")+1
	for number, object := range objects {
		table, file = table+fmt.Sprintf("%d 1\n%010d 00000 n \n", number, len(file)), file+object
	}
	return fmt.Sprintf("%s%strailer <<%s/Prev %d>>\nstartxref\n%d\n%%%%EOF\n", file, table, trailer, previous, len(file))
}

func TestAnUpdateMayRedefineAnEncoding(t *testing.T) {
	first := withTable(opening+scriptIn5+"4 0 obj /AHx endobj\n"+stream(5, "/Filter 4 0 R", "313b>"), "1 0 obj", "2 0 obj", "3 0 obj", "4 0 obj", "5 0 obj")
	for source, want := range map[string]bool{"2;": false, packedAlert: true} {
		update := map[int]string{4: "4 0 obj /Fl endobj\n", 5: stream(5, "/Filter 4 0 R", string(pdftest.Deflate([]byte(source))))}
		padded := first + strings.Repeat("\n", 500)
		if d := readPDF([]byte(updated(padded, update, "/Root 1 0 R")), Options{}); d.Unread != "" || slices.Contains(ids(d), "script-built-code") != want {
			t.Errorf("%s: unread %q, found %v", source, d.Unread, ids(d))
		}
	}
	if d := readPDF([]byte(first+"4 0 obj /A85 endobj\n"), Options{}); !strings.Contains(d.Unread, "several definitions") {
		t.Errorf("with a definition that no table lists: unread %q", d.Unread)
	}
}

func TestAnUpdateMayRewriteTheLock(t *testing.T) {
	file := string(pdftest.New().Script(packedAlert).Bytes(pdftest.Locked("4711")))
	lock := file[strings.Index(file, "<< /Filter /Standard"):strings.LastIndex(file, ">>")]
	trailer := file[strings.Index(file, "/Root"):strings.Index(file, "/Encrypt")] + "/Encrypt 50 0 R"
	for _, lock := range []string{lock, strings.Replace(lock, "/P -4", "/P -4 /EncryptMetadata true", 1)} {
		file = updated(file, map[int]string{50: "50 0 obj " + lock + " endobj\n"}, trailer)
	}
	if d := readPDF([]byte(file), guessing("4711")); d.Unread != "" || !slices.Contains(ids(d), "script-built-code") {
		t.Errorf("unread %q, found %v", d.Unread, ids(d))
	}
}

// pdf.js takes the brackets for a value, and the keyword for a faulty key.
func TestADictionaryThatRunsOnIntoItsDataIsUnread(t *testing.T) {
	for _, start := range []string{"<</A>>stream", "<</A>> stream\n", "<</Subtype/Image/A<</B>> >> stream\n", "<</Filter/Fl/A>> stream\n"} {
		object := "7 0 obj " + start + "/S /Launch /F (cmd.exe) >>\nendstream\nendobj\n"
		if d := readPDF([]byte(opening+object+closing), Options{}); !strings.Contains(d.Unread, "/Launch") {
			t.Errorf("%q: unread %q", start, d.Unread)
		}
	}
}

func TestActiveNamesByChanceAreNoDoubt(t *testing.T) {
	in := func(entries, data string) []byte {
		d := pdftest.New()
		d.AddStream(entries, []byte(data))
		return d.Bytes()
	}
	const oldBytes = "ot /A << /S /URI /URI (https://www.example.com/) >> >>\nendobj\n"
	for name, file := range map[string][]byte{
		"ASCII85 image":        in("/Subtype/Image/Filter/A85", "9jqo^BlbD-Bl/JS(eB1DJ+*+F(f,q~>"),
		"plain image":          in("/Subtype/Image", "aaaaaaaaaaaaaaaa /JS aaaaaaaaaaaaaaaa"),
		"address in metadata":  in("/Type/Metadata", "<dc:source>https://docs.example/Web/JavaScript</dc:source>"),
		"title in metadata":    in("/Type/Metadata/Subtype/XML", "<dc:title>A course in HTML/JavaScript </dc:title>"),
		"string in a stream":   in("", "BT (how to use /JavaScript in forms) Tj ET"),
		"bytes after the end":  append(pdftest.Ordinary(), oldBytes...),
		"half a header there":  append(pdftest.Ordinary(), "obj <</S/JavaScript/JS(1)>> endobj"...),
		"text before the file": append([]byte("Referer: https://docs.example/JavaScript\r\n\r\n"), pdftest.Ordinary()...),
		"comment":              bytes.Replace(pdftest.Ordinary(), []byte("endobj\n"), []byte("endobj\n% no /OpenAction\n"), 1),
	} {
		if d := readPDF(file, Options{}); d.Unread != "" || len(d.Findings)+len(d.Doubts) > 0 {
			t.Errorf("%s: unread %q, found %v, doubts %q", name, d.Unread, ids(d), d.Doubts)
		}
	}
	// Two of the viewers take the brackets for a value, and read on.
	if d := readPDF([]byte(opening+"7 0 obj <</A>> endobj startxref %%EOF\n/JS(1)>>"+closing), Options{}); d.Unread == "" {
		t.Error("an object that runs on into dead space was read to the end")
	}
}
