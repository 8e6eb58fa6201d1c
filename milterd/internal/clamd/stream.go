package clamd

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/emersion/go-message/textproto"

	"pdfverdict/milterd/internal/intake"
	"pdfverdict/mime"
)

const (
	// maxPiece is the most memory that a client gets by only announcing a chunk.
	maxPiece = 1 << 20
	// maxHeader is how far into a message we look for the fields that name it.
	maxHeader = 64 << 10
)

var errCutOff = errors.New("a clamd client hung up in the middle of a stream")

// readStream fills the message from the chunks that follow INSTREAM. Past a
// limit it still reads to the end, because clients write everything before they read.
func readStream(in *bufio.Reader, m *intake.Message) error {
	m.Clamd = true
	err := readChunks(in, func(size int) error { return m.Fill(in, size) })
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	if err == nil {
		describe(m)
	}
	return err
}

// readChunks has take read the content. Each chunk starts with its length in
// four bytes, and an empty one ends the stream.
func readChunks(in io.Reader, take func(size int) error) error {
	var length [4]byte
	for {
		if _, err := io.ReadFull(in, length[:]); err != nil {
			return err
		}
		left := int(binary.BigEndian.Uint32(length[:]))
		if left == 0 {
			return nil
		}
		for ; left > 0; left -= maxPiece {
			if err := take(min(left, maxPiece)); err != nil {
				return err
			}
		}
	}
}

// describe notes what the milter learns from the MTA: that this is a message, and which.
func describe(m *intake.Message) {
	head := m.Bytes()
	head = mime.TrimSeparator(head[:min(len(head), maxHeader)]) // Exim sends an mbox of one message
	if m.Bare = !startsWithField(head); m.Bare {
		return
	}
	header, _ := textproto.ReadHeader(bufio.NewReaderSize(bytes.NewReader(head), 256)) // the fields before a fault will do
	m.Subject, m.From, m.MessageID = header.Get("Subject"), header.Get("From"), header.Get("Message-ID")
}

// startsWithField accepts any name, since a sender chooses the fields that come first.
// Otherwise a message could pose as a file, and its parts would not be walked.
func startsWithField(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	name, _, found := bytes.Cut(line, []byte(":"))
	name = bytes.TrimRight(name, " \t")
	return found && len(name) > 0 && bytes.IndexByte(line, 0) < 0 &&
		!bytes.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' })
}
