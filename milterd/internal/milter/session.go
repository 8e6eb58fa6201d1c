package milter

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"net/textproto"
	"sync/atomic"
	"syscall"

	gomilter "github.com/emersion/go-milter"
)

// session receives go-milter's callbacks for one connection. It keeps all state
// itself, because the library forgets macros with every new set of them, and
// forgets headers only on an abort.
type session struct {
	server   *Server
	conn     *packetConn
	stopping <-chan struct{}
	turn     turn
	admitted bool // its message counts against limits.connections

	host    string // the MTA's name
	client  netip.Addr
	current *message // nil between messages
	// inMessage is current != nil, for the watch.
	inMessage atomic.Bool
}

func newSession(server *Server, conn net.Conn, stopping <-chan struct{}) *session {
	s := &session{server: server, stopping: stopping, turn: turn{pool: server.pool}}
	s.conn = newPacketConn(conn, s, &server.pool.packets)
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
	return s.goOn(m)
}

func (s *session) Helo(_ string, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.goOn(m)
}

func (s *session) MailFrom(sender string, m *gomilter.Modifier) (gomilter.Response, error) {
	s.endMessage()
	envelope := &s.message().envelope
	envelope.Sender, envelope.Login = sender, m.Macros["{auth_authen}"]
	return s.goOn(m)
}

func (s *session) RcptTo(recipient string, m *gomilter.Modifier) (gomilter.Response, error) {
	s.message().addRecipient(recipient)
	return s.goOn(m)
}

func (s *session) Header(name, value string, m *gomilter.Modifier) (gomilter.Response, error) {
	clear(m.Headers) // go-milter's copy has no limit
	s.message().addHeader(name, value)
	return s.goOn(m)
}

func (s *session) Headers(_ textproto.MIMEHeader, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.goOn(m)
}

// BodyChunk gets no bytes: the packetConn has already given them to the message.
func (s *session) BodyChunk(_ []byte, m *gomilter.Modifier) (gomilter.Response, error) {
	return s.goOn(m)
}

func (s *session) Body(m *gomilter.Modifier) (gomilter.Response, error) {
	s.noteQueueID(m)
	s.conn.working.start()
	return s.server.finish(s, m)
}

func (s *session) Abort(*gomilter.Modifier) error {
	s.endMessage()
	return nil
}

// goOn ends every callback before the end of the message. It must not answer
// unasked: the MTA would take that answer for the verdict.
func (s *session) goOn(m *gomilter.Modifier) (gomilter.Response, error) {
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
		s.current.queueID = id
	}
}

// message returns the message that is arriving, and begins one if need be.
func (s *session) message() *message {
	if s.current == nil {
		s.inMessage.Store(true)
		limits := s.server.admit(s)
		s.current = &message{host: s.host, maxSize: limits.MessageSize, content: newContent(s, limits)}
		s.current.envelope.Client = s.client
		if !s.admitted {
			s.current.giveUp(errTooManyConnections)
		}
	}
	return s.current
}

// release frees what the message holds, for other mail.
func (s *session) release() {
	s.current.content.release()
	if s.admitted {
		s.admitted = false
		s.server.admitted.Add(-1)
	}
}

func (s *session) endMessage() {
	if s.current != nil {
		s.release()
		s.current = nil
		s.inMessage.Store(false)
	}
}

// answered follows a verdict that reached the MTA. An error ends the connection.
func (s *session) answered() error {
	s.endMessage()
	select {
	case <-s.stopping:
		return errStopping
	default:
		return nil
	}
}

func (s *session) close() {
	cause := context.Cause(s.conn.alive)
	hungUp := errors.Is(cause, io.EOF) || errors.Is(cause, syscall.ECONNRESET)
	switch {
	case s.current != nil && (!hungUp || s.current.judged):
		s.server.log.ConnectionLost(s.current.queueID, cause)
	case !hungUp && !errors.Is(cause, errStopping):
		s.server.log.ConnectionLost("", cause)
	}
	s.endMessage()
	s.server.pool.packets.Put(s.conn.buffers)
	s.server.forget(s)
}
