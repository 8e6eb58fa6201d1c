package mime_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func readMbox(r io.Reader, maxSize int64) (messages []string) {
	for message, err := range mime.Mbox(r, maxSize) {
		if err != nil {
			message = []byte(err.Error())
		}
		messages = append(messages, string(message))
	}
	return messages
}

func TestMbox(t *testing.T) {
	const from = "From a@example.org Mon Jan  5 09:00:00 2026\n"
	for name, c := range map[string]struct {
		box  string
		want []string
	}{
		"two":           {from + "To: a\n\n>From x\n>>From y\n\n" + from + "To: b\n\nend", []string{"To: a\n\nFrom x\n>From y\n", "To: b\n\nend"}},
		"unquoted From": {from + "To: a\n\nFrom the team\nNote: hi\n", []string{"To: a\n\nFrom the team\nNote: hi\n"}},
		"as saved":      {"\xef\xbb\xbfFrom -\r\nTo: a\r\n\r\nhi\r\n\r\nFrom -\r\nTo: b\r\n", []string{"To: a\r\n\r\nhi\r\n", "To: b\r\n"}},
		"too large":     {from + "To: a\n\n" + strings.Repeat("x", 1<<19) + "\n" + from + "To: b\n", []string{mime.ErrTooLarge.Error(), "To: b\n"}},
	} {
		if diff := cmp.Diff(c.want, readMbox(iotest.HalfReader(strings.NewReader(c.box)), 100)); diff != "" || !mime.LooksLikeMbox([]byte(c.box)) {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if got := readMbox(iotest.ErrReader(errors.New("disk")), 100); len(got) != 1 || got[0] != "disk" {
		t.Errorf("a failed read gives %q", got)
	}
	if mime.LooksLikeMbox([]byte("From: a@example.org\nTo: b\n")) {
		t.Error("a message looks like an mbox")
	}
}

func FuzzMbox(f *testing.F) {
	f.Add("From a\nTo: b\n>From c", "\n\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		want := []string{"To: a\n\n" + first + "\n", "To: b\n\n" + second + "\n"}
		if diff := cmp.Diff(want, readMbox(bytes.NewReader(mt.Mbox([]byte(want[0]), []byte(want[1]))), 1<<30)); diff != "" {
			t.Error(diff)
		}
	})
}

func FuzzDecodeHeader(f *testing.F) {
	f.Add("=?iso-8859-1?q?caf=E9?=\r\n =?gb2312?b?w9zC6w==?= \xff")
	f.Fuzz(func(t *testing.T, value string) {
		got := mime.DecodeHeader(value)
		if !utf8.ValidString(got) || !strings.Contains(value, "=?") && strings.ContainsAny(got, "\r\n") {
			t.Errorf("got %q", got)
		}
	})
}

func TestOnlyASeparatorIsTrimmed(t *testing.T) {
	const message = "To: a@example.com\r\n\r\ntext"
	for line, isSeparator := range map[string]bool{
		"From a@example.com Mon Jan  4 10:00:00 2027\n": true, "From MAILER-DAEMON\r\n": true,
		"From: a@example.com\r\n": false, "From :a@example.com\r\n": false, "From \t:a@example.com\r\n": false, "From now on\r\n": false,
	} {
		want := line + message
		if isSeparator {
			want = message
		}
		if got := string(mime.TrimSeparator([]byte(line + message))); got != want {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
