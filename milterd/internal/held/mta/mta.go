// Package mta works on the hold queue of Postfix or Sendmail. Start with Find
// and Queue.
//
// It runs as root on behalf of less trusted programs, so it acts only on
// messages that it listed itself and never passes text to a shell.
package mta

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Message is an entry of the hold queue. Addresses have no angle brackets, so
// the sender of a bounce is empty.
type Message struct {
	ID         string
	Arrived    time.Time
	Sender     string
	Recipients []string

	file string // Sendmail's control file
}

// Header is the header of a held message.
type Header struct {
	Fields textproto.MIMEHeader
	// Verdict is ours, where the queue file proves that no sender wrote it.
	Verdict string
}

// Queue is the hold queue of the MTA on this machine. Postfix lets any user
// call Host and Held; all the rest needs root.
type Queue interface {
	// Host is the name that the MTA gives milters as its own.
	Host(ctx context.Context) (string, error)
	// Held lists the queue, whoever put the messages there.
	Held(ctx context.Context) ([]Message, error)
	// Neighbours returns a test of whether another instance of the MTA on this
	// machine holds a message. Instances may share a name, and so their cases.
	Neighbours(ctx context.Context) (holds func(id string) bool)
	// Headers returns, by id, those that can be read.
	Headers(ctx context.Context, messages []Message) map[string]Header
	// Export writes the message as it would be delivered.
	Export(ctx context.Context, m Message, w io.Writer) error
	// Release takes m off hold, with time enough to be delivered however long it was held.
	Release(ctx context.Context, m Message) error
	// Flush asks for a released message to be delivered now and not at the next queue run.
	Flush(ctx context.Context, m Message) error
	// Delete removes m without telling its sender.
	Delete(ctx context.Context, m Message) error
	// Submit sends a message of our own. It has the null sender, so it causes no bounce.
	Submit(ctx context.Context, recipient string, message []byte) error
}

// ErrNotHeld says that a message has left the hold queue since it was listed.
var ErrNotHeld = errors.New("no longer in the hold queue")

// Find returns the queue of "postfix", "sendmail" or, for "auto", whichever is
// installed. An empty sendmailCommand means the usual program.
func Find(kind string, sendmailCommand []string) (Queue, error) {
	postconf, err := findProgram("postconf")
	if kind == "auto" && err == nil && len(sendmailCommand) == 0 {
		kind = "postfix"
	}
	switch {
	case kind == "postfix" && err != nil:
		return nil, fmt.Errorf("%w; install Postfix or change quarantine.mta", err)
	case kind == "postfix":
		return &postfix{dir: filepath.Dir(postconf)}, nil
	case len(sendmailCommand) > 0:
		return &sendmail{command: sendmailCommand}, nil
	}
	program, err := findProgram("sendmail")
	if err != nil {
		return nil, fmt.Errorf("%w; run this on the mail host, or set quarantine.sendmail_command", err)
	}
	return &sendmail{command: []string{program}}, nil
}

// findProgram also looks in the sbin folders, which are not in every user's PATH.
func findProgram(name string) (string, error) {
	for _, candidate := range []string{name, "/usr/sbin/" + name, "/usr/local/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no mail server found: %s is not installed", name)
}

// checkID keeps out what the MTAs' commands would take for an option, a path
// or, like Postfix's ALL and -, for many messages.
func checkID(id string) error {
	const shortest = 6
	other := func(r rune) bool { return (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') }
	if len(id) < shortest || strings.ContainsFunc(id, other) {
		return fmt.Errorf("%q is not a queue id; 'milterd quarantine list' shows them", id)
	}
	return nil
}

// run returns what the command wrote to standard error, where Postfix reports results.
func run(ctx context.Context, stdin []byte, stdout io.Writer, command ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), stdout, &stderr
	// Sendmail may leave a child that delivers in the background and keeps our pipes.
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%s: %w: %s", filepath.Base(command[0]), err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return stderr.String(), nil
}

func output(ctx context.Context, stdin []byte, command ...string) (string, error) {
	var stdout strings.Builder
	_, err := run(ctx, stdin, &stdout, command...)
	return stdout.String(), err
}

// field is a header field with its folded lines.
type field struct{ name, value string }

// fieldsOf reads a header that the MTA has already parsed once.
func fieldsOf(lines []string) (fields []field) {
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && isFolded(lines[end]) {
			end++
		}
		if name, value, ok := strings.Cut(strings.Join(lines[start:end], ""), ":"); ok {
			fields = append(fields, field{textproto.CanonicalMIMEHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)})
		}
		start = end
	}
	return fields
}

func isFolded(line string) bool { return line != "" && (line[0] == ' ' || line[0] == '\t') }

func headerOf(fields []field) Header {
	h := Header{Fields: textproto.MIMEHeader{}}
	for _, f := range fields {
		h.Fields.Add(f.name, f.value)
	}
	return h
}

func firstWord(text string) string {
	text = strings.TrimSpace(text)
	if end := strings.IndexAny(text, " ;:,"); end >= 0 {
		return text[:end]
	}
	return text
}
