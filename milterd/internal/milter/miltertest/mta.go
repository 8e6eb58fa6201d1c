// Package miltertest plays the MTA's side of the milter protocol, for tests and
// benchmarks. Start with Dial and MTA.Send. It writes what Postfix writes, in
// pieces of the same size, and heeds the steps that the milter asks for.
package miltertest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	gomilter "github.com/emersion/go-milter"
)

// What Postfix offers by default, and with milter_protocol = 2.
const (
	AllSteps      gomilter.OptProtocol = 1<<21 - 1
	Version2Steps gomilter.OptProtocol = 1<<7 - 1
)

const (
	allActions = 1<<9 - 1
	timeout    = 2 * time.Minute
)

// MTA is one connection to a milter. Its first error sticks, and End returns it.
type MTA struct {
	Conn net.Conn
	// Version and Steps are the milter's answer to the offer.
	Version uint32
	Steps   gomilter.OptProtocol

	in  *bufio.Reader
	out *bufio.Writer
	err error
}

// Dial connects and negotiates. It announces no client.
func Dial(network, address string, offer gomilter.OptProtocol) (*MTA, error) {
	conn, err := net.DialTimeout(network, address, timeout)
	if err != nil {
		return nil, err
	}
	if tcp, isTCP := conn.(*net.TCPConn); isTCP {
		_ = tcp.SetNoDelay(false) // MTAs leave Nagle's algorithm on
	}
	m := &MTA{Conn: conn, in: bufio.NewReader(conn), out: bufio.NewWriterSize(conn, 64<<10)}
	payload, _ := binary.Append(nil, binary.BigEndian, []uint32{6, allActions, uint32(offer)})
	m.Write(gomilter.CodeOptNeg, payload)
	code, answer := m.read()
	if m.err == nil && (code != byte(gomilter.CodeOptNeg) || len(answer) < 12) {
		m.err = fmt.Errorf("the offer was answered with %q", code)
	}
	if m.err != nil {
		conn.Close()
		return nil, m.err
	}
	m.Version = binary.BigEndian.Uint32(answer)
	m.Steps = gomilter.OptProtocol(binary.BigEndian.Uint32(answer[8:]))
	return m, nil
}

// Connect announces a client and its greeting.
func (m *MTA) Connect(address string) {
	family := "4"
	if strings.Contains(address, ":") {
		family = "6"
	}
	m.Macros(gomilter.CodeConn, "j", "mx.example.test", "{daemon_name}", "mx.example.test", "v", "Postfix")
	m.step(gomilter.CodeConn, gomilter.OptNoConnect, gomilter.OptNoConnReply,
		cStrings("client.example.org", family+"\x9c\x40"+address))
	m.Macros(gomilter.CodeHelo)
	m.step(gomilter.CodeHelo, gomilter.OptNoHelo, gomilter.OptNoHeloReply, cStrings("client.example.org"))
}

// Envelope is what an MTA tells about a message besides its text.
type Envelope struct {
	QueueID, Login, Sender string
	Recipients             []string
}

// Send gives the milter a whole message and returns its reply.
func (m *MTA) Send(envelope Envelope, message []byte) (Reply, error) {
	m.Begin(envelope)
	m.Content(envelope.QueueID, message)
	return m.End(nil)
}

// Begin sends the envelope, without the queue id, which Postfix does not know yet.
func (m *MTA) Begin(envelope Envelope) {
	macros := []string{"{mail_addr}", envelope.Sender}
	if envelope.Login != "" {
		macros = append(macros, "{auth_authen}", envelope.Login)
	}
	m.Macros(gomilter.CodeMail, macros...)
	m.Mail(envelope.Sender)
	for _, recipient := range envelope.Recipients {
		m.Macros(gomilter.CodeRcpt, "{rcpt_addr}", recipient)
		m.step(gomilter.CodeRcpt, gomilter.OptNoRcptTo, gomilter.OptNoRcptReply, cStrings("<"+recipient+">"))
	}
	m.step(gomilter.CodeData, gomilter.OptNoData, gomilter.OptNoDataReply, nil)
	m.Flush() // Postfix hands the connection from smtpd to cleanup here
}

// Mail sends the sender alone.
func (m *MTA) Mail(sender string) {
	m.step(gomilter.CodeMail, gomilter.OptNoMailFrom, gomilter.OptNoMailReply, cStrings("<"+sender+">"))
}

// Content sends the headers and body of a message with CRLF line ends.
func (m *MTA) Content(queueID string, message []byte) {
	head, body, _ := bytes.Cut(message, []byte("\r\n\r\n"))
	folded := strings.NewReplacer("\r\n ", "\n ", "\r\n\t", "\n\t").Replace(string(head))
	for field := range strings.SplitSeq(folded, "\r\n") {
		name, value, _ := strings.Cut(field, ":")
		if m.Steps&gomilter.OptHeaderLeadingSpace == 0 {
			value = strings.TrimPrefix(value, " ")
		}
		m.Macros(gomilter.CodeHeader, "i", queueID)
		m.step(gomilter.CodeHeader, gomilter.OptNoHeaders, gomilter.OptNoHeaderReply, cStrings(name, value))
	}
	m.Macros(gomilter.CodeEOH, "i", queueID)
	m.step(gomilter.CodeEOH, gomilter.OptNoEOH, gomilter.OptNoEOHReply, nil)
	for len(body) > 0 {
		size := min(len(body), gomilter.MaxBodyChunk)
		m.Macros(gomilter.CodeBody, "i", queueID)
		m.Body(body[:size])
		body = body[size:]
	}
	m.Macros(gomilter.CodeEOB, "i", queueID)
}

// Body sends one chunk.
func (m *MTA) Body(chunk []byte) {
	m.step(gomilter.CodeBody, gomilter.OptNoBody, gomilter.OptNoBodyReply, chunk)
}

// Macros defines macros, given as names and values, for the step that follows.
func (m *MTA) Macros(step gomilter.Code, pairs ...string) {
	m.Write(gomilter.CodeMacro, append([]byte{byte(step)}, cStrings(pairs...)...))
}

// Abort drops the current message. Postfix also sends it after every message.
func (m *MTA) Abort() { m.Write(gomilter.CodeAbort, nil) }

// Quit ends the connection politely.
func (m *MTA) Quit() {
	m.Abort()
	m.Write(gomilter.CodeQuit, nil)
	m.Flush()
	m.Conn.Close()
}

// Write buffers any packet.
func (m *MTA) Write(code gomilter.Code, payload []byte) {
	head := append(binary.BigEndian.AppendUint32(nil, uint32(len(payload)+1)), byte(code))
	_, _ = m.out.Write(head) // Flush reports a failure
	_, _ = m.out.Write(payload)
}

// Flush sends the buffered packets.
func (m *MTA) Flush() { m.fail(m.out.Flush()) }

func (m *MTA) step(code gomilter.Code, skipped, unanswered gomilter.OptProtocol, payload []byte) {
	if m.Steps&skipped != 0 {
		return
	}
	m.Write(code, payload)
	if m.Steps&unanswered != 0 {
		return
	}
	if answer, _ := m.read(); answer != byte(gomilter.ActContinue) {
		m.fail(fmt.Errorf("step %q was answered with %q", code, answer))
	}
}

func (m *MTA) read() (code byte, payload []byte) {
	m.fail(m.Conn.SetDeadline(time.Now().Add(timeout)))
	if m.Flush(); m.err != nil {
		return 0, nil
	}
	var head [5]byte
	if _, err := io.ReadFull(m.in, head[:]); err != nil {
		m.fail(err)
		return 0, nil
	}
	payload = make([]byte, binary.BigEndian.Uint32(head[:])-1)
	_, err := io.ReadFull(m.in, payload)
	m.fail(err)
	return head[4], payload
}

func (m *MTA) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func cStrings(texts ...string) (payload []byte) {
	for _, text := range texts {
		payload = append(append(payload, text...), 0)
	}
	return payload
}
