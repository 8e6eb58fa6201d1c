package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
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

// InNetwork runs f in the network namespace of the process.
func (p *Process) InNetwork(f func()) {
	p.t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, err := os.Open("/proc/thread-self/ns/net")
	Check(p.t, err)
	defer own.Close()
	other, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", p.Pid()))
	Check(p.t, err)
	defer other.Close()
	Check(p.t, unix.Setns(int(other.Fd()), unix.CLONE_NEWNET))
	defer func() { Check(p.t, unix.Setns(int(own.Fd()), unix.CLONE_NEWNET)) }()
	f()
}
