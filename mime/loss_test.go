package mime_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func bounce(message []byte, size int) []byte {
	return mt.Envelop("Failure", mt.Multipart("report", mt.Forwarded(message[:size])))
}

func TestBounceThatCutsAContainerIsDelivered(t *testing.T) {
	long := pdfWith(noise(30000))
	for name, wrap := range containers {
		t.Run(name, func(t *testing.T) {
			message := attach("file.bin", wrap(named("a.docx", mt.Zip(named("a.xml", noise(5000)))), named("a.pdf", long)))
			for size := 500; size < len(message)-100; size += 3331 {
				inText := mt.Envelop("Failure", mt.Part("X: y", append([]byte("--- A copy follows.\r\n\r\n"), message[:size]...)))
				for form, returned := range [][]byte{bounce(message, size), inText, append(inText, "\r\n----- Message truncated -----\r\n"...)} {
					if got := walkMessage(returned); got.isUnscanned() || len(got.locked) > 0 {
						t.Fatalf("form %d, cut at %d: unread %q, locked %q", form, size, got.unread, got.locked)
					}
				}
			}
		})
	}
}

func TestAllThatIsThereOfACutMemberIsJudged(t *testing.T) {
	long := pdfWith(bytes.Repeat([]byte("text "), 3000))
	for name, data := range map[string][]byte{"gzip": mt.Gzip(long), "zip": withoutDirectory(sizedZip(named("a.pdf", long)))} {
		got := walkMessage(attach("a", data[:len(data)-12]))
		if len(got.pdfs) != 1 || len(got.pdfs[0].Data) < len(long)-30 || got.isUnscanned() {
			t.Errorf("%s: %d PDFs, unread %q", name, len(got.pdfs), got.unread)
		}
	}
}

func TestCutStreamIsJudgedAsFarAsItGoes(t *testing.T) {
	long := pdfWith(noise(300000))
	for name, compress := range map[string]func([]byte) []byte{"zstd": mt.Zstd, "lz4": mt.LZ4, "lzma": mt.LZMA} {
		cut := compress(long)[:200000]
		for _, data := range [][]byte{cut, mt.StoredZip(named("a", compress(long)))[:200000]} {
			got := walkMessage(attach("a", data))
			if len(got.pdfs) != 1 || len(got.pdfs[0].Data) < 195000 || !bytes.HasPrefix(long, got.pdfs[0].Data) || got.isUnscanned() {
				t.Errorf("%s: %d PDFs, unread %q", name, len(got.pdfs), got.unread)
			}
		}
		if !walkMessage(attach("a.001", cut)).isUnscanned() {
			t.Errorf("%s: a first volume is passed", name)
		}
	}
	// The end mark of lz4 cannot be told from a checksum, without which the block is not given.
	if whole := mt.LZ4(long); !walkMessage(attach("a", whole[:len(whole)-6])).isUnscanned() {
		t.Error("a block that may have been dropped is passed")
	}
}

func TestPieceOfAMessageThatEndsInAPDFIsUnscanned(t *testing.T) {
	const header = "Content-Type: message/partial; id=a; number=1; total=2"
	for _, data := range [][]byte{pdf, mt.Zip(named("a.pdf", pdf))} {
		whole := mt.Message("s", "t", named("a", data), named("b.bin", noise(9000)))
		if got := walkMessage(mt.Part(header, whole[:2500])); !got.isUnscanned() {
			t.Errorf("half a file gives %d PDFs; skipped %q", len(got.pdfs), got.skipped)
		}
		if start := bytes.Index(whole, mt.Base64(data)); !walkMessage(mt.Part(header, whole[:start+2])).isUnscanned() {
			t.Error("the first byte of a file is passed")
		}
		walkMessage(mt.Part(header, whole[:len(whole)-2000])).wantOnly(t, pdf)
	}
}

func TestVolumes(t *testing.T) {
	for name, data := range map[string][]byte{"a.7z": mt.SevenZip(named("a.pdf", pdf)), "a.zip": mt.StoredZip(named("a.pdf", pdf)), "a.pdf": pdf, "a": mt.Gzip(pdf)} {
		var volumes []mt.File
		for piece := range slices.Chunk(data, 1200) {
			volumes = append(volumes, named(fmt.Sprintf("%s.%03d", name, len(volumes)+1), piece))
		}
		walkMessage(mt.Message("s", "t", volumes...)).wantOnly(t, pdf)
		walkMessage(attach("outer.zip", mt.Zip(volumes...))).wantOnly(t, pdf)
		for i, alone := range volumes {
			if (name != "a" || i == 0) && !walkMessage(mt.Message("s", "t", alone)).isUnscanned() {
				t.Errorf("%s alone is passed", alone.Name)
			}
		}
	}
	walkMessage(mt.Message("s", "t", named("log.001", mt.Gzip(noise(99))), named("log.002", mt.Gzip(noise(99))), named("b.007", noise(99)))).wantOnly(t)
}

func TestWhatCannotBeUnpackedIsUnscanned(t *testing.T) {
	method := func(number uint16, name string) []byte {
		return mt.RawZip([]mt.File{named(name, noise(999))}, func(h *zip.FileHeader, d []byte) []byte { h.Method = number; return d })
	}
	for name, data := range map[string][]byte{
		"Deflate64":    method(9, "inner.zip"),
		"PPMd":         method(98, "data"),
		"half a 7z":    mt.SevenZip(named("a.txt", noise(999)))[:500],
		"CAB":          append([]byte("MSCF\x00\x00\x00\x00"), noise(999)...),
		"PST":          append([]byte("!BDN\x01\x02\x03\x04SM\x17\x00"), noise(999)...),
		"corrupt gzip": append([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00\x07"), noise(999)...),
	} {
		if got := walkMessage(attach("file", mt.Tar(named("file", data)))); len(got.unread) == 0 {
			t.Errorf("%s is passed; skipped %q", name, got.skipped)
		}
	}
	// The members' own headers leave no room for anything that the directory could list.
	whole := sizedZip(named("a.txt", noise(999)))
	walkMessage(attach("a.zip", bytes.Replace(whole, []byte("PK\x01\x02"), []byte("PK\x01\x02PK"), 1))).wantOnly(t)
	got := walkMessage(attach("a.zip", method(9, "film.mp4")))
	got.wantOnly(t)
	wantMention(t, got.skipped, "film.mp4: is packed by a method")
}

func TestFalseHeadersHideNothing(t *testing.T) {
	file := named("a.pdf", pdf)
	altered := func(alter func(*zip.FileHeader)) []byte {
		return mt.RawZip([]mt.File{file}, func(h *zip.FileHeader, d []byte) []byte { alter(h); return d })
	}
	inDirectory := func(offset int, value byte) []byte {
		data := sizedZip(file)
		data[bytes.LastIndex(data, []byte("PK\x01\x02"))+offset] = value
		return data
	}
	var commented bytes.Buffer
	w := gzip.NewWriter(&commented)
	w.Comment, w.Name = strings.Repeat("c", 70000), strings.Repeat("n", 600)
	_, _ = w.Write(pdf)
	_ = w.Close()
	notes, packed := mt.Tar(named("a.txt", []byte("a"))), mt.Tar(named("a.gz", mt.Gzip(pdf)))
	for name, data := range map[string][]byte{
		"zip entry as a pipe":      altered(func(h *zip.FileHeader) { h.SetMode(1 << 25); h.UncompressedSize64 = 10 }),
		"zip entry as a folder":    altered(func(h *zip.FileHeader) { h.ExternalAttrs = 0x10 }),
		"zip method":               inDirectory(10, 0),
		"zip that is not locked":   inDirectory(8, 1),
		"zip with a short size":    inDirectory(21, 0),
		"long gzip comment":        commented.Bytes(),
		"tar after the end":        slices.Concat(notes, packed),
		"tar after a lone block":   slices.Concat(notes[:1536], packed),
		"tar after junk":           slices.Concat(notes[:1024], noise(1024), packed),
		"tar with a wrong sum":     slices.Concat(notes[:1024], []byte("b"), packed[1:]),
		"zip deep in a member":     mt.Zip(named("setup", slices.Concat(noise(600000), mt.Zip(file)))),
		"7z after a false magic":   slices.Concat([]byte("MZ7z\xbc\xaf\x27\x1c"), noise(99), mt.SevenZip(file)),
		"PDF deep in a solid RAR":  mt.SolidRAR(named("a", noise(40000)), named("b", pdf)),
		"PDF deep in a long noise": mt.Gzip(slices.Concat(noise(700000), pdf, noise(700000))),
	} {
		t.Run(name, func(t *testing.T) { walkMessage(attach("file", data)).wantAmong(t, pdf) })
	}
}

func TestFalseSizesAreRefusedBeforeTheyAreAllocated(t *testing.T) {
	const many = "\xf0\xff\xff\xff\x0f"
	inputs := map[string][]byte{
		"xz dictionary": []byte("\xfd7zXZ\x00\x00\x00\xff\x12\xd9\x41\x02\x00\x21\x01\x28\x00\x00\x00\xe6\xa0\x11\xb3\x00"),
		"zstd window":   []byte("\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a"),
	}
	for name, header := range map[string]string{
		"files":      "\x01\x05" + many + "\x00\x00",
		"streams":    "\x01\x04\x06\x00" + many + "\x0a\x01",
		"properties": "\x01\x04\x07\x0b\x01\x00\x01\x21\x21" + many,
		"members":    "\x01\x04\x07\x0b\x01\x00\x01\x01\x00\x0c\x01\x00\x08\x0d" + many + "\x09",
	} {
		inputs["7z "+name], inputs["packed 7z "+name] = mt.SevenZipWithHeader([]byte(header), false), mt.SevenZipWithHeader([]byte(header), true)
	}
	for name, data := range inputs {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := walkMessage(attach("file", data))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; len(got.unread) == 0 || allocated > 2<<20 {
			t.Errorf("%s: %d bytes allocated, unread %q", name, allocated, got.unread)
		}
	}
}

func TestLogsCostTimeButNoBudget(t *testing.T) {
	log := bytes.Repeat([]byte("2026-01-05T09:00:00Z host service: all is well\n"), 2*testBudget/47)
	walkMessage(attach("a.zip", sizedZip(named("a.log", log)))).wantOnly(t)
	mentions := slices.Concat(log[:testBudget/2], []byte("sent %PDF-1.4\n"), log[testBudget/2:], []byte("body "), mt.Base64(pdf), []byte("\n"))
	walkMessage(attach("a.log.gz", mt.Gzip(mentions))).wantOnly(t, pdf)
}

func TestDecoysDoNotUseUpTheLikeliestGuesses(t *testing.T) {
	text := "Password: Xy-4711\n"
	for i := range 60 {
		text += fmt.Sprint("word", i, " ")
	}
	var files []mt.File
	for salt := range byte(6) {
		files = append(files, named("a.7z", mt.SaltedSevenZip(salt, named("a.pdf", noise(99)))))
	}
	got := walkMessage(mt.Message("s", text, append(files, named("a.zip", mt.AESZip("Xy-4711", named("a.pdf", pdf))))...))
	if got.wantAmong(t, pdf); len(got.unread) > 0 {
		t.Errorf("unread %q", got.unread)
	}

	// These guesses are charged for and never tried.
	var counts []int
	w, o := mime.NewWalker(testLimits), &outcome{budget: budget{testBudget}}
	v := o.visitor()
	v.PDF = func(p mime.PDF) { counts = append(counts, len(w.Passwords(p))) }
	w.Message(attachMany(text, 1000), &o.budget, v)
	if counts[0] != testLimits.Guesses || counts[100] != 3 || counts[999] != 0 {
		t.Errorf("the files get %d, %d and %d guesses", counts[0], counts[100], counts[999])
	}
	wantMention(t, o.unread, "too many locked files")
}

func attachMany(text string, count int) []byte {
	return mt.Message("s", text, named("a.tgz", mt.Gzip(mt.Tar(slices.Repeat([]mt.File{named("a.pdf", pdfWith(nil))}, count)...))))
}
