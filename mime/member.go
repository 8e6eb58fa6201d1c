package mime

import (
	"bytes"
	"errors"
	"io"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
)

var errNotSniffed = errors.New("is too large to look into every member; those named as PDFs or containers were read")

// members walks the files of the container f.
func (w *Walker) members(list container.Members, f file, at Place) {
	inside := at.Enter(f.label())
	for m, err := range list {
		switch {
		case errors.Is(err, container.ErrLocked):
			w.report(Locked, f, at, err)
		case errors.Is(err, container.ErrTooLarge):
			w.report(Unread, f, at, err)
		case err != nil:
			w.report(Skipped, f, at, err)
		case m.Text:
			if w.visitor.text != nil {
				w.visitor.text(plainText(m.Data, m.Type, ""))
			}
		default:
			// Even an empty member takes time, and a few bytes can list one.
			if err := w.meter.pass(headSize, false); err != nil {
				w.report(Unread, f, at, err)
				return
			}
			if !w.member(m, inside) {
				w.report(Skipped, f, at, errNotSniffed)
			}
		}
		if w.stopped {
			return
		}
	}
}

// member walks one file of a container. It returns false if it left the file
// out because it is costly to reach and its name suggests nothing.
func (w *Walker) member(m container.Member, at Place) bool {
	f := file{name: m.Name, mediaType: firstWord(m.Type), data: m.Data}
	if m.Open == nil {
		w.show(f, f.data)
		if f.deservesUnpacking(headOf(f.data)) && w.admit(at) && w.mayPass(f, at) {
			w.file(f, at)
		}
		return true
	}
	if !f.isPromising() && !w.meter.detour(m.Detour) {
		w.show(f, nil)
		return false
	}
	r, err := w.openMember(m)
	if err != nil {
		w.show(f, nil)
		w.lost(f, at, err)
		return true
	}
	return w.sniff(f, m, r, at)
}

// mayPass charges for searching a stored member, since members can overlap.
func (w *Walker) mayPass(f file, at Place) bool {
	err := w.meter.pass(int64(len(f.data)), false)
	if err != nil {
		w.report(Unread, f, at, err)
	}
	return err == nil
}

func (w *Walker) openMember(m container.Member) (io.Reader, error) {
	if err := w.meter.pass(m.Detour, m.Slow); err != nil {
		return nil, err
	}
	r, err := m.Open()
	return meteredReader{r, &w.meter, m.Slow}, err
}

// sniff reads the head of a member, and the rest only if it could lead to a
// PDF. Its result is that of member.
func (w *Walker) sniff(f file, m container.Member, r io.Reader, at Place) bool {
	head := w.buffers.take(headSize)[:headSize]
	defer w.buffers.give(head)
	n, err := fill(r, head)
	head = head[:n]
	w.show(f, head)
	if !f.deservesUnpacking(head) {
		if err != nil && !errors.Is(err, io.EOF) {
			w.lost(f, at, err)
		}
		return true
	}
	if m.Slow && !f.isPromising() && !hintsAtPDF(head) && !w.meter.detour(m.Size) {
		return false
	}
	if !w.admit(at) {
		return true
	}
	if err != nil {
		r = container.Failing(err)
	}
	r = io.MultiReader(bytes.NewReader(head), r)
	if archive.IsTar(head) && !f.claimsPDF() {
		w.members(archive.Tar(r), f, at)
	} else {
		w.unpack(f, r, m.Size, at)
	}
	return true
}

func (w *Walker) unpack(f file, r io.Reader, size int64, at Place) {
	before := w.pdfs
	f.data, f.cut = w.readAll(r, size)
	atLimit := errors.As(f.cut, new(limitError))
	if !atLimit {
		w.file(f, at)
	}
	if f.cut != nil && w.pdfs == before {
		w.lost(f, at, f.cut)
	}
	if w.pdfs == before {
		w.meter.Refund(int64(len(f.data)))
	}
	w.buffers.give(f.data)
}

// lost reports a member that could not be read.
func (w *Walker) lost(f file, at Place, err error) {
	// macOS adds a ._ twin of each file to its archives.
	isPDF := f.claimsPDF() && !isAppleDoubleName(f.name)
	switch locked := errors.Is(err, container.ErrLocked); {
	case locked && (isPDF || f.claimsContainer()):
		w.report(Locked, f, at, err)
	case isPDF:
		w.report(Unread, f, at, err)
	default:
		w.report(Skipped, f, at, err)
	}
}

func (w *Walker) show(f file, data []byte) {
	if w.visitor.Member != nil {
		w.visitor.Member(f.label(), data)
	}
}
