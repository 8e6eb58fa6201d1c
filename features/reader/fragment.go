package reader

import (
	"bytes"
	"errors"
	"io"

	"pdfverdict/features/reader/inflate"
)

// isFragment reports whether the file is only the start of a PDF, such as a
// bounce returns: it has no end, and no trailer in it leads to any pages.
func (f *File) isFragment() bool {
	return len(f.entries) > 0 && f.endsEarly() && (!f.mayHaveTrailer() || f.Dict(f.Catalog()["Pages"]) == nil)
}

func (f *File) endsEarly() bool {
	const usualTail = 1024
	return !bytes.Contains(f.data[max(0, len(f.data)-usualTail):], []byte("%%EOF"))
}

func (f *File) mayHaveTrailer() bool {
	return len(f.trailers) > 0 || bytes.Contains(f.data, []byte("trailer"))
}

// isCutOff reports whether the file ends inside e. Nobody can read more of it
// than we do.
func (f *File) isCutOff(e *entry) bool {
	if e.packed {
		return false
	}
	if e.dataStart > 0 {
		return e.dataEnd >= len(f.data)-len("\r\n")
	}
	return e.open && e.offset+e.size == len(f.data)
}

// isDueToTheCut reports whether a stream failed only because the file ends
// early. An encrypted file loses its key with its trailer.
func (f *File) isDueToTheCut(s *Stream, err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF) && f.isCutOff(s.entry) ||
		errors.Is(err, inflate.ErrCorrupt) && s.entry.marks&markObjectStream != 0 && f.endsEarly() && !f.mayHaveTrailer()
}
