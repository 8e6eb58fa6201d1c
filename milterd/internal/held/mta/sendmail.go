package mta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sendmail keeps a message in two files: hf<id> (qf<id> when it is not held)
// has the envelope and header, and df<id> the body. They are read directly,
// because mailq cuts addresses short and leaves out the year.
type sendmail struct {
	command []string
	dirs    []string
}

// mta selects the server's configuration, not the one for submission.
func (s *sendmail) mta(args ...string) []string {
	return slices.Concat(s.command, []string{"-Am"}, args)
}

func (s *sendmail) Host(ctx context.Context) (string, error) {
	text, err := output(ctx, []byte("$j\n"), s.mta("-bt")...)
	_, answer, _ := strings.Cut(text, "\n> ")
	if err != nil || firstLine(answer) == "" {
		return "", sendmailError("learn its name", text, err)
	}
	return firstLine(answer), nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// sendmailError includes standard output, where Sendmail writes most complaints.
func sendmailError(task, stdout string, err error) error {
	return fmt.Errorf("cannot run Sendmail to %s (%w: %s); use sudo, or check quarantine.mta and quarantine.sendmail_command",
		task, cmp.Or(err, errors.New("unexpected answer")), firstLine(stdout))
}

// queueDirs asks for an id that cannot exist, and Sendmail calls each queue empty.
func (s *sendmail) queueDirs(ctx context.Context) ([]string, error) {
	if s.dirs != nil {
		return s.dirs, nil
	}
	text, err := output(ctx, nil, s.mta("-bp", "-qQ", "-qI.")...)
	if err != nil {
		return nil, sendmailError("list its queues", text, err)
	}
	for line := range strings.Lines(text) {
		if dir, ok := strings.CutSuffix(strings.TrimSpace(line), " is empty"); ok {
			s.dirs = append(s.dirs, strings.TrimSuffix(dir, "/df"))
		}
	}
	if s.dirs == nil {
		return nil, sendmailError("list its queues", text, nil)
	}
	return s.dirs, nil
}

// subdir finds where a queue keeps one kind of file, "qf" or "df".
func subdir(queue, kind string) string {
	if info, err := os.Stat(filepath.Join(queue, kind)); err == nil && info.IsDir() {
		return filepath.Join(queue, kind)
	}
	return queue
}

func (s *sendmail) heldFiles(ctx context.Context) (paths []string, err error) {
	queues, err := s.queueDirs(ctx)
	if err != nil {
		return nil, err
	}
	for _, queue := range queues {
		dir := subdir(queue, "qf")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, fmt.Errorf("%w; run this with sudo", err)
		}
		for _, entry := range entries {
			if id, ok := strings.CutPrefix(entry.Name(), "hf"); ok && entry.Type().IsRegular() && checkID(id) == nil {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, nil
}

func (s *sendmail) Held(ctx context.Context) ([]Message, error) {
	paths, err := s.heldFiles(ctx)
	if err != nil {
		return nil, err
	}
	var held []Message
	for _, path := range paths {
		control, err := readControl(path)
		if errors.Is(err, ErrNotHeld) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%w; run this with sudo", err)
		}
		control.ID, control.file = filepath.Base(path)[len("hf"):], path
		held = append(held, control.Message)
	}
	return held, nil
}

// Neighbours knows of none, since Sendmail keeps no list of its instances.
func (*sendmail) Neighbours(context.Context) func(string) bool {
	return func(string) bool { return false }
}

func (s *sendmail) Headers(_ context.Context, messages []Message) map[string]Header {
	headers := map[string]Header{}
	for _, m := range messages {
		if control, err := readControl(m.file); err == nil {
			header := headerOf(fieldsOf(control.header))
			if reason, ours := strings.CutPrefix(control.reason, "pdfverdict:"); ours {
				header.Verdict = firstWord(reason)
			}
			headers[m.ID] = header
		}
	}
	return headers
}

// bodyFile searches every queue, since a split envelope may leave its body in another.
func (s *sendmail) bodyFile(m Message) (string, error) {
	for _, queue := range s.dirs {
		path := filepath.Join(subdir(queue, "df"), "df"+m.ID)
		if _, err := os.Lstat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("df%s: %w", m.ID, fs.ErrNotExist)
}

func (s *sendmail) Export(_ context.Context, m Message, w io.Writer) error {
	control, err := readControl(m.file)
	if err != nil {
		return err
	}
	path, err := s.bodyFile(m)
	if err != nil {
		return err
	}
	body, err := os.Open(path)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(w, io.MultiReader(strings.NewReader(strings.Join(control.header, "\n")+"\n\n"), body))
	return err
}

// Release does by hand what "sendmail -qQ -qI<id> -Q" does. That command takes
// every id that contains the given one, reports nothing, and keeps the arrival
// time, so that old mail would bounce at the first temporary failure.
func (s *sendmail) Release(_ context.Context, m Message) error {
	return withLock(m.file, func(held *os.File) error { return lift(held, m.ID) })
}

// Flush may also try a queued message whose id contains this one, as any queue
// run would. It touches no held mail.
func (s *sendmail) Flush(ctx context.Context, m Message) error {
	if err := checkID(m.ID); err != nil {
		return err
	}
	// A delivery that is killed halfway may be repeated.
	_, err := output(context.WithoutCancel(ctx), nil, s.mta("-qI"+m.ID)...)
	return err
}

// Delete removes the files, as Sendmail has no command for it.
func (s *sendmail) Delete(_ context.Context, m Message) error {
	return withLock(m.file, func(*os.File) error {
		if err := os.Remove(m.file); err != nil {
			return err
		}
		if body, err := s.bodyFile(m); err == nil {
			return os.Remove(body)
		}
		return nil
	})
}

func (s *sendmail) Submit(ctx context.Context, recipient string, message []byte) error {
	// Deliver now: systemd ends whatever a timer leaves in the background.
	_, err := output(ctx, message, s.mta("-i", "-odi", "-f", "<>", "--", recipient)...)
	return err
}
