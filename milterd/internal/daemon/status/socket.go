package status

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	answerTime = 10 * time.Second
	maxAnswer  = 32 << 20
)

// Serve answers under the key, in the background, until ctx ends. It reads
// nothing from its callers.
func Serve(ctx context.Context, key Key, current func() Status) error {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: key.prefix() + rand.Text()})
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for ctx.Err() == nil {
			if conn, err := listener.AcceptUnix(); err == nil {
				answer(conn, current)
			} else {
				time.Sleep(time.Second) // the process may be out of descriptors
			}
		}
	}()
	return nil
}

func answer(conn *net.UnixConn, current func() Status) {
	defer conn.Close()
	if caller, err := peerOf(conn); err != nil || caller.Uid != 0 && int(caller.Uid) != os.Geteuid() {
		return
	}
	status := current()
	_ = conn.SetDeadline(time.Now().Add(answerTime))
	_ = json.NewEncoder(conn).Encode(status) // the caller reports an answer that is cut short
}

func peerOf(conn *net.UnixConn) (peer *syscall.Ucred, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var optionErr error
	err = raw.Control(func(fd uintptr) {
		peer, optionErr = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	})
	return peer, errors.Join(err, optionErr)
}

// Answer is a Status, and whom the kernel names as its source.
type Answer struct {
	Status
	PID, UID int
}

// ErrRefused says that the daemon hung up on the caller.
var ErrRefused = errors.New("the daemon tells its settings only to root and to its own user")

// Ask returns the answers of the daemons that have the key. The error is about
// those that gave none.
func Ask(ctx context.Context, key Key) (answers []Answer, err error) {
	sockets, err := os.ReadFile("/proc/net/unix")
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(strings.Fields(string(sockets)), func(word string) bool { return !strings.HasPrefix(word, key.prefix()) })
	slices.Sort(names)
	names = slices.Compact(names) // each connection is listed under the name too

	// All are asked at once, so that one that stays silent cannot use up the time of the others.
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	all, failures := make([]Answer, len(names)), make([]error, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() { all[i], failures[i] = ask(ctx, name) })
	}
	asking.Wait()
	for i, a := range all {
		if failures[i] == nil {
			answers = append(answers, a)
		}
	}
	return answers, errors.Join(failures...)
}

func ask(ctx context.Context, name string) (Answer, error) {
	conn, err := new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Name: name})
	if err != nil {
		return Answer{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	daemon, err := peerOf(conn)
	if err != nil {
		return Answer{}, err
	}
	a := Answer{PID: int(daemon.Pid), UID: int(daemon.Uid)}
	if err = json.NewDecoder(io.LimitReader(conn, maxAnswer)).Decode(&a.Status); errors.Is(err, io.EOF) {
		err = ErrRefused
	}
	return a, err
}
