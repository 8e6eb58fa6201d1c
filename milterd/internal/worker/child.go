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

	"pdfverdict/milterd/internal/sandbox"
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
	errOCR     = errors.New("a picture could not be read for now")
)

// child is the parent's handle on one worker process.
type child struct {
	process     *exec.Cmd
	exited      chan struct{}
	stderr      sandbox.Output
	sharedInput *sharedInput
	requests    *os.File
	replies     *os.File
	codec       *codec
	cpuWatch    cpuWatch
	lacking     []string

	uses      int
	idleSince time.Time
}

func startChild(settings Settings) (*child, error) {
	c := &child{exited: make(chan struct{}), stderr: sandbox.Output{Limit: 200}}
	if err := c.spawn(settings.MessageSize); err != nil {
		c.release()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	var hello greeting
	c.cpuWatch.start(stallTime, nil)
	if err := c.exchange(settings, &hello); err != nil {
		// No %w: this must not be taken for a crash that an input caused.
		return nil, errors.New("starting a worker: " + c.end(err).Error())
	}
	c.lacking = hello.Lacking
	return c, nil
}

func (c *child) spawn(messageSize int64) (err error) {
	if c.sharedInput, err = newSharedInput(messageSize); err != nil {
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
	c.process = sandbox.Self(context.Background(), Command)
	c.process.Stdin, c.process.Stdout, c.process.Stderr = stdin, stdout, &c.stderr
	c.process.ExtraFiles = []*os.File{c.sharedInput.file}
	if err := c.process.Start(); err != nil {
		return err
	}
	c.cpuWatch = cpuWatch{pid: c.process.Process.Pid, replies: c.replies}
	c.codec = newCodec(&c.cpuWatch, c.requests)
	go func() {
		_ = c.process.Wait() // end reads the status
		close(c.exited)
	}()
	return nil
}

// scan has the child read the job's input. After an error the child is gone.
func (c *child) scan(ctx context.Context, j *job) (scan.Result, error) {
	c.uses++
	c.sharedInput.put(j.input.Data)
	disarm := context.AfterFunc(ctx, c.kill)
	result, err := c.converse(ctx, j)
	if !disarm() {
		c.stop()
		return scan.Result{}, ctx.Err()
	}
	if err != nil {
		return scan.Result{}, c.end(err)
	}
	c.sharedInput.shrink()
	return result, nil
}

// converse sends the request, and answers the child's questions until it has a result.
func (c *child) converse(ctx context.Context, j *job) (scan.Result, error) {
	first := request{Size: len(j.input.Data), Input: j.input}
	first.Input.Data = nil
	c.cpuWatch.start(j.scanTime, &j.claim)
	for next := any(first); ; {
		var answer reply
		err := c.exchange(next, &answer)
		if err != nil {
			return scan.Result{}, err
		}
		if answer.Picture == nil {
			return answer.Result, checkResult(answer.Result)
		}
		if err := c.codec.receivePixels(&answer); err != nil {
			return scan.Result{}, err
		}
		began := time.Now()
		if next, err = j.readPicture(ctx, answer.Picture); err != nil {
			return scan.Result{}, err
		}
		c.cpuWatch.extend(time.Since(began))
	}
}

func (c *child) exchange(question, answer any) error {
	if err := errors.Join(c.requests.SetDeadline(c.cpuWatch.giveUpAt), c.cpuWatch.arm()); err != nil {
		return err
	}
	if err := c.codec.send(question); errors.Is(err, os.ErrDeadlineExceeded) {
		return errStalled
	} else if err != nil {
		return err
	}
	return c.codec.receive(answer)
}

// end stops a child after the given failure, and says whose fault it was.
func (c *child) end(failure error) error {
	c.stop()
	status := c.process.ProcessState
	hungUp := errors.Is(failure, io.EOF) || errors.Is(failure, io.ErrUnexpectedEOF) || errors.Is(failure, syscall.EPIPE)
	switch {
	case errors.Is(failure, errOverran), errors.Is(failure, errStalled), errors.Is(failure, errNeedsSlowLane), errors.Is(failure, errOCR):
		return failure
	case !hungUp:
		return fmt.Errorf("%w: %w", errCrashed, failure)
	case status.Exited(): // the Go runtime turns a fault of its own into an exit
		return fmt.Errorf("%w: %s", errCrashed, crashCause(c.stderr.String()))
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
	if c.sharedInput != nil {
		c.sharedInput.close()
	}
}

// crashCause puts what a child wrote to standard error into one line.
func crashCause(text string) string {
	for _, sign := range []string{"out of memory", "cannot allocate memory", "address space collisions"} {
		if strings.Contains(text, sign) {
			return "reading needs more than workers.memory"
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}
