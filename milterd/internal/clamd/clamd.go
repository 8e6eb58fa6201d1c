// Package clamd speaks the protocol of ClamAV's daemon, so that rspamd, Exim and
// amavis can ask for a verdict as they would ask a virus scanner. Package intake
// judges each stream as it judges the milter's messages.
//
// Start with Protocol. It knows INSTREAM, PING, VERSION, IDSESSION and END.
// SCAN and its relatives are left out, because they open paths that the client names.
package clamd

import (
	"bufio"
	"errors"
	"io"
	"net"
	"strconv"
	"sync"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
)

// Protocol returns the clamd protocol of a daemon with this version.
func Protocol(version string) intake.Protocol {
	return intake.Protocol{Start: func(link *intake.Conn) { go serve(link, version) }}
}

var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

func serve(link *intake.Conn, version string) {
	in := readers.Get().(*bufio.Reader)
	defer readers.Put(in)
	in.Reset(link)
	c := conversation{link: link, in: in, version: version}
	c.resetOnClose(true)
	for {
		if err := c.next(); err != nil {
			link.Close(err)
			return
		}
	}
}

// conversation is one connection. It carries one command, or a session of many.
type conversation struct {
	link    *intake.Conn
	in      *bufio.Reader
	version string

	inSession bool
	answered  int // commands in the session
}

var errUnknownCommand = errors.New("a clamd client sent a command other than INSTREAM, PING, VERSION, IDSESSION and END; " +
	"have it send the content, not a path")

// next carries out one command. It returns io.EOF if that was the last.
func (c *conversation) next() error {
	command, err := readCommand(c.in)
	if errors.Is(err, io.EOF) {
		c.resetOnClose(false) // the last reply may still be on its way
	}
	if err != nil {
		return err
	}
	switch {
	case command.name == "INSTREAM":
		return c.scan(command)
	case command.name == "PING":
		return c.answer(command, "PONG")
	case command.name == "VERSION":
		return c.answer(command, "pdfverdict "+c.version)
	case command.name == "IDSESSION" && !c.inSession:
		c.inSession = true
		return nil
	case command.name == "END" && c.inSession:
		c.resetOnClose(false)
		return io.EOF
	}
	c.resetOnClose(false)
	_ = c.answer(command, "UNKNOWN COMMAND") // the connection ends in any case
	return errUnknownCommand
}

// scan reads a stream and answers with its verdict.
//
// No reply says "try again later" to every client. rspamd 3.4 takes ERROR for
// clean, but counts a broken connection as a failure, as does Exim. amavis, which
// opens a session, waits for an answer to each stream and understands ERROR.
func (c *conversation) scan(command command) error {
	if err := readStream(c.in, c.link.Message()); err != nil {
		return err
	}
	outcome, _ := c.link.Finish()
	switch {
	case outcome.Action == config.Accept:
		return c.answer(command, "stream: OK")
	case outcome.Trouble == nil:
		return c.answer(command, "stream: "+signature(outcome.Report.Cause)+" FOUND")
	case c.inSession:
		return c.answer(command, "stream: The attachment filter is unavailable. ERROR")
	}
	c.link.EndMessage() // its line in the log has the trouble
	return io.EOF
}

// answer sends a reply. It returns io.EOF unless a session goes on.
func (c *conversation) answer(command command, text string) error {
	if c.inSession {
		c.answered++
		text = strconv.Itoa(c.answered) + ": " + text
	}
	if err := c.link.Send(append([]byte(text), command.end)); err != nil {
		return err
	}
	// A session holds the parts of one message, so it may go on while the daemon stops.
	c.link.EndMessage()
	if c.inSession {
		return nil
	}
	c.resetOnClose(false)
	return io.EOF
}

// resetOnClose makes the end of a TCP connection an error for the client. It is
// on until the last reply is sent, so it also covers a timeout or a killed daemon.
// A plain end is an empty reply: a simple client finds no FOUND in it, and amavis
// spins on it until its own timeout.
func (c *conversation) resetOnClose(reset bool) {
	linger := -1
	if reset {
		linger = 0
	}
	if tcp, isTCP := c.link.Socket.(*net.TCPConn); isTCP {
		_ = tcp.SetLinger(linger) // fails only if the connection is closed already
	}
}
