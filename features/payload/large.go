package payload

import (
	"errors"
	"io"
)

// LargeText reads a file that is too large to keep, up to limit bytes, and
// reports its size and whether all of it is plain text, such as a table or a log.
func LargeText(name string, file io.Reader, limit int64) (size int64, plain bool) {
	const windowSize, overlap = 64 << 10, 32 // no mark is longer than the overlap
	window := make([]byte, windowSize)
	for kept := 0; size <= limit; kept = copy(window, window[windowSize-overlap:]) {
		n, err := fill(window[kept:], file)
		text := window[:kept+n]
		if size == 0 && !startsAsPlainText(name, text) || !isPlainText(text) {
			return size, false
		}
		if size += int64(n); err != nil {
			return size, errors.Is(err, io.EOF) && size <= limit
		}
	}
	return size, false
}

// fill is io.ReadFull, except that it keeps the end of a file apart from one that is cut short.
func fill(buffer []byte, file io.Reader) (size int, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = file.Read(buffer[size:])
		size += n
	}
	return size, err
}

func startsAsPlainText(name string, head []byte) bool {
	switch parseName(name).ending {
	case "csv", "tsv", "txt", "log", "dat", "json", "xml":
		_, recognised := Judge(name, head)
		return recognised
	}
	return false
}

// isPlainText rules out what Judge looks for past a file's start, and a PDF or a message inside it.
func isPlainText(data []byte) bool {
	if hasControls(data) {
		return false
	}
	text := lower(data)
	return !contains(text, "cmd|", "msexcel|", "%pdf-", "jvberi0", "endobj", "mime-version", "content-transfer-encoding",
		"<script", ":script", "<hta:", "schemas-microsoft-com", "/1999/xhtml", "/2000/svg")
}
