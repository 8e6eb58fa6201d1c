package mime

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// ErrTooLarge stands for a message of an mbox that is past the size limit.
var ErrTooLarge = errors.New("the message is too large")

// maxSeparator is enough to see a From line and the start of the next.
const maxSeparator = 1024

// LooksLikeMbox reports whether head, the first few kilobytes of a file,
// starts an mbox.
func LooksLikeMbox(head []byte) bool { return startsWithSeparator(trimLead(head)) }

// TrimSeparator returns a message without the From line that an mbox puts before it.
func TrimSeparator(message []byte) []byte {
	if startsWithSeparator(message) {
		_, message = cutLine(message)
	}
	return message
}

// startsWithSeparator tells the From line of an mbox from prose that its
// writer forgot to quote: it has a time or no more than a sender, and a header
// field follows it. "From :" starts a field in the obsolete syntax.
func startsWithSeparator(text []byte) bool {
	text, ok := bytes.CutPrefix(text, []byte("From "))
	if !ok || hasAnyPrefix(bytes.TrimLeft(text, " \t"), ":") {
		return false
	}
	line, rest := cutLine(text)
	next, _ := cutLine(rest)
	_, _, isField := splitField(next)
	return isField && (hasTime(line) || !bytes.Contains(bytes.TrimSpace(line), []byte(" ")))
}

func hasTime(line []byte) bool {
	for i := 1; i+2 < len(line); i++ {
		if line[i] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+2]) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Mbox yields the messages of an mbox one at a time, each in memory of its own
// and with its >From lines unquoted. A message of more than maxSize bytes
// yields ErrTooLarge and the next follows; any other error is the last.
func Mbox(r io.Reader, maxSize int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		box := mboxReader{in: bufio.NewReaderSize(r, 256<<10), maxSize: maxSize}
		for {
			err := box.readMessage()
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, err)
				return
			}
			message := trimSeparatingLine(box.message)
			switch {
			case box.overflowed || int64(len(message)) > maxSize:
				if !yield(nil, ErrTooLarge) {
					return
				}
			case len(trimLead(message)) > 0:
				if !yield(bytes.Clone(message), nil) {
					return
				}
			}
			if err != nil {
				return
			}
		}
	}
}

type mboxReader struct {
	in         *bufio.Reader
	maxSize    int64
	message    []byte
	overflowed bool
}

// readMessage reads up to and including the next From line.
func (m *mboxReader) readMessage() error {
	m.message, m.overflowed = m.message[:0], false
	for {
		ahead, err := m.in.Peek(maxSeparator)
		if err != nil && (len(ahead) == 0 || !errors.Is(err, io.EOF)) {
			return err
		}
		if len(m.message) == 0 {
			ahead = bytes.TrimPrefix(ahead, []byte(byteOrderMark))
		}
		if startsWithSeparator(ahead) {
			_, err := m.in.ReadSlice('\n')
			return err
		}
		if len(ahead) > 0 && ahead[0] == '>' && bytes.HasPrefix(bytes.TrimLeft(ahead, ">"), []byte("From ")) {
			_, _ = m.in.Discard(1) // it was just peeked
		}
		if err := m.readLine(); err != nil {
			return err
		}
	}
}

func (m *mboxReader) readLine() error {
	for {
		piece, err := m.in.ReadSlice('\n')
		if int64(len(m.message)+len(piece)-len("\r\n")) > m.maxSize {
			m.overflowed = true
		}
		if !m.overflowed {
			m.message = append(m.message, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// trimSeparatingLine drops the blank line that an mbox adds to each message.
func trimSeparatingLine(message []byte) []byte {
	if rest := trimLineEnd(message); bytes.HasSuffix(rest, []byte("\n")) {
		return rest
	}
	return message
}

func trimLineEnd(text []byte) []byte {
	if line, ok := bytes.CutSuffix(text, []byte("\n")); ok {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return text
}
