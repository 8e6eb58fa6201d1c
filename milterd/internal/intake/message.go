package intake

import (
	"bufio"
	"errors"
	"io"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/policy"
)

var errTooManyConnections = errors.New("overload: more connections than limits.connections")

// Message is a message as it arrives. Past a limit its content is dropped, but
// the facts about it are still noted.
type Message struct {
	// The protocol fills in what it knows of these, which maillog.Message explains.
	Host, QueueID            string
	Envelope                 policy.Envelope
	Subject, From, MessageID string
	Forged                   int
	// Refusal, if set, is why the message is rejected whatever it holds.
	Refusal string
	// Clamd says that it came by the clamd protocol, and Bare that it is a file and not a message.
	Clamd, Bare bool

	content content
	size    int64
	maxSize config.Size
	trouble error // why we could not take it
	judged  bool
}

// Message returns the message that is arriving, and begins one if need be.
func (c *Conn) Message() *Message {
	if c.current == nil {
		c.inMessage.Store(true)
		limits := c.server.admit(c)
		c.current = &Message{maxSize: limits.MessageSize, content: newContent(c, limits)}
		if !c.admitted {
			c.current.GiveUp(errTooManyConnections)
		}
	}
	return c.current
}

// EndMessage forgets the message, if there is one.
func (c *Conn) EndMessage() {
	if c.current != nil {
		c.release()
		c.current = nil
		c.inMessage.Store(false)
	}
}

// release frees what the message holds, for other mail.
func (c *Conn) release() {
	c.current.content.release()
	if c.admitted {
		c.admitted = false
		c.server.admitted.Add(-1)
	}
}

func (m *Message) tooLarge() bool { return m.size > int64(m.maxSize) }

// Bytes returns what has arrived, or nothing if that was dropped. It is valid until the next call of another method.
func (m *Message) Bytes() []byte { return m.content.bytes }

// GiveUp drops the content for trouble of our own. The client will be asked to retry.
func (m *Message) GiveUp(trouble error) {
	m.trouble = trouble
	m.content.release()
}

// Fill reads the next bytes of the message.
func (m *Message) Fill(in *bufio.Reader, size int) error {
	space := m.Extend(size)
	if space == nil {
		_, err := in.Discard(size)
		return err
	}
	_, err := io.ReadFull(in, space)
	return err
}

// Extend returns the space for the next bytes, or nil if they are to be dropped.
func (m *Message) Extend(size int) []byte {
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
		m.GiveUp(err)
	}
	return space
}
