package mime

import (
	"bytes"
	"iter"
	"slices"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/outlook"
	"pdfverdict/mime/transfer"
)

const (
	// minEncoded is less than any PDF takes in base64, packed or not.
	minEncoded = 100
	// encodedHead decodes to the kilobyte in which viewers look for a PDF's header.
	encodedHead = 1500
	// longEncodedHead reaches the mark of a disk image, and the end of the XML tokens that fill logs.
	longEncodedHead = 64 << 10
	// maxJunk is how much may lie between two runs of one file.
	maxJunk = 16
)

// sweep walks the files that f carries without being a container of any known
// kind: in a calendar invite, an electronic invoice, a data: URL, a PEM file or
// a notebook. It goes by content alone.
func (w *Walker) sweep(f file, at Location) {
	if !f.isSourceCode() {
		for start, end := range rawPDFs(f.data) {
			if w.countPart(at.deeper()) {
				w.found(file{data: f.data[start:end], cut: f.cut}, f.inside(at).within(f.data, end))
			}
		}
	}
	w.sweepEncoded(f, at)
}

func (w *Walker) sweepEncoded(f file, at Location) {
	text, inside := f.data, f.inside(at)
	if w.visitor.text != nil {
		return
	}
	if IsUTF16(text) && w.mayReread(text, inside) {
		// The mark may be a decoy, so the text is also swept as it is.
		inside.rereading = true
		w.sweepEncoded(file{data: narrowed(text)}, inside)
	}
	inside.rereading = inside.rereading || bytes.Contains(text, []byte("begin-base64"))
	w.uuencoded(text, file{}, inside)
	w.embeddedInRTF(text, inside)
	w.escapedPDFs(text, inside)
	inside.guessed = true
	done := 0
	for start, end := range encodedFiles(text) {
		if start < done || !w.countPart(inside) {
			continue
		}
		done = end
		guess := file{name: nameBefore(text[:start]), isGuess: true}
		if f.isBody && guess.name == "" {
			guess.name = f.name
		}
		if transfer.IsHexPDF(text[start:end]) {
			run := transfer.Unescape(text[start:end])
			w.decodeInto(len(run)/2, guess, inside, w.attachment(inside.within(text, end)), func(dst []byte) []byte { return transfer.Hex(dst, run) })
			continue
		}
		// Programs skip junk in base64, so the file may go on in the next run.
		whole := false
		w.decode(transfer.Unescape(text[start:end]), base64, guess, inside, func(f file) {
			if !whole && !f.looksWhole() {
				done = end + adjoiningRuns(text[end:])
			}
			if whole = done == end; whole {
				w.attachment(inside.within(text, end))(f)
			}
		})
		if done > end {
			w.decode(transfer.Unescape(text[start:done]), base64, guess, inside, w.attachment(inside.within(text, done)))
		}
	}
}

func (w *Walker) embeddedInRTF(text []byte, at Location) {
	for object := range transfer.RTFObjects(text) {
		if !w.countPart(at) {
			return
		}
		w.decodeInto(len(object)/2, file{}, at, func(f file) {
			// A short header of Word's comes before a compound file.
			f.data = f.data[max(bytes.Index(headOf(f.data), []byte(outlook.CompoundMagic)), 0):]
			w.attachment(at.closed())(f)
		}, func(dst []byte) []byte { return transfer.Hex(dst, object) })
	}
}

func (w *Walker) escapedPDFs(text []byte, at Location) {
	for url := range transfer.EscapedPDFs(text) {
		if !w.countPart(at) {
			return
		}
		w.decodeInto(len(url), file{isGuess: true}, at, w.attachment(at.closed()), func(dst []byte) []byte { return transfer.Percent(dst, url) })
	}
}

// rawContainers walks the containers that follow a blank line, as the body of
// a binary part does. Walker.open finds zip, 7z and RAR archives anywhere.
func (w *Walker) rawContainers(text []byte, at Location) {
	for line, rest := cutLine(text); len(rest) > 0; line, rest = cutLine(rest) {
		if len(line) > 0 {
			continue
		}
		f := file{data: rest, isGuess: true}
		if kind := f.format(); (kind.isStream() || kind.wrapsMail()) && w.countPart(at.deeper()) && w.mayReread(rest, at) {
			w.file(f, at.deeper())
		}
	}
}

// inside returns the location of what f carries. The text of a message is no container.
func (f file) inside(at Location) Location {
	if f.name == "" || f.isBody {
		return at.deeper()
	}
	return at.Enter(f.label())
}

// nameBefore returns the file name that a calendar or an XML tag gives just before its base64.
func nameBefore(text []byte) string {
	const reach = 200
	text = text[max(len(text)-reach, 0):]
	if !containsFold(text, "filename") {
		return ""
	}
	return likeliestName(namesIn([]string{string(bytes.ReplaceAll(text, []byte(":"), []byte(";")))}))
}

// encodedFiles yields the start and end of each run of base64 whose start
// decodes to something that may lead to a PDF. A PDF in hex is such a run too.
func encodedFiles(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var p probe
		for run := range transfer.Base64Runs(text) {
			starts := slices.Compact([]int{run.Folded, run.Start, run.PDF})
			choice := slices.IndexFunc(starts, func(start int) bool { return p.startsFile(text[start:run.End]) })
			if choice < 0 && run.End-run.Start >= minEncoded {
				choice = slices.IndexFunc(starts, func(start int) bool { return p.mayHoldFile(text[start:run.End]) })
			}
			if choice >= 0 && !yield(starts[choice], run.End) {
				return
			}
		}
	}
}

// probe decodes the starts of runs into one buffer.
type probe struct{ buffer []byte }

func (p *probe) head(run []byte, size int) file {
	p.buffer = transfer.Base64(p.buffer[:0], transfer.Unescape(run[:min(len(run), size)]))
	return file{data: p.buffer}
}

func (p *probe) startsFile(run []byte) bool {
	f := p.head(run, minEncoded)
	// A disk image starts with 32 KiB of zeros.
	if len(run) >= longEncodedHead && len(bytes.TrimLeft(f.data, "\x00")) == 0 {
		f = p.head(run, longEncodedHead)
	}
	return startsAsPDF(f.data) || f.format() != noFormat || transfer.IsHexPDF(run)
}

func (p *probe) mayHoldFile(run []byte) bool {
	f := p.head(run, encodedHead)
	if f.deservesUnpacking() || bytes.Contains(f.data, []byte(transfer.PDFInBase64)) {
		return true
	}
	// The envelope of an electronic invoice carries XML, which has attachments of its own.
	return isXML(f.data) && (len(run) > longEncodedHead || hasFileMark(p.head(run, longEncodedHead).data))
}

// adjoiningRuns returns the length of the runs that start text, with the junk between them.
func adjoiningRuns(text []byte) (end int) {
	const reach = 4 * maxJunk
	if !hasRun(text[:min(len(text), reach)]) {
		return 0
	}
	for run := range transfer.Base64Runs(text) {
		if run.Start > end+maxJunk {
			break
		}
		end = run.End
	}
	return end
}

func hasRun(text []byte) bool {
	for range transfer.Base64Runs(text) {
		return true
	}
	return false
}

// hasFileMark reports whether a PDF or a container may start somewhere in data.
func hasFileMark(data []byte) bool {
	if hasAnyPrefix(data, transfer.RTFMagic) || bytes.Contains(data, []byte(markHeader)) || archive.HasZipMember(data) || archive.Find(data) >= 0 {
		return true
	}
	for range transfer.UUBlocks(data) {
		return true
	}
	for range encodedFiles(data) {
		return true
	}
	for range transfer.EscapedPDFs(data) {
		return true
	}
	return IsUTF16(data) && hasFileMark(narrowed(data))
}
