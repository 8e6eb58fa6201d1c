package mta

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// lifetime reads a Postfix time whose default unit is days. Zero, for a value
// that Postfix would refuse too, errs towards a fresh lifetime.
func lifetime(value string) time.Duration {
	const day = 24 * time.Hour
	digits := strings.TrimRight(value, "smhdw")
	count, _ := strconv.Atoi(digits)
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "": day, "w": 7 * day}
	return time.Duration(count) * units[value[len(digits):]]
}

// restartLifetime overwrites the digits of create_time, from which Postfix
// counts a message's lifetime. The format is Postfix's own affair, so a file
// that does not look exactly as expected is left alone.
func restartLifetime(path string, now time.Time) error {
	file, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return err
	}
	digits := strconv.AppendInt(nil, now.Unix(), 10)
	at, found := findCreateTime(start, len(digits))
	if !found {
		return errors.New("unknown queue file format")
	}
	_, err = file.WriteAt(digits, int64(at))
	return errors.Join(err, file.Sync())
}

// findCreateTime reads records of a type letter, a length and data. A queue
// file starts with three: sizes, arrival time and this attribute.
func findCreateTime(file []byte, digits int) (at int, found bool) {
	var data []byte
	for _, kind := range []byte("CTA") {
		if at >= len(file) || file[at] != kind {
			return 0, false
		}
		length, width := binary.Uvarint(file[at+1:])
		if at += 1 + width; width <= 0 || length > uint64(len(file)-at) {
			return 0, false
		}
		data, at = file[at:][:length], at+int(length)
	}
	value, found := bytes.CutPrefix(data, []byte("create_time="))
	return at - digits, found && len(value) == digits && len(bytes.Trim(value, "0123456789")) == 0
}
