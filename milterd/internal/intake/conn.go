package intake

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Conn is a client's connection. It acknowledges promptly, can be watched from
// outside, and shows signs of life during a long scan. One goroutine at a time uses it.
type Conn struct {
	// Socket is for its addresses and options. Bytes go through Read and Send.
	Socket net.Conn

	server     *Server
	signOfLife []byte
	stopping   <-chan struct{}
	// alive ends when the connection does, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc

	waiting         stopwatch // runs while we wait for the client
	working         stopwatch // runs while the client waits for a verdict
	reading         atomic.Bool
	writing         sync.Mutex
	readsSinceWrite int

	turn     turn
	admitted bool     // its message counts against limits.connections
	current  *Message // nil between messages
	// inMessage is current != nil, for the watch.
	inMessage atomic.Bool
}

func newConn(server *Server, socket net.Conn, signOfLife []byte, stopping <-chan struct{}) *Conn {
	c := &Conn{Socket: socket, server: server, signOfLife: signOfLife, stopping: stopping, turn: turn{quota: &server.quota}}
	c.alive, c.end = context.WithCancelCause(context.Background())
	c.waiting.origin = time.Now()
	c.working.origin = c.waiting.origin
	return c
}

func (c *Conn) Read(p []byte) (int, error) {
	// After a write the kernel delays its acknowledgements, expecting a reply to carry
	// them. Most packets get no reply, and the MTA would then hold its next one back
	// for 40 ms. TCP_QUICKACK prevents that, but the next write turns it off again.
	if c.readsSinceWrite++; c.readsSinceWrite == 2 {
		c.acknowledgeAtOnce()
	}
	c.waiting.start()
	defer c.waiting.stop()
	c.reading.Store(true)
	defer c.reading.Store(false)
	return c.Socket.Read(p)
}

func (c *Conn) acknowledgeAtOnce() {
	tcp, isTCP := c.Socket.(*net.TCPConn)
	if !isTCP {
		return
	}
	// A failure only costs time, and the next read reports a broken connection.
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK, 1)
		})
	}
}

// Send writes a reply, which ends the MTA's wait.
func (c *Conn) Send(reply []byte) error {
	c.waiting.start()
	defer c.waiting.stop()
	c.writing.Lock()
	defer c.writing.Unlock()
	c.working.stop()
	c.readsSinceWrite = 0
	_, err := c.Socket.Write(reply)
	return err
}

// keepAlive tells an MTA that has waited for that long that we are still at
// work. If the MTA has given up, the work is cancelled.
func (c *Conn) keepAlive(after time.Duration) {
	if c.signOfLife == nil || c.working.elapsed() < after {
		return
	}
	go func() {
		if !c.writing.TryLock() {
			return
		}
		defer c.writing.Unlock()
		if c.working.elapsed() == 0 {
			return // the verdict went out meanwhile
		}
		c.working.start()
		if _, err := c.Socket.Write(c.signOfLife); err != nil {
			c.end(err)
		}
	}()
}

// interrupt ends the connection from any goroutine.
func (c *Conn) interrupt(cause error) {
	c.end(cause)
	c.Socket.Close()
}

// Answered follows a verdict that reached the client. An error ends the connection.
func (c *Conn) Answered() error {
	c.EndMessage()
	select {
	case <-c.stopping:
		return errStopping
	default:
		return nil
	}
}

// Close ends the conversation, which failed with the given error, or with io.EOF
// if the client had no more to say. It logs what the operator should know of.
func (c *Conn) Close(failure error) {
	c.interrupt(failure)
	cause := context.Cause(c.alive)
	hungUp := errors.Is(cause, io.EOF) || errors.Is(cause, syscall.ECONNRESET)
	switch {
	case c.current != nil && (!hungUp || c.current.judged):
		c.server.log.ConnectionLost(c.current.QueueID, cause)
	case !hungUp && !errors.Is(cause, errStopping):
		c.server.log.ConnectionLost("", cause)
	}
	c.EndMessage()
	c.server.forget(c)
}
