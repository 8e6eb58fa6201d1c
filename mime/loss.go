package mime

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
)

// Loss says what it means that something could not be read.
type Loss int

const (
	// Unread means that a PDF may have gone unseen.
	Unread Loss = iota
	// Locked means that an archive names a PDF, or hides its names, and that
	// no password opened it.
	Locked
	// Skipped means that the recipient can get no PDF out of it either, or
	// that its name or content rules one out.
	Skipped
)

// report tells the visitor that f could not be read. A locked file is only named.
func (w *Walker) report(loss Loss, f file, at Location, err error) {
	text := at.Describe(f.label())
	switch {
	case loss == Locked:
	case errors.Is(err, io.ErrUnexpectedEOF):
		text += ": ends early"
	default:
		text += ": " + err.Error()
	}
	w.visitor.Problem(loss, text)
}

// isAllThere reports whether a container failed only because it ends early,
// with nothing more to come.
func (c openContainer) isAllThere(err error) bool {
	return c.at.continues == nil && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, container.ErrNoList) && c.at.unclosed)
}

// lossOf says what a failure in the container means, whichever member it hit.
func (c openContainer) lossOf(err error) Loss {
	// A quotation of a few lines of base64 is damaged too.
	const maxQuotation = 1 << 10
	switch {
	case isLimit(err):
		return Unread
	case errors.Is(err, container.ErrLocked):
		return Locked
	case errors.Is(err, container.ErrEnveloped), c.isAllThere(err):
		return Skipped
	case (c.kind.wrapsMail() || c.kind == arFormat) && !hasFileMark(c.data):
		return Skipped // these formats pack nothing, so a PDF would show
	// Nothing says that it is a file, and no program gets more out of it.
	case c.at.guessed && archive.IsCorrupt(err):
		return Skipped
	case c.isGuess && len(c.data) < maxQuotation && !errors.Is(err, container.ErrMethod):
		return Skipped
	}
	return Unread
}

func isLimit(err error) bool {
	return errors.As(err, new(limitError)) || errors.Is(err, container.ErrTooLarge)
}

// lostList reports a container whose members could not all be listed.
func (w *Walker) lostList(c openContainer, err error) {
	loss := c.lossOf(err)
	// A file that Outlook wrote has its index anywhere, and a bounce cuts that off.
	if loss == Unread && c.kind == compoundFormat && c.at.unclosed && c.at.continues == nil {
		loss = Skipped
		w.sweep(c.file, c.at)
	}
	w.report(loss, c.file, c.at, err)
}

// lostMember reports a member that could not be read to its end.
func (w *Walker) lostMember(c openContainer, f file, err error) {
	loss := c.lossOf(err)
	// macOS adds a ._ twin of each file to its archives.
	isTwin := strings.HasPrefix(f.name, "__MACOSX/") && strings.HasPrefix(path.Base(f.name), "._")
	isPlain := isTwin || c.kind != compressedFormat && hasPlainName(f.name)
	switch {
	case loss == Locked && (isTwin || !f.claimsPDFOrContainer()):
		loss = Skipped
	case loss == Unread && isPlain && (!isLimit(err) || errors.Is(err, errNoGuesses)):
		loss = Skipped
	case loss == Unread && c.kind == compoundFormat && c.at.unclosed && c.at.continues == nil && !isLimit(err):
		loss = Skipped
	}
	w.report(loss, f, c.inside(), err)
}

// hasPlainName reports whether a file of this name opens in a program that
// offers no PDF, whatever it holds.
func hasPlainName(name string) bool {
	return slices.Contains([]string{
		".txt", ".log", ".csv", ".tsv", ".sql",
		".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".webp",
		".mp3", ".wav", ".m4a", ".flac", ".ogg", ".mp4", ".mov", ".avi", ".mkv",
	}, extension(name))
}
