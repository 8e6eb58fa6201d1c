package milter

import (
	"bufio"
	"errors"
	"strings"

	"pdfverdict/milterd/internal/intake"
)

// message is a message as the MTA sends it, step by step.
type message struct {
	*intake.Message
	forged forgedHeaders
	inBody bool
}

// maxRecipients is a hundred times what Postfix allows by default.
const maxRecipients = 100_000

func (m *message) addRecipient(address string) {
	if len(m.Envelope.Recipients) == maxRecipients {
		m.GiveUp(errors.New("overload: too many recipients"))
		return
	}
	m.Envelope.Recipients = append(m.Envelope.Recipients, address)
}

// addHeader restores the header's line. MTAs send a folded value with bare line feeds.
func (m *message) addHeader(name, colon, value string) {
	switch {
	case m.Subject == "" && strings.EqualFold(name, "Subject"):
		m.Subject = strings.TrimPrefix(value, " ")
	case m.From == "" && strings.EqualFold(name, "From"):
		m.From = strings.TrimPrefix(value, " ")
	case m.MessageID == "" && strings.EqualFold(name, "Message-ID"):
		m.MessageID = strings.TrimPrefix(value, " ")
	default:
		m.forged.note(name)
	}
	value = strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\n", "\r\n")
	space := m.Extend(len(name) + len(colon) + len(value) + len("\r\n"))
	for _, piece := range []string{name, colon, value, "\r\n"} {
		space = space[copy(space, piece):]
	}
}

func (m *message) readBody(in *bufio.Reader, size int) error {
	if !m.inBody {
		m.inBody = true
		copy(m.Extend(len("\r\n")), "\r\n")
	}
	return m.Fill(in, size)
}
