package rig

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Process is a server that a test started.
type Process struct {
	// Output is what it wrote, unless the command had outputs of its own.
	Output *Log

	t     testing.TB
	cmd   *exec.Cmd
	ended chan struct{}
}

// Start runs a command until the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Output: NewLog(t, filepath.Base(cmd.Path)), t: t, cmd: cmd, ended: make(chan struct{})}
	if cmd.Stderr == nil {
		cmd.Stdout, cmd.Stderr = p.Output, p.Output
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM // for a test that is killed
	cmd.WaitDelay = time.Second
	Check(t, cmd.Start())
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // Wait reports the status
	}()
	t.Cleanup(p.Stop)
	return p
}

// Pid returns the process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Ended reports whether the process has ended.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Wait waits for the end and returns the exit status, or -1 after a signal.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Errorf("%s did not end", p.cmd.Path)
		p.Signal(syscall.SIGKILL)
		<-p.ended
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop ends the process with SIGTERM.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	p.Wait()
}

// Kill ends the process with SIGKILL.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// Await waits for something that the process must stay alive to do.
func (p *Process) Await(what string, done func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		p.t.Helper()
		ended := p.Ended()
		if done() {
			return true
		}
		if ended {
			p.t.Fatalf("%s ended while we waited for %s", p.cmd.Path, what)
		}
		return false
	})
}

// AwaitSocket waits until a socket accepts connections.
func (p *Process) AwaitSocket(network, address string) {
	p.t.Helper()
	p.Await(address, func() bool {
		conn, err := net.Dial(network, address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
}

// Log collects a server's output.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// NewLog returns a Log whose end is printed if the test fails.
func NewLog(t testing.TB, name string) *Log {
	l := &Log{}
	showOnFailure(t, name, l.String)
	return l
}

func showOnFailure(t testing.TB, name string, read func() string) {
	t.Cleanup(func() {
		if t.Failed() {
			text := read()
			t.Logf("log of %s:\n%s", name, text[max(0, len(text)-6000):])
		}
	})
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Lines returns the complete lines that hold text.
func (l *Log) Lines(text string) (lines []string) {
	for line := range strings.Lines(l.String()) {
		if strings.Contains(line, text) && strings.HasSuffix(line, "\n") {
			lines = append(lines, line)
		}
	}
	return lines
}
