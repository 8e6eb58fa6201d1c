package mime

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"pdfverdict/mime/container"
)

// memberCost is the time that even an empty member takes, in unpacked bytes.
const memberCost = 2 << 10

// openContainer is a container that is being walked. Its data may be only the head.
type openContainer struct {
	file
	kind format
	at   Location
}

// members walks the files of a container.
func (w *Walker) members(outer openContainer, list container.Members) {
	if w.visitor.text != nil && !outer.kind.wrapsMail() {
		return
	}
	for m, err := range list {
		switch {
		case err != nil:
			w.lostList(outer, err)
		case m.Text:
			if w.visitor.text != nil {
				w.visitor.text(plainText(m.Data, m.Type, ""))
			}
		default:
			w.member(outer, m)
		}
		// The refusal may have gone to a decompressor that was only reading ahead.
		if w.meter.isSpent() && !w.stopped {
			w.report(Unread, outer.file, outer.at, errTooLong)
		}
		if w.stopped || w.meter.isSpent() {
			return
		}
	}
}

// inside returns the location of a container's members.
func (c openContainer) inside() Location { return c.at.Enter(c.label()).closed() }

// member walks one file of a container.
func (w *Walker) member(outer openContainer, m container.Member) {
	f := file{name: m.Name, mediaType: firstWord(m.Type), data: m.Data}
	var err error
	if m.Open != nil {
		err = w.unpackMember(outer, m, f)
	} else if err = w.meter.chargeUnpacked(memberCost + int64(len(m.Data))); err == nil {
		w.showMember(f, f.data)
		if !f.isPassedOver() && w.countMember(f, outer.inside()) {
			w.file(f, outer.inside())
		}
	}
	if err != nil {
		w.lostMember(outer, f, err)
	}
}

// countMember counts only PDFs and containers as parts.
func (w *Walker) countMember(f file, at Location) bool {
	return !f.deservesUnpacking() || w.countPart(at)
}

// isPassedOver reports whether the head is all that is read of a member. That
// holds for pictures, sound and video, and for the text of Office documents.
func (f file) isPassedOver() bool {
	isOfficeText := hasAnyPrefix([]byte(f.name), "word/", "xl/", "ppt/") && strings.HasSuffix(f.name, ".xml") &&
		isXML(f.data) && !strings.Contains(f.name, "/embeddings/")
	return (isOfficeText || isMedia(f.data)) && !f.deservesUnpacking()
}

// unpackMember returns why some of the member was not read.
func (w *Walker) unpackMember(outer openContainer, m container.Member, f file) error {
	r, err := w.openMember(m)
	if err != nil {
		w.showMember(f, nil)
		return err
	}
	defer w.meter.Refund(m.Dictionary)

	head := getBuffer(headSize)[:headSize]
	defer putBuffer(head)
	n, err := container.Fill(r, head)
	f.data = head[:n]
	w.showMember(f, f.data)
	if err != nil {
		r = container.Failing(err)
	}
	r = io.MultiReader(bytes.NewReader(f.data), r)

	switch kind := f.format(); {
	case w.laterVolume(f) != nil:
		return w.unpack(outer, f, r, m.Size)
	case f.isPassedOver() || m.Sparse && m.Size > maxSparse && !f.deservesUnpacking():
		return ignoreEOF(err)
	case !w.countMember(f, outer.inside()):
		return nil
	case kind.isStream() && !f.mayBeMoreThan(kind):
		inner := openContainer{f, kind, outer.inside()}
		inner.at.continues = outer.at.continues
		w.members(inner, w.listStream(kind, f.name, f.data, r))
		return nil
	case f.claimsPDFOrContainer() && extension(f.name) != ".eml" || kind != noFormat || startsAsPDF(f.data):
		return w.unpack(outer, f, r, m.Size)
	default:
		return w.search(outer, f, r)
	}
}

// maxSparse is the size above which a sparse file is taken to be mostly holes.
const maxSparse = 64 << 20

// mayBeMoreThan reports whether the name or the head promises a PDF or an
// archive other than the stream that the file starts as.
func (f file) mayBeMoreThan(kind format) bool {
	ending := extension(f.name)
	return f.claimsPDF() || startsAsPDF(f.data) || ending == ".zip" || ending == ".rar" || ending == ".7z" ||
		volumeOf(f) != nil && kind != foreignFormat
}

// openMember charges for a member's stated size before it unpacks any, so a
// bomb that states its true size is refused at no cost. The caller refunds the dictionary.
func (w *Walker) openMember(m container.Member) (io.Reader, error) {
	prepaid := m.Size
	if m.Stored || m.Sparse {
		prepaid = 0
	}
	if err := w.meter.chargeUnpacked(memberCost + m.Setup + prepaid); err != nil {
		return nil, err
	}
	if err := w.meter.chargeMemory(m.Dictionary); err != nil {
		return nil, err
	}
	r, err := m.Open()
	switch {
	case err != nil:
		w.meter.Refund(m.Dictionary)
		return nil, err
	case m.Stored:
		return r, nil
	}
	return &meteredReader{r, &w.meter, prepaid}, nil
}

// unpack walks a member from memory, and returns why that was not all of it.
// A PDF that was found carries that reason itself.
func (w *Walker) unpack(outer openContainer, f file, r io.Reader, size int64) (err error) {
	before, at := w.pdfs, outer.inside()
	f.data, err = w.readAll(r, size)
	defer putBuffer(f.data)
	if errors.As(err, new(limitError)) {
		w.meter.Refund(int64(len(f.data)))
		return err
	}
	if err != nil && outer.isAllThere(err) {
		at.unclosed = true
	} else if err != nil {
		f.cut, at.continues = err, err
	}
	if w.file(f, at); w.pdfs == before {
		w.meter.Refund(int64(len(f.data)))
	} else if startsAsPDF(f.data) {
		err = nil
	}
	return err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *Walker) showMember(f file, data []byte) {
	if w.visitor.Member != nil {
		w.visitor.Member(f.label(), data)
	}
}
