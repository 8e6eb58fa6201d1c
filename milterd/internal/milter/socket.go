package milter

import (
	"context"
	"net"
	"sync"
	"time"

	gomilter "github.com/emersion/go-milter"
	"golang.org/x/sys/unix"
)

// socket is a connection that acknowledges promptly, can be watched from
// outside, and shows signs of life during a long scan.
type socket struct {
	conn net.Conn
	// alive ends when the connection does, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc

	waiting stopwatch // runs while we wait for the MTA
	working stopwatch // runs while the MTA waits for a verdict
	writing sync.Mutex

	readsSinceWrite int
}

func newSocket(conn net.Conn) *socket {
	s := &socket{conn: conn}
	s.alive, s.end = context.WithCancelCause(context.Background())
	s.waiting.origin = time.Now()
	s.working.origin = s.waiting.origin
	return s
}

func (s *socket) Read(p []byte) (int, error) {
	// After a write the kernel delays acknowledgements, expecting a reply to carry
	// them. Once a read has gone unanswered, that would hold the MTA's next packet
	// back for 40 ms. The cure lasts until the next write.
	if s.readsSinceWrite++; s.readsSinceWrite == 2 {
		s.acknowledgeAtOnce()
	}
	s.waiting.start()
	defer s.waiting.stop()
	return s.conn.Read(p)
}

func (s *socket) acknowledgeAtOnce() {
	tcp, isTCP := s.conn.(*net.TCPConn)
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

// send writes a reply, which ends the MTA's wait.
func (s *socket) send(packets []byte) error {
	s.waiting.start()
	defer s.waiting.stop()
	s.writing.Lock()
	defer s.writing.Unlock()
	s.working.stop()
	s.readsSinceWrite = 0
	_, err := s.conn.Write(packets)
	return err
}

// codeProgress restarts the MTA's timeout. go-milter has no name for it.
const codeProgress gomilter.Code = 'p'

// keepAlive tells an MTA that has waited for patience that we are still at
// work. If the MTA has given up, the work is cancelled.
func (s *socket) keepAlive(patience time.Duration) {
	if s.working.elapsed() < patience {
		return
	}
	go func() {
		if !s.writing.TryLock() {
			return
		}
		defer s.writing.Unlock()
		if s.working.elapsed() == 0 {
			return // the verdict went out meanwhile
		}
		s.working.start()
		if _, err := s.conn.Write(appendPacketHead(nil, codeProgress, 0)); err != nil {
			s.end(err)
		}
	}()
}

// interrupt ends the connection from any goroutine.
func (s *socket) interrupt(cause error) {
	s.end(cause)
	s.conn.Close()
}
