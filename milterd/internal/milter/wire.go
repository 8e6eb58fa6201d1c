package milter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"

	gomilter "github.com/emersion/go-milter"
)

const (
	packetHeadSize = 5         // a length, then a code
	maxPayload     = 1<<20 - 1 // go-milter's own limit
)

// Steps that we ask the MTA to leave out, and steps that it should not wait after.
const wantedSteps = gomilter.OptNoHelo | gomilter.OptNoEOH | gomilter.OptNoData | gomilter.OptNoUnknown |
	gomilter.OptNoConnReply | gomilter.OptNoMailReply | gomilter.OptNoRcptReply |
	gomilter.OptNoHeaderReply | gomilter.OptNoBodyReply

// stepsOffset is the place of the steps in an offer and in its answer, after
// the version and the actions.
const stepsOffset = packetHeadSize + 8

// wire is the connection as go-milter sees it. It reads ahead, sends all the
// packets of a reply together, and mends what the library would get wrong.
type wire struct {
	net.Conn
	*socket
	session *session
	buffers *wireBuffers

	code   gomilter.Code        // of the packet being handled
	unread []byte               // what go-milter has yet to read of it
	agreed gomilter.OptProtocol // the wanted steps that the MTA offers
}

type wireBuffers struct {
	in     *bufio.Reader
	packet []byte
	reply  []byte
}

const readAhead = 16 << 10

func newWire(conn net.Conn, session *session, pool *sync.Pool) *wire {
	w := &wire{Conn: conn, socket: newSocket(conn), session: session}
	if w.buffers, _ = pool.Get().(*wireBuffers); w.buffers == nil {
		w.buffers = &wireBuffers{in: bufio.NewReaderSize(nil, readAhead)}
	}
	w.buffers.in.Reset(w.socket)
	w.buffers.reply = w.buffers.reply[:0]
	return w
}

// Read reports every failure as the end, because go-milter would log anything
// else without a queue id. Close reports the cause.
func (w *wire) Read(p []byte) (int, error) {
	if w.code == 0 {
		growStack(0)
	}
	for len(w.unread) == 0 {
		if err := w.advance(); err != nil {
			w.end(err)
			return 0, io.EOF
		}
	}
	n := copy(p, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

// growStack gives a new goroutine the stack that judging a message will need.
// Left to itself it doubles several times, each time with more frames to move.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	return frame[i]
}

// Write collects a reply, which is complete when go-milter reads again.
func (w *wire) Write(p []byte) (int, error) {
	w.buffers.reply = append(w.buffers.reply, p...)
	return len(p), nil
}

// Close is the last call that go-milter makes on a connection.
func (w *wire) Close() error {
	w.interrupt(io.EOF)
	w.session.close()
	return nil
}

func (w *wire) advance() error {
	if err := w.flush(); err != nil {
		return err
	}
	if w.code == gomilter.CodeEOB {
		if err := w.session.answered(); err != nil {
			return err
		}
	}
	return w.readPacket()
}

func (w *wire) flush() error {
	reply := w.buffers.reply
	w.buffers.reply = reply[:0]
	switch {
	case len(reply) == 0:
		return nil
	case !w.awaitsReply():
		// go-milter answers a malformed packet by itself. The MTA would take that
		// answer for the verdict, and deliver the message.
		return fmt.Errorf("malformed %q packet", w.code)
	case w.code == gomilter.CodeOptNeg:
		// go-milter ignores the offer, but Postfix with milter_protocol = 2 offers less.
		binary.BigEndian.PutUint32(reply[stepsOffset:], uint32(w.agreed))
	}
	return w.send(reply)
}

// awaitsReply reports whether the MTA waits for an answer to the current packet.
func (w *wire) awaitsReply() bool {
	var noReply gomilter.OptProtocol
	switch w.code {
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
	return w.agreed&noReply == 0
}

func (w *wire) readPacket() error {
	in := w.buffers.in
	head, err := in.Peek(packetHeadSize)
	if err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(head) - 1
	w.code = gomilter.Code(head[packetHeadSize-1])
	if size > maxPayload {
		return fmt.Errorf("not the milter protocol: a packet starts with %q", head)
	}
	_, _ = in.Discard(packetHeadSize) // just peeked

	// The body goes straight into the message. go-milter would allocate every
	// chunk, and drop the one that may come with the end of the message.
	if w.code == gomilter.CodeBody || w.code == gomilter.CodeEOB {
		w.pass(0)
		return w.session.message().readBody(in, int(size))
	}
	payload := w.pass(int(size))
	if _, err := io.ReadFull(in, payload); err != nil {
		return err
	}
	return w.inspect(payload)
}

// pass makes the packet that go-milter reads next, and returns its payload to be filled.
func (w *wire) pass(size int) (payload []byte) {
	packet := slices.Grow(appendPacketHead(w.buffers.packet[:0], w.code, size), size)[:packetHeadSize+size]
	w.buffers.packet, w.unread = packet, packet
	return packet[packetHeadSize:]
}

func (w *wire) inspect(payload []byte) error {
	switch w.code {
	case gomilter.CodeOptNeg:
		if len(w.unread) < stepsOffset+4 {
			return fmt.Errorf("malformed %q packet", w.code)
		}
		w.agreed = wantedSteps & gomilter.OptProtocol(binary.BigEndian.Uint32(w.unread[stepsOffset:]))
	case gomilter.CodeMacro:
		// Postfix repeats the same macros before every header and chunk, and go-milter
		// would build a map of each set. They come again when the headers end.
		if len(payload) > 0 && (payload[0] == byte(gomilter.CodeHeader) || payload[0] == byte(gomilter.CodeBody)) {
			w.unread = nil
		}
	case gomilter.CodeConn:
		// Sendmail tags an IPv6 address, which go-milter then cannot parse. The
		// address follows the host name, its NUL, the family and the port.
		address := bytes.IndexByte(payload, 0) + 4
		if address < len(payload) && bytes.HasPrefix(payload[address:], []byte("IPv6:")) {
			mended := slices.Concat(payload[:address], payload[address+len("IPv6:"):])
			copy(w.pass(len(mended)), mended)
		}
	}
	return nil
}

func appendPacketHead(to []byte, code gomilter.Code, payloadSize int) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(payloadSize)+1), byte(code))
}
