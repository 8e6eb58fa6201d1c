package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"pdfverdict/milterd/internal/scan"
)

// Command is the argument that makes our binary a worker.
const Command = "worker"

// stallTime is how long a child may take to start, or to use its CPU time
// beyond twice that time, before we blame the host.
const stallTime = 15 * time.Second

var (
	errCrashed = errors.New("the worker crashed")
	errKilled  = errors.New("the worker was killed from outside")
	errOverran = errors.New("the worker used up limits.scan_time")
	errStalled = errors.New("the worker got too little CPU")
)

// child is the parent's handle on one worker process.
type child struct {
	process   *exec.Cmd
	exited    chan struct{}
	lastWords head
	mailbox   *mailbox
	requests  *os.File
	replies   *os.File
	wire      *wire
	scanTime  time.Duration
	lacking   []string

	uses      int
	idleSince time.Time

	cpuAtStart time.Duration // of the current scan
	giveUpAt   time.Time
}

func startChild(settings Settings) (*child, error) {
	c := &child{exited: make(chan struct{}), scanTime: stallTime}
	if err := c.spawn(settings.MessageSize); err != nil {
		c.release()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	var hello greeting
	if err := c.exchange(settings, &hello); err != nil {
		// No %w: this must not be taken for a crash that an input caused.
		return nil, errors.New("starting a worker: " + c.end(err).Error())
	}
	c.scanTime, c.lacking = settings.ScanTime, hello.Lacking
	return c, nil
}

func (c *child) spawn(messageSize int64) (err error) {
	if c.mailbox, err = newMailbox(messageSize); err != nil {
		return err
	}
	var stdin, stdout *os.File
	if stdin, c.requests, err = os.Pipe(); err != nil {
		return err
	}
	defer stdin.Close()
	if c.replies, stdout, err = os.Pipe(); err != nil {
		return err
	}
	defer stdout.Close()
	c.wire = newWire(c, c.requests)
	c.process = &exec.Cmd{
		// This is our own code even after an upgrade has replaced the file.
		Path: "/proc/self/exe", Args: []string{"milterd", Command},
		// Our environment may hold secrets. The last entry keeps a build with
		// cgo from spending its address space on an arena for each thread.
		Env:   []string{"GOMAXPROCS=1", "GOTRACEBACK=none", "MALLOC_ARENA_MAX=1"},
		Stdin: stdin, Stdout: stdout, Stderr: &c.lastWords, ExtraFiles: []*os.File{c.mailbox.file},
		// A process group of its own spares it a terminal's Ctrl-C while we drain.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL},
	}
	if err := c.process.Start(); err != nil {
		return err
	}
	go func() {
		_ = c.process.Wait() // end reads the status
		close(c.exited)
	}()
	return nil
}

// scan has the child read the input. After an error the child is gone.
func (c *child) scan(ctx context.Context, input scan.Input) (scan.Result, error) {
	c.uses++
	c.mailbox.put(input.Data)
	job := request{Size: len(input.Data), Input: input}
	job.Input.Data = nil

	var result scan.Result
	disarm := context.AfterFunc(ctx, c.kill)
	err := c.exchange(job, &result)
	if !disarm() {
		c.stop()
		return scan.Result{}, ctx.Err()
	}
	if err == nil {
		err = checkResult(result)
	}
	if err != nil {
		return scan.Result{}, c.end(err)
	}
	c.mailbox.shrink()
	return result, nil
}

func (c *child) exchange(question, answer any) error {
	now := time.Now()
	c.cpuAtStart, c.giveUpAt = c.cpuTime(), now.Add(2*c.scanTime+stallTime)
	if err := errors.Join(c.requests.SetDeadline(c.giveUpAt), c.replies.SetDeadline(now.Add(c.scanTime))); err != nil {
		return err
	}
	if err := c.wire.send(question); errors.Is(err, os.ErrDeadlineExceeded) {
		return errStalled
	} else if err != nil {
		return err
	}
	return c.wire.receive(answer)
}

// Read waits for the child's reply as long as it has CPU time left. The clock
// on the wall would let a busy host condemn honest mail.
func (c *child) Read(into []byte) (int, error) {
	for {
		n, err := c.replies.Read(into)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		left := c.scanTime - (c.cpuTime() - c.cpuAtStart)
		switch {
		case left <= 0:
			return 0, errOverran
		case time.Now().After(c.giveUpAt):
			return 0, errStalled
		}
		if err := c.replies.SetDeadline(time.Now().Add(left + time.Millisecond)); err != nil {
			return 0, err
		}
	}
}

// cpuTime reads the clock that clock_getcpuclockid(3) would name. It is zero
// for a child that has gone, whose pipe will tell the rest.
func (c *child) cpuTime() time.Duration {
	const schedulerClock = 2
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^c.process.Process.Pid<<3|schedulerClock), &now)
	return time.Duration(now.Nano())
}

// end stops a child after the given failure, and says whose fault it was.
func (c *child) end(failure error) error {
	c.stop()
	status := c.process.ProcessState
	hungUp := errors.Is(failure, io.EOF) || errors.Is(failure, io.ErrUnexpectedEOF) || errors.Is(failure, syscall.EPIPE)
	switch {
	case errors.Is(failure, errOverran), errors.Is(failure, errStalled):
		return failure
	case !hungUp:
		return fmt.Errorf("%w: %w", errCrashed, failure)
	case status.Exited(): // the Go runtime turns a fault of its own into an exit
		return fmt.Errorf("%w: %s", errCrashed, c.lastWords.cause())
	}
	return fmt.Errorf("%w (%s)", errKilled, status)
}

func (c *child) kill() {
	_ = c.process.Process.Kill() // fails only if it has ended
}

func (c *child) stop() {
	c.kill()
	<-c.exited
	c.release()
}

func (c *child) release() {
	c.requests.Close()
	c.replies.Close()
	if c.mailbox != nil {
		c.mailbox.close()
	}
}

// head keeps the start of what a child writes to standard error.
type head struct{ text []byte }

func (h *head) Write(text []byte) (int, error) {
	const most = 200
	h.text = append(h.text, text[:min(len(text), most-len(h.text))]...)
	return len(text), nil
}

func (h *head) cause() string {
	text := strings.TrimSpace(string(h.text))
	for _, sign := range []string{"out of memory", "cannot allocate memory", "address space collisions"} {
		if strings.Contains(text, sign) {
			return "reading needs more than workers.memory"
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}
