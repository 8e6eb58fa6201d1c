package milter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"slices"

	gomilter "github.com/emersion/go-milter"
)

const (
	packetHeadSize = 5         // a length, then a code
	maxPayload     = 1<<20 - 1 // go-milter's own limit
)

// Steps that we ask the MTA to leave out, and steps that it should not wait after.
// We also ask for the space after a header's colon, which a DKIM signature may cover.
const wantedSteps = gomilter.OptNoHelo | gomilter.OptNoEOH | gomilter.OptNoData | gomilter.OptNoUnknown |
	gomilter.OptNoConnReply | gomilter.OptNoMailReply | gomilter.OptNoRcptReply |
	gomilter.OptNoHeaderReply | gomilter.OptNoBodyReply | gomilter.OptHeaderLeadingSpace

// stepsOffset is where the steps stand in an offer and in its answer, after
// the version and the actions.
const stepsOffset = packetHeadSize + 8

// packetConn is the connection as go-milter sees it. The library parses each packet
// but the body's, and writes each reply. It would make two system calls for every
// packet that it reads and one for every header that it adds, so packetConn
// buffers both ways. It also corrects four things, each explained in its place:
// the answer to the MTA's offer, the answer to a malformed packet, body bytes in
// the last packet, and Sendmail's IPv6 addresses.
type packetConn struct {
	net.Conn
	session *session
	in      *bufio.Reader
	failure error // why the conversation ended

	code   gomilter.Code        // of the packet being handled
	packet []byte               // that packet as go-milter is to see it
	unread []byte               // what go-milter has yet to read of it
	reply  []byte               // what go-milter has answered so far
	agreed gomilter.OptProtocol // the wanted steps that the MTA offers
}

// readAhead takes the envelope and header of most mail in one system call.
const readAhead = 8 << 10

func newPacketConn(session *session) *packetConn {
	return &packetConn{Conn: session.mta.Socket, session: session, in: bufio.NewReaderSize(session.mta, readAhead), failure: io.EOF}
}

// Read reports every failure as the end, because go-milter would log anything
// else without a queue id. Close reports the cause.
func (c *packetConn) Read(p []byte) (int, error) {
	for len(c.unread) == 0 {
		if err := c.advance(); err != nil {
			c.failure = err
			return 0, io.EOF
		}
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// Write collects a reply, which is complete when go-milter reads again.
func (c *packetConn) Write(p []byte) (int, error) {
	c.reply = append(c.reply, p...)
	return len(p), nil
}

// Close is the last call that go-milter makes on a connection.
func (c *packetConn) Close() error {
	c.session.mta.Close(c.failure)
	return nil
}

func (c *packetConn) advance() error {
	if err := c.flush(); err != nil {
		return err
	}
	if c.code == gomilter.CodeEOB {
		if err := c.session.answered(); err != nil {
			return err
		}
	}
	return c.readPacket()
}

func (c *packetConn) flush() error {
	reply := c.reply
	c.reply = reply[:0]
	switch {
	case len(reply) == 0:
		return nil
	case !c.awaitsReply():
		// go-milter answers a malformed packet by itself. The MTA would take that
		// answer for the verdict, and deliver the message.
		return fmt.Errorf("malformed %q packet", c.code)
	case c.code == gomilter.CodeOptNeg:
		// go-milter ignores the offer, but Postfix with milter_protocol = 2 offers less.
		binary.BigEndian.PutUint32(reply[stepsOffset:], uint32(c.agreed))
	}
	return c.session.mta.Send(reply)
}

// headerSpace is what the MTA leaves to us after the colon of a header that we add.
func (c *packetConn) headerSpace() string {
	if c.agreed&gomilter.OptHeaderLeadingSpace != 0 {
		return " "
	}
	return ""
}

// awaitsReply reports whether the MTA waits for an answer to the current packet.
func (c *packetConn) awaitsReply() bool {
	var noReply gomilter.OptProtocol
	switch c.code {
	case gomilter.CodeConn:
		noReply = gomilter.OptNoConnReply
	case gomilter.CodeMail:
		noReply = gomilter.OptNoMailReply
	case gomilter.CodeRcpt:
		noReply = gomilter.OptNoRcptReply
	case gomilter.CodeHeader:
		noReply = gomilter.OptNoHeaderReply
	case gomilter.CodeBody:
		noReply = gomilter.OptNoBodyReply
	}
	return c.agreed&noReply == 0
}

func (c *packetConn) readPacket() error {
	in := c.in
	head, err := in.Peek(packetHeadSize)
	if err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(head) - 1
	c.code = gomilter.Code(head[packetHeadSize-1])
	if size > maxPayload {
		return fmt.Errorf("not the milter protocol: a packet starts with %q", head)
	}
	_, _ = in.Discard(packetHeadSize) // just peeked

	// go-milter drops body bytes that come with the end of the message. The other
	// chunks take the same way: passing them through the library, which allocates
	// each, cost 9 ms and not 5 for a 6 MB manual.
	if c.code == gomilter.CodeBody || c.code == gomilter.CodeEOB {
		c.pass(0)
		return c.session.message().readBody(in, int(size))
	}
	payload := c.pass(int(size))
	if _, err := io.ReadFull(in, payload); err != nil {
		return err
	}
	return c.adjust(payload)
}

// pass makes the packet that go-milter reads next, and returns its payload to be filled.
func (c *packetConn) pass(size int) (payload []byte) {
	packet := slices.Grow(appendPacketHead(c.packet[:0], c.code, size), size)[:packetHeadSize+size]
	c.packet, c.unread = packet, packet
	return packet[packetHeadSize:]
}

// adjust notes the MTA's offer, and corrects what go-milter would misread.
func (c *packetConn) adjust(payload []byte) error {
	switch c.code {
	case gomilter.CodeOptNeg:
		if len(c.unread) < stepsOffset+4 {
			return fmt.Errorf("malformed %q packet", c.code)
		}
		c.agreed = wantedSteps & gomilter.OptProtocol(binary.BigEndian.Uint32(c.unread[stepsOffset:]))
	case gomilter.CodeConn:
		// Sendmail tags an IPv6 address, which go-milter then cannot parse. The
		// address follows the host name, its NUL, the family and the port.
		address := bytes.IndexByte(payload, 0) + 4
		if address < len(payload) && bytes.HasPrefix(payload[address:], []byte("IPv6:")) {
			fixed := slices.Concat(payload[:address], payload[address+len("IPv6:"):])
			copy(c.pass(len(fixed)), fixed)
		}
	}
	return nil
}

func appendPacketHead(to []byte, code gomilter.Code, payloadSize int) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(payloadSize)+1), byte(code))
}
