// Package milter holds the conversation with the MTA: it collects each message,
// has package intake judge it, and turns the outcome into headers and an action.
//
// Start with Protocol. The protocol itself is go-milter's work: a packetConn wraps
// each connection for it, and a session receives its callbacks.
package milter

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/textproto"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/milterd/internal/intake"
)

// codeProgress restarts the MTA's timeout. go-milter has no name for it.
const codeProgress gomilter.Code = 'p'

// Protocol is the milter protocol.
var Protocol = intake.Protocol{
	Start:      func(mta *intake.Conn) { newSession(mta).start() },
	SignOfLife: appendPacketHead(nil, codeProgress, 0),
}

// session receives go-milter's callbacks for one connection. It keeps all state
// itself, because the library forgets macros with every new set of them, and
// forgets headers only on an abort.
type session struct {
	mta  *intake.Conn
	conn *packetConn

	host    string // the MTA's name
	client  netip.Addr
	current *message // nil between messages
}

func newSession(mta *intake.Conn) *session {
	s := &session{mta: mta}
	s.conn = newPacketConn(s)
	return s
}

// start hands the connection to go-milter. The library does not tell a handler
// which connection it serves, so each connection gets a server of its own.
func (s *session) start() {
	library := gomilter.Server{
		NewMilter: func() gomilter.Milter { return s },
		Actions:   gomilter.OptAddHeader | gomilter.OptChangeHeader | gomilter.OptQuarantine,
		Protocol:  wantedSteps,
	}
	_ = library.Serve(&oneConnection{conn: s.conn}) // always the listener's io.EOF
}

// oneConnection is a listener that yields one connection.
type oneConnection struct {
	conn  net.Conn
	taken bool
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.taken {
		return nil, io.EOF
	}
	l.taken = true
	return l.conn, nil
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.conn.LocalAddr() }

func (s *session) Connect(_, _ string, _ uint16, client net.IP, m *gomilter.Modifier) (gomilter.Response, error) {
	address, _ := netip.AddrFromSlice(client) // a local client has none
	s.host, s.client = m.Macros["j"], address.Unmap()
	return s.proceed(m)
}

func (s *session) Helo(_ string, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.proceed(m)
}

func (s *session) MailFrom(sender string, m *gomilter.Modifier) (gomilter.Response, error) {
	s.endMessage()
	envelope := &s.message().Envelope
	envelope.Sender, envelope.Login = sender, m.Macros["{auth_authen}"]
	return s.proceed(m)
}

func (s *session) RcptTo(recipient string, m *gomilter.Modifier) (gomilter.Response, error) {
	s.message().addRecipient(recipient)
	return s.proceed(m)
}

func (s *session) Header(name, value string, m *gomilter.Modifier) (gomilter.Response, error) {
	clear(m.Headers) // go-milter's copy has no limit
	colon := ":"
	if s.conn.headerSpace() == "" { // then the MTA has dropped it
		colon = ": "
	}
	s.message().addHeader(name, colon, value)
	return s.proceed(m)
}

func (s *session) Headers(_ textproto.MIMEHeader, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.proceed(m)
}

// BodyChunk gets no bytes: the packetConn has already given them to the message.
func (s *session) BodyChunk(_ []byte, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.proceed(m)
}

func (s *session) Body(m *gomilter.Modifier) (gomilter.Response, error) {
	s.noteQueueID(m)
	message := s.message()
	if message.Forged = message.forged.count; message.forged.tooMany() {
		message.Refusal = fmt.Sprintf("more than %d forged verdict headers", maxForged)
	}
	outcome, contact := s.mta.Finish()
	return reply(outcome, &message.forged, contact, s.conn.headerSpace(), m)
}

func (s *session) Abort(*gomilter.Modifier) error {
	s.endMessage()
	return nil
}

// proceed ends every callback before the end of the message. It must not answer
// unasked: the MTA would take that answer for the verdict.
func (s *session) proceed(m *gomilter.Modifier) (gomilter.Response, error) {
	s.noteQueueID(m)
	if s.conn.awaitsReply() {
		return gomilter.RespContinue, nil
	}
	return nil, nil
}

// noteQueueID runs at every step: Sendmail sends the id only at the first one,
// and Postfix only at the last ones.
func (s *session) noteQueueID(m *gomilter.Modifier) {
	if id := m.Macros["i"]; id != "" && s.current != nil {
		s.current.QueueID = id
	}
}

// message returns the message that is arriving, and begins one if need be.
func (s *session) message() *message {
	if s.current == nil {
		s.current = &message{Message: s.mta.Message()}
		s.current.Host, s.current.Envelope.Client = s.host, s.client
	}
	return s.current
}

func (s *session) endMessage() {
	s.mta.EndMessage()
	s.current = nil
}

// answered follows a verdict that reached the MTA. An error ends the connection.
func (s *session) answered() error {
	s.current = nil
	return s.mta.Answered()
}
