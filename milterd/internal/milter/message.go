package milter

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/policy"
)

var errTooManyConnections = errors.New("overload: more connections than limits.connections")

// message is a message as it arrives. Past a limit its content is dropped, but
// its envelope and forged headers are still noted.
type message struct {
	host      string
	queueID   string
	envelope  policy.Envelope
	subject   string
	from      string
	messageID string
	forged    forgedHeaders

	content content
	size    int64
	maxSize config.Size
	inBody  bool
	trouble error // why we could not take it
	judged  bool
}

func (m *message) tooLarge() bool { return m.size > int64(m.maxSize) }

func (m *message) giveUp(trouble error) {
	m.trouble = trouble
	m.content.release()
}

// maxRecipients is a hundred times what Postfix allows by default.
const maxRecipients = 100_000

func (m *message) addRecipient(address string) {
	if len(m.envelope.Recipients) == maxRecipients {
		m.giveUp(errors.New("overload: too many recipients"))
		return
	}
	m.envelope.Recipients = append(m.envelope.Recipients, address)
}

// addHeader restores the header's line. MTAs send a folded value with bare line feeds.
func (m *message) addHeader(name, value string) {
	switch {
	case m.subject == "" && strings.EqualFold(name, "Subject"):
		m.subject = value
	case m.from == "" && strings.EqualFold(name, "From"):
		m.from = value
	case m.messageID == "" && strings.EqualFold(name, "Message-ID"):
		m.messageID = value
	default:
		m.forged.note(name)
	}
	value = strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\n", "\r\n")
	space := m.extend(len(name) + len(": ") + len(value) + len("\r\n"))
	for _, piece := range []string{name, ": ", value, "\r\n"} {
		space = space[copy(space, piece):]
	}
}

func (m *message) readBody(in *bufio.Reader, size int) error {
	if !m.inBody {
		m.inBody = true
		copy(m.extend(len("\r\n")), "\r\n")
	}
	space := m.extend(size)
	if space == nil {
		_, err := in.Discard(size)
		return err
	}
	_, err := io.ReadFull(in, space)
	return err
}

// extend returns the space for the next bytes, or nil if they are to be dropped.
func (m *message) extend(size int) []byte {
	m.size += int64(size)
	if m.tooLarge() {
		m.content.release()
		return nil
	}
	if m.trouble != nil {
		return nil
	}
	space, err := m.content.extend(size)
	if err != nil {
		m.giveUp(err)
	}
	return space
}
