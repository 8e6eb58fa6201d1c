package dovecot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
)

// A dbox file starts with a line of its own. Each message then has a line with
// its size, its bytes, metadataMagic, and lines of metadata up to an empty one.
var (
	fileLine    = regexp.MustCompile(`^[12]( [A-Z][0-9a-fA-FX]+)* M[0-9a-f]+( [A-Z][0-9a-fA-FX]+)* *\n`)
	messageLine = regexp.MustCompile(`^\x01\x02[NE] .{8} ([0-9A-Fa-f]{16}).*\n`)
)

const metadataMagic = "\n\x01\x03\n"

// IsDbox reports whether head starts an sdbox or mdbox file.
func IsDbox(head []byte) bool { return fileLine.Match(head) }

// Message is one message of a dbox file.
type Message struct {
	// Data may be compressed or encrypted. It is nil if TooLarge.
	Data     []byte
	TooLarge bool
	// GUID is the name by which doveadm finds it.
	GUID string
	// Detached says that its attachments are in other files.
	Detached bool
}

// Messages yields the messages of a dbox file. Only the index knows which are
// expunged, so those come too until 'doveadm purge' has run. An error is the last value.
func Messages(file *bufio.Reader, maxSize int64) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		if _, err := file.ReadSlice('\n'); err != nil {
			yield(Message{}, err)
			return
		}
		for count := 1; ; count++ {
			if _, err := file.Peek(1); errors.Is(err, io.EOF) {
				return
			}
			m, err := readMessage(file, maxSize)
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			if err != nil {
				err = fmt.Errorf("not read from message %d on: %w; scan it again, and if it is damaged, 'doveadm force-resync' repairs it", count, err)
			}
			if !yield(m, err) || err != nil {
				return
			}
		}
	}
}

var errNotDbox = errors.New("it breaks the dbox format")

func readMessage(file *bufio.Reader, maxSize int64) (m Message, err error) {
	line, err := file.ReadSlice('\n')
	if err != nil {
		return m, err
	}
	match := messageLine.FindSubmatch(line)
	if match == nil {
		return m, errNotDbox
	}
	size, err := strconv.ParseInt(string(match[1]), 16, 64)
	if err != nil {
		return m, errNotDbox
	}
	if m.TooLarge = size > maxSize; m.TooLarge {
		_, err = io.CopyN(io.Discard, file, size)
	} else {
		m.Data = make([]byte, size)
		_, err = io.ReadFull(file, m.Data)
	}
	if err == nil {
		err = m.readMetadata(file)
	}
	return m, err
}

func (m *Message) readMetadata(file *bufio.Reader) error {
	magic := make([]byte, len(metadataMagic))
	if _, err := io.ReadFull(file, magic); err != nil {
		return err
	}
	if string(magic) != metadataMagic {
		return errNotDbox
	}
	for {
		line, err := file.ReadSlice('\n')
		if len(line) > 0 && line[0] == 'X' {
			m.Detached = true
		}
		if guid, found := bytes.CutPrefix(line, []byte("G")); found {
			m.GUID = string(bytes.TrimSpace(guid))
		}
		isEnd := len(line) == 1
		for errors.Is(err, bufio.ErrBufferFull) { // a list of many attachments
			_, err = file.ReadSlice('\n')
		}
		if err != nil || isEnd {
			return err
		}
	}
}
