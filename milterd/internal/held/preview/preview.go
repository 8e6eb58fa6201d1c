// Package preview makes what a reviewer sees of a held message: pictures and
// text of its PDFs, the start of its own text, and what other filters said.
// Start with Maker.
//
// A child process does all the reading. It is sandboxed, is never root, and
// runs PDFium as WebAssembly, with a fresh instance for each PDF. Compiling
// PDFium takes seconds, so one child serves message after message.
package preview

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/sandbox"
	"pdfverdict/milterd/internal/scan"
)

// Command is the argument that makes our binary the child.
const Command = "preview-worker"

const (
	startTime   = 5 * time.Minute
	defaultTime = 20 * time.Second
	// maxAnswers is several times what an honest child writes about one message.
	maxAnswers = 32 << 20
	nobody     = 65534
)

// Maker makes one preview after another. Close it when done.
type Maker struct {
	Scan scan.Settings
	// Time is the deadline for one message. Zero means 20 seconds.
	Time time.Duration
	// Lacking lists the protections that this kernel could not give the child.
	Lacking []string

	child *child
}

type request struct {
	Scan    scan.Settings
	Message []byte
	Worst   []string
}

// answer is the preview so far, so that a PDF that hangs costs only what follows it.
type answer struct {
	Preview cases.Preview
	Done    bool
	Lacking []string
}

type child struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	answers  *json.Decoder
	room     *io.LimitedReader
	stderr   sandbox.Output
}

// Make returns the preview of a message, given the hashes of its worst PDFs in
// order. It fails only if no child can be started. What goes wrong with the
// message is in the preview's notes.
func (m *Maker) Make(ctx context.Context, message []byte, worst []string) (cases.Preview, error) {
	if m.child == nil {
		if err := m.start(ctx); err != nil {
			return cases.Preview{}, fmt.Errorf("cannot start the process that draws pages: %w", err)
		}
	}
	c := m.child
	c.room.N = maxAnswers
	deadline := c.killAfter(cmp.Or(m.Time, defaultTime))
	var last answer
	err := c.requests.Encode(request{m.Scan, message, worst})
	for err == nil && !last.Done {
		var next answer
		if err = c.answers.Decode(&next); err == nil {
			last = next
		}
	}
	late := !deadline.Stop()
	if late || err != nil {
		m.Close()
	}
	if err != nil {
		noteFailure(&last.Preview, late)
	}
	return last.Preview, ctx.Err()
}

func noteFailure(p *cases.Preview, late bool) {
	cause := "it needs too much memory, or is damaged."
	if late {
		cause = "it takes too long."
	}
	note := "This PDF cannot be drawn: " + cause
	for i, d := range p.Documents {
		if d.Pages == nil && d.Note == "" {
			p.Documents[i].Note, note = note, "This PDF was not drawn, because an earlier one failed."
		}
	}
	if p.Documents == nil {
		p.Note = "This message cannot be shown: " + cause
	}
}

func (m *Maker) start(ctx context.Context) error {
	c := &child{cmd: sandbox.Self(ctx, Command), stderr: sandbox.Output{Limit: 500}}
	c.cmd.Dir, c.cmd.Stderr = "/", &c.stderr
	if os.Geteuid() == 0 {
		c.cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	stdin, inErr := c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := c.cmd.Start(); err != nil {
		return err
	}
	c.room = &io.LimitedReader{R: stdout, N: maxAnswers}
	c.requests, c.answers, m.child = gob.NewEncoder(stdin), json.NewDecoder(c.room), c
	defer c.killAfter(startTime).Stop()
	var greeting answer
	if err := c.answers.Decode(&greeting); err != nil {
		m.Close()
		return fmt.Errorf("%s: %s", c.cmd.ProcessState, &c.stderr)
	}
	m.Lacking = greeting.Lacking
	return nil
}

func (c *child) killAfter(limit time.Duration) *time.Timer {
	return time.AfterFunc(limit, func() { _ = c.cmd.Process.Kill() })
}

// Close ends the child, if there is one.
func (m *Maker) Close() {
	if m.child != nil {
		_ = m.child.cmd.Process.Kill()
		_ = m.child.cmd.Wait() // it was killed
		m.child = nil
	}
}
