package mime

import (
	"bytes"
	"iter"
)

// rawPDFs yields the start and end of each whole PDF in data. Programs that
// write PDFs have pieces of them, which do not count.
func rawPDFs(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := 0; ; {
			at := bytes.Index(data[end:], []byte(markHeader))
			if at < 0 {
				return
			}
			start := end + at
			if end = start + len(markHeader); !leadsToObject(data[end:]) {
				continue
			}
			length, ended := revisionLength(data[start:])
			if !ended {
				return
			}
			// An update need not have a mark at its end.
			for end = start + length; leadsToObject(data[end:]); end += length {
				length, _ = revisionLength(data[end:])
			}
			if pdf := data[start:end]; containsAny(pdf, markObject) && hasRoot(pdf) && !yield(start, end) {
				return
			}
		}
	}
}

func hasRawPDF(data []byte) bool {
	for range rawPDFs(data) {
		return true
	}
	return false
}

// revisionLength goes past the first mark of a PDF's end, or to the end of data.
func revisionLength(data []byte) (length int, ended bool) {
	_, rest, ended := bytes.Cut(data, []byte("%%EOF"))
	return len(data) - len(bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n"))), ended
}

// leadsToObject reports whether an object comes soon, and before the end of a
// program's string or the start of another PDF.
func leadsToObject(data []byte) bool {
	const reach = 1024
	data = bytes.TrimLeft(data, " \r\n")
	head, _, _ := bytes.Cut(data[:min(reach, len(data))], []byte(markBinary))
	head, _, _ = bytes.Cut(head, []byte(markHeader))
	return hasObject(head)
}
