package mta

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// control is one of Sendmail's queue control files. Each record starts a line
// with a letter, and goes on over lines that start with white space.
type control struct {
	Message
	reason string   // for the quarantine
	header []string // by line
}

func readControl(path string) (control, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotHeld
	}
	return parseControl(string(data)), err
}

func parseControl(text string) (c control) {
	inHeader := false
	for line := range strings.SplitSeq(unquoteMeta(text), "\n") {
		if line == "" || isFolded(line) {
			if inHeader && line != "" {
				c.header = append(c.header, line)
			}
			continue
		}
		inHeader = false
		switch value := line[1:]; line[0] {
		case 'T':
			seconds, _ := strconv.ParseInt(value, 10, 64)
			c.Arrived = time.Unix(seconds, 0)
		case 'S':
			c.Sender = bare(value)
		case 'R':
			_, address, _ := strings.Cut(value, ":") // after the flags
			c.Recipients = append(c.Recipients, bare(address))
		case 'q':
			c.reason = value
		case 'H':
			// Return-Path is a template that is filled in on final delivery.
			condition, field, _ := strings.Cut(strings.TrimPrefix(value, "?"), "?")
			if inHeader = condition != "P"; inHeader {
				c.header = append(c.header, field)
			}
		}
	}
	return c
}

// unquoteMeta drops the byte 0xFF that Sendmail writes before each of the bytes
// 0x80 to 0x9F and 0xFF, which it would otherwise take for its own operators.
func unquoteMeta(text string) string {
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == 0xFF && i+1 < len(text) && (text[i+1]&0xE0 == 0x80 || text[i+1] == 0xFF) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

func bare(address string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(address), "<"), ">")
}

// withLock keeps Sendmail and our other processes away from a control file.
func withLock(path string, work func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOFOLLOW, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotHeld
	} else if err != nil {
		return err
	}
	defer file.Close()
	if err := lock(file); err != nil {
		return err
	}
	// Whoever had the lock before us may have taken the message.
	opened, openedErr := file.Stat()
	if now, err := os.Lstat(path); err != nil || openedErr != nil || !os.SameFile(opened, now) {
		return ErrNotHeld
	}
	return work(file)
}

// lock uses both of the locks that Sendmail can be built with. It waits a
// little, since Sendmail keeps a message locked for a moment after accepting it.
func lock(file *os.File) error {
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil &&
			syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}) == nil {
			return nil
		}
	}
	return fmt.Errorf("%s is in use; try again", file.Name())
}

// lift turns a held control file into a queued one. It only renames, so that a
// crash leaves the message either held or queued, never both.
func lift(held *os.File, id string) error {
	info, err := held.Stat()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(held)
	if err != nil {
		return err
	}
	dir := filepath.Dir(held.Name())
	next, err := os.OpenFile(filepath.Join(dir, "tf"+id), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	defer next.Close()
	// Sendmail sets aside a control file with another owner or a wider mode.
	owner := info.Sys().(*syscall.Stat_t)
	_, err = next.Write(unquarantined(data, time.Now()))
	if err = errors.Join(err, lock(next), next.Chmod(info.Mode()), next.Chown(int(owner.Uid), int(owner.Gid)), next.Sync()); err != nil {
		return errors.Join(err, os.Remove(next.Name()))
	}
	if err := os.Rename(next.Name(), held.Name()); err != nil {
		return err
	}
	return os.Rename(held.Name(), filepath.Join(dir, "qf"+id))
}

// unquarantined drops the reason and restarts the message's lifetime.
func unquarantined(data []byte, now time.Time) (lifted []byte) {
	var record byte
	for line := range bytes.Lines(data) {
		if line[0] != '\n' && !isFolded(string(line)) {
			record = line[0]
		}
		switch {
		case record == 'q':
		case line[0] == 'T':
			lifted = fmt.Appendf(lifted, "T%d\n", now.Unix())
		default:
			lifted = append(lifted, line...)
		}
	}
	return lifted
}
