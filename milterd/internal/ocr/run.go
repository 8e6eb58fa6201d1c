package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"pdfverdict/milterd/internal/sandbox"
)

// A page of small print has a tenth of maxText.
const (
	maxText     = 256 << 10
	maxWarnings = 1 << 10
)

// stallTime is how long tesseract may take beyond twice its CPU time, before we blame the host.
const stallTime = 15 * time.Second

var (
	errOverran = errors.New("tesseract used up its CPU time")
	errFailed  = errors.New("tesseract failed")
	errStalled = errors.New("tesseract got too little CPU")
)

// output is what one run of tesseract gave and cost.
type output struct {
	text, warnings string
	cpu            time.Duration
}

// run gives one picture to tesseract. The kernel enforces the CPU time, in whole seconds.
func (s *Settings) run(ctx context.Context, file []byte, cpu time.Duration) (output, error) {
	seconds := int(math.Ceil(cpu.Seconds()))
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Duration(seconds)*time.Second+stallTime, errStalled)
	defer cancel()

	stdout, stderr := sandbox.Output{Limit: maxText}, sandbox.Output{Limit: maxWarnings}
	cmd := sandbox.Self(ctx, append([]string{Command, strconv.Itoa(seconds), s.Program}, s.arguments()...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(file), &stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return output{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return output{}, fmt.Errorf("starting tesseract: %w", err)
	}
	result := output{
		text: strings.ToValidUTF8(stdout.String(), ""), warnings: stderr.String(),
		cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(),
	}
	if stdout.Cut {
		return result, fmt.Errorf("%w (it wrote more than %d bytes)", errFailed, maxText)
	}
	return result, explainExit(cmd.ProcessState, result, cpu)
}

func (s *Settings) arguments() []string {
	return []string{
		"stdin", "stdout", "-l", strings.Join(append([]string{"eng"}, s.Languages...), "+"),
		// Look for scattered words, such as those on buttons, and not for columns of text.
		"--psm", "11",
		// Prepare has made all text dark, so a second try in negative would be wasted.
		"-c", "tessedit_do_invert=0",
	}
}

func explainExit(state *os.ProcessState, result output, allowed time.Duration) error {
	signal := state.Sys().(syscall.WaitStatus).Signal()
	switch {
	case state.Success():
		return nil
	case signal == syscall.SIGXCPU, result.cpu >= allowed:
		return errOverran
	case signal == syscall.SIGKILL, signal == syscall.SIGTERM, signal == syscall.SIGHUP:
		return fmt.Errorf("tesseract was killed from outside (%s)", state)
	}
	return fmt.Errorf("%w (%s)", errFailed, strings.TrimSuffix(fmt.Sprintf("%s: %.200s", state, oneLine(result.warnings)), ": "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
