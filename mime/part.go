package mime

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
)

const (
	// maxHeader and maxStrayLines bound what go-message is given of one header.
	maxHeader     = 512 << 10
	maxStrayLines = 16
)

// part is a message or one of its parts, as go-message reads it.
type part struct {
	message.Header
	body []byte // not decoded
	// refused runs from the first line of the header that go-message refused
	// to the end of the part. Some clients start the body there.
	refused []byte
}

// readMessage forgives what editors and exports do to a saved message.
func readMessage(text []byte) part {
	return readPart(TrimSeparator(withLineFeeds(bytes.TrimPrefix(text, []byte(byteOrderMark)))))
}

// readPart lets go-message read a header, and start again after each line that
// it refuses.
func readPart(text []byte) part {
	head := text[:min(len(text), maxHeader)]
	source := bytes.NewReader(head)
	lines := bufio.NewReaderSize(source, 512)
	var p part
	for range maxStrayLines {
		start := len(head) - source.Len() - lines.Buffered()
		header, err := textproto.ReadHeader(lines)
		end := len(head) - source.Len() - lines.Buffered()
		if end == maxHeader {
			return part{body: text}
		}
		if p.addFields(header); err == nil {
			if p.body = text[end:]; hasBareReturn(text[:end]) {
				p.refused = text // to some clients that is a line end
			}
			return p
		}
		if p.refused == nil {
			p.refused = text[start+lastFieldStart(text[start:end]):]
		}
	}
	if p.body = p.refused; hasBareReturn(head) {
		p.refused = text
	}
	return p
}

func (p *part) addFields(header textproto.Header) {
	if p.Len() == 0 {
		p.Header.Header = header
		return
	}
	for fields := header.Fields(); fields.Next(); {
		p.Add(fields.Key(), fields.Value())
	}
}

// lastFieldStart returns where the last line that is not indented starts.
func lastFieldStart(header []byte) int {
	start := len(header)
	for start > 0 {
		start = bytes.LastIndexByte(header[:start-1], '\n') + 1
		if !isBlank(header[start]) {
			break
		}
	}
	return start
}

// piece is what lies between two delimiters of a multipart.
type piece struct {
	text   []byte
	isPart bool // and not the text before or after the parts
	isLast bool // no delimiter ends it
}

// split yields the pieces of a multipart. It goes on after the closing
// delimiter, as some clients do.
func split(body []byte, boundary string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for isPart := false; ; {
			lines := dashedLines{text: body, prefix: []byte("--" + boundary)}
			// Each delimiter gets a new reader. Once one has read a part, it fails on
			// a line such as "--boundary-2", which a new one skips as clients do.
			_, err := textproto.NewMultipartReader(&lines, boundary).NextPart()
			if err != nil && !errors.Is(err, io.EOF) {
				yield(piece{body, isPart, true})
				return
			}
			if !yield(piece{trimLineEnd(body[:lines.start]), isPart, false}) {
				return
			}
			body, isPart = body[lines.end:], err == nil
		}
	}
}

// dashedLines gives go-message only the lines that start like a delimiter, one
// at a time and each with an empty header. That spares it copying every
// attachment twice, and tells us where it stopped.
type dashedLines struct {
	text, prefix []byte
	start, end   int // of the line that was given last
}

func (d *dashedLines) Read(p []byte) (int, error) {
	const emptyHeader = "\r\n\r\n"
	for {
		// Base64 has no dashes, so this search runs at the speed of memory.
		at := bytes.Index(d.text[d.end:], d.prefix)
		if at < 0 {
			return 0, io.EOF
		}
		d.start = d.end + at
		line, rest := cutLine(d.text[d.start:])
		d.end = len(d.text) - len(rest)
		if (d.start == 0 || d.text[d.start-1] == '\n') && len(line)+len(emptyHeader) <= len(p) {
			return len(append(append(p[:0], line...), emptyHeader...)), nil
		}
	}
}
