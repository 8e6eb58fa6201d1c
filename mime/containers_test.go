package mime_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func named(name string, data []byte) mt.File { return mt.File{Name: name, Data: data} }

func attach(name string, data []byte) []byte {
	return mt.Message("Files", "See these.", named(name, data))
}

func withoutDirectory(archive []byte) []byte {
	return archive[:binary.LittleEndian.Uint32(archive[len(archive)-6:])]
}

func sizedZip(files ...mt.File) []byte {
	return mt.RawZip(files, func(_ *zip.FileHeader, deflated []byte) []byte { return deflated })
}

// containers are the ways to wrap files.
var containers = map[string]func(...mt.File) []byte{
	"zip":        mt.Zip,
	"stored zip": mt.StoredZip,
	"7z":         mt.SevenZip,
	"rar":        mt.RAR,
	"solid rar":  mt.SolidRAR,
	"tar":        mt.Tar,
	"tnef":       mt.TNEF,
	"mapi tnef":  mt.MAPITNEF,

	"tar.gz":                       func(f ...mt.File) []byte { return mt.Gzip(mt.Tar(f...)) },
	"tar.zst":                      func(f ...mt.File) []byte { return mt.Zstd(mt.Tar(f...)) },
	"tar.lz4":                      func(f ...mt.File) []byte { return mt.LZ4(mt.Tar(f...)) },
	"tar.lzma":                     func(f ...mt.File) []byte { return mt.LZMA(mt.Tar(f...)) },
	"msg":                          func(f ...mt.File) []byte { return mt.MSG("Hello", f...) },
	"eml":                          func(f ...mt.File) []byte { return mt.Message("Inner", "Hello", f...) },
	"signed":                       func(f ...mt.File) []byte { return mt.Signed(mt.Message("Inner", "Hello", f...)) },
	"mbox":                         func(f ...mt.File) []byte { return mt.Mbox(mt.Message("1", "Hi"), mt.Message("2", "Hi", f...)) },
	"zip without directory":        func(f ...mt.File) []byte { return withoutDirectory(mt.Zip(f...)) },
	"stored zip without directory": func(f ...mt.File) []byte { return withoutDirectory(mt.StoredZip(f...)) },
	"sized zip without directory":  func(f ...mt.File) []byte { return withoutDirectory(sizedZip(f...)) },
	"zip before a zip":             func(f ...mt.File) []byte { return append(mt.Zip(f...), mt.Zip(named("a.txt", []byte("a")))...) },
}

func TestEveryContainerYieldsItsPDFs(t *testing.T) {
	second := pdfWith(noise(20000))
	for name, wrap := range containers {
		t.Run(name, func(t *testing.T) {
			got := walkMessage(attach("file.bin", wrap(named("noise", noise(30000)), named("a.pdf", pdf), named("more", noise(99)), named("b.dat", second))))
			got.wantOnly(t, pdf, second)
			if p := got.pdfs[0]; p.Name != "a.pdf" || p.Inside[0] != "file.bin" {
				t.Errorf("found %q in %q", p.Name, p.Inside)
			}
		})
	}
}

func TestContainersNestInEachOther(t *testing.T) {
	filler := named("filler", noise(70000))
	for outerName, outer := range containers {
		for innerName, inner := range containers {
			t.Run(innerName+" in "+outerName, func(t *testing.T) {
				// At the very end, an inner zip's directory would pass for the outer's too.
				walkMessage(attach("outer", outer(named("inner", inner(named("a.pdf", pdf))), filler))).wantOnly(t, pdf)
			})
		}
	}
}

func TestArchivesBehindJunk(t *testing.T) {
	program := append([]byte("MZ"), noise(20000)...)
	picture := append([]byte("\xff\xd8\xff"), noise(90000)...)
	for _, format := range []string{"zip", "7z", "rar"} {
		t.Run(format, func(t *testing.T) {
			archive := containers[format](named("a.pdf", pdf))
			walkMessage(attach("setup.exe", slices.Concat(program, archive))).wantOnly(t, pdf)
			walkMessage(attach("files."+format, slices.Concat(picture, archive))).wantOnly(t, pdf)
		})
	}
}

func TestFileThatIsBothPDFAndZip(t *testing.T) {
	hidden := pdfWith([]byte("hidden"))
	both := slices.Concat(pdf, mt.Zip(named("b.pdf", hidden)))
	walkMessage(attach("a.zip", both)).wantOnly(t, both, hidden)
	fake := slices.Concat([]byte("PK\x03\x04"), pdf)
	walkMessage(attach("a.dat", fake)).wantOnly(t, fake)
}

func TestSingleFileWrappers(t *testing.T) {
	for name, data := range map[string][]byte{"a.pdf.gz": append(mt.Gzip(pdf), make([]byte, 100)...), "a.pdf.p7m": mt.Signed(pdf)} {
		got := walkMessage(mt.Message("s", "t", mt.PDF(name, data)))
		if got.wantOnly(t, pdf); got.pdfs[0].Name != "a.pdf" {
			t.Errorf("%s holds %q", name, got.pdfs[0].Name)
		}
	}
}

func TestContainersWithoutPDFsCostNoBudget(t *testing.T) {
	files := []mt.File{named("a.log", noise(200000)), named("b.xlsx", mt.Zip(named("sheet.xml", noise(50000))))}
	for name, wrap := range containers {
		t.Run(name, func(t *testing.T) {
			whole := wrap(files...)
			got := walkFile("file.bin", whole)
			if got.wantOnly(t); got.budget.left < testBudget-int64(2*len(whole)) || name != "mbox" && got.budget.left != testBudget {
				t.Errorf("spent %d bytes", testBudget-got.budget.left)
			}
		})
	}
}

func TestLargeArchivesWithoutPDFsAreDelivered(t *testing.T) {
	big := named("disk.img", make([]byte, 2*testBudget))
	many := make([]mt.File, 300)
	for i := range many {
		many[i] = named(fmt.Sprint(i, ".txt"), []byte("text"))
	}
	limits := testLimits
	limits.Parts = 10
	for _, archive := range [][]byte{sizedZip(big, named("a.pdf", pdf)), mt.Gzip(mt.Tar(big, named("a.pdf", pdf))), mt.Zip(append(many, named("a.pdf", pdf))...)} {
		walkWithin(limits, attach("backup", archive)).wantOnly(t, pdf)
	}
}

var locks = map[string]func(password string, files ...mt.File) []byte{
	"ZipCrypto":  mt.LockedZip,
	"AES zip":    mt.AESZip,
	"7z":         func(p string, f ...mt.File) []byte { return mt.LockedSevenZip(p, false, f...) },
	"rar":        func(p string, f ...mt.File) []byte { return mt.LockedRAR(p, false, f...) },
	"hidden 7z":  func(p string, f ...mt.File) []byte { return mt.LockedSevenZip(p, true, f...) },
	"hidden rar": func(p string, f ...mt.File) []byte { return mt.LockedRAR(p, true, f...) },
}

func TestLockedArchives(t *testing.T) {
	for name, lock := range locks {
		t.Run(name, func(t *testing.T) {
			archive := named("a.bin", lock("Xy-4711", named("note.txt", []byte("note")), named("a.pdf", pdf)))
			got := walkMessage(mt.Message("Invoice 2026", "The password is not 1234 but Xy-4711.", archive))
			if got.wantOnly(t, pdf); !slices.Equal(got.passwords, []string{"Xy-4711"}) {
				t.Errorf("passwords %q", got.passwords)
			}

			got = walkMessage(mt.Message("Invoice 2026", "The password is your birthday.", archive))
			if wantMention(t, got.locked, "a.bin"); len(got.pdfs)+len(got.unread)+len(got.passwords) > 0 {
				t.Errorf("got %+v", got)
			}

			got = walkMessage(attach("a.bin", lock("Xy-4711", named("photo.jpg", noise(500)))))
			if hidden := name[0] == 'h'; hidden != (len(got.locked) > 0) || hidden == (len(got.skipped) > 0) || len(got.unread) > 0 {
				t.Errorf("without a PDF: locked %q, skipped %q, unread %q", got.locked, got.skipped, got.unread)
			}
		})
	}
}

func TestPasswordIsFoundWhereverTheTextIs(t *testing.T) {
	file := named("a.zip", mt.LockedZip("Grüße77", named("a.pdf", pdf)))
	text := "Kennwort: Grüße77"
	for name, message := range map[string][]byte{
		"subject":        mt.Message(text, "Hello", file),
		"after the file": mt.Envelop("s", mt.Multipart("mixed", mt.Attachment(file), mt.Part("Content-Type: text/plain", []byte(text)))),
		"latin-1 html": mt.Envelop("s", mt.Multipart("mixed", mt.Attachment(file),
			mt.Part("Content-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable", []byte("<p>Kennwort</p><b>Gr=FC</b>&szlig;e77")))),
		"forwarded": mt.Envelop("s", mt.Multipart("mixed", mt.Forwarded(mt.Message("s", text, file)))),
		"msg":       attach("a.msg", mt.MSG(text, file)),
	} {
		t.Run(name, func(t *testing.T) { walkMessage(message).wantOnly(t, pdf) })
	}
	wantMention(t, walkWithin(mime.Limits{Parts: 9, Nesting: 9, PDFs: 9, Unpacked: testBudget}, mt.Message("s", text, file)).locked, "a.pdf")
}

func FuzzContainers(f *testing.F) {
	small := named("a.pdf", pdfWith([]byte("small")))
	for _, wrap := range containers {
		f.Add(wrap(small, named("b.txt", []byte("text"))))
	}
	for _, lock := range locks {
		f.Add(lock("4711", small))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got := walkMessage(mt.Message("Password 4711", "", named("file", data), mt.PDF("last.pdf", pdf)))
		total := 0
		for _, p := range got.pdfs {
			total += len(p.Data)
		}
		if got.budget.left > testBudget || total > 5*testBudget {
			t.Errorf("%d bytes of PDFs, and %d left in the budget", total, got.budget.left)
		}
		if len(got.unread) == 0 && (len(got.pdfs) == 0 || !bytes.Equal(got.pdfs[len(got.pdfs)-1].Data, pdf)) {
			t.Error("the file hid the PDF after it")
		}
	})
}
