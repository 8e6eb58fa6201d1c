package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

const (
	note       = "From: ann@example.com\nContent-Type: text/plain\n\nAt noon?\n"
	fromLine   = "From ann@example.com Sat Jan  2 09:00:00 2027\n"
	inMaildir  = "cur/1799079433.M1P2.host:2,S"
	mailCrypt  = "CRYPTED\x03\x07\x02\x00\x00"
	dboxHeader = "2 M1e C6b3bc608\n"
)

func dboxRecord(message, metadata string) string {
	return fmt.Sprintf("\x01\x02N          %016X\n%s\n\x01\x03\nR6b3bc608\n%s\n", len(message), message, metadata)
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func tarred(text string) string {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	_ = w.WriteHeader(&tar.Header{Name: "note", Size: int64(len(text))})
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func dovecotLZ4(blocks ...string) string {
	packed := []byte("Dovecot-LZ4\x0d\x2a\x9b\xc5\x00\x01\x00\x00")
	for _, text := range blocks {
		block := make([]byte, lz4.CompressBlockBound(len(text)))
		n, _ := lz4.CompressBlock([]byte(text), block, nil)
		packed = append(binary.BigEndian.AppendUint32(packed, uint32(n)), block[:n]...)
	}
	return string(packed)
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// describeItem gives "note" for the test's message, and "as it is" for a file that was not unpacked.
func describeItem(it item, file string) string {
	switch {
	case it.err != nil:
		return it.err.Error()
	case it.isIndex:
		return "index"
	case it.tooLarge:
		return "too large"
	case string(it.input.Data) == note:
		return "note" + it.guid
	case string(it.input.Data) == file:
		return "as it is"
	}
	return string(it.input.Data)
}

func TestWhatAFileYields(t *testing.T) {
	shared := new(unpacker) // a failure must not spoil the next file
	zstdNote := string(zstd.EncodeTo(nil, []byte(note)))
	large, lz4Note := note+strings.Repeat("x", 5000), dovecotLZ4(note[:30], note[30:])
	for name, c := range map[string]struct {
		path, file string
		want       []string
	}{
		"compressed message": {inMaildir, gzipped(note), []string{"note"}},
		"compressed mbox":    {"old.gz", gzipped(fromLine + note + "\n" + fromLine + note), []string{"note", "note"}},
		"compressed PDF":     {"a.pdf.gz", gzipped("%PDF-1.4\n"), []string{"as it is"}},
		"archive of mail":    {"mail.tgz", gzipped(tarred(note)), []string{"as it is"}},
		"bomb":               {inMaildir, gzipped(large), []string{"too large"}},
		"cut gzip":           {inMaildir, gzipped(note)[:len(gzipped(note))-12], []string{"not read"}},
		"zstd":               {inMaildir, zstdNote, []string{"note"}},
		"cut zstd":           {inMaildir, zstdNote[:len(zstdNote)-9], []string{"not read"}},
		"Dovecot's LZ4":      {"saved", lz4Note, []string{"note"}},
		"cut LZ4":            {"saved", lz4Note[:len(lz4Note)-3], []string{"cannot be unpacked"}},
		"encrypted":          {"saved", mailCrypt, []string{"mail_crypt"}},
		"noise in a Maildir": {inMaildir, "\xee\x00\x17noise", []string{"doveadm"}},
		"noise with flags":   {"cur/imported:2,RS", "\xee\x00\x17noise", []string{"doveadm"}},
		"noise elsewhere":    {"new/photo", "\xee\x00\x17noise", []string{"as it is"}},
		"message in UTF-16":  {"saved.EML", "\xff\xfeT\x00o\x00:\x00", []string{"saved in UTF-16"}},
		"text in UTF-16":     {"notes.txt", "\xff\xfeT\x00o\x00:\x00", []string{"as it is"}},
		"index":              {"dovecot.index.cache", "\x01\x08\x01\x00Subject: a\nContent-Type: text/plain\n", []string{"index"}},
		"mbox named so":      {"subscriptions", fromLine + note, []string{"note"}},
		"empty mdbox":        {"storage/m.1", dboxHeader, nil},
		"mdbox, no header":   {"storage/m.1", "\x00\x00" + dboxRecord(note, ""), []string{"doveadm"}},
		"cut mdbox":          {"m.1", dboxHeader + dboxRecord(note, "") + dboxRecord(note, "")[:50], []string{"note", "m.1#2: not read from message 2 on"}},
		"mdbox, wrong size":  {"m.1", dboxHeader + strings.Replace(dboxRecord(note, ""), "noon", "n", 1), []string{"breaks the dbox format"}},
		"mdbox": {"m.1", dboxHeader + dboxRecord(note, "G5a\n") + dboxRecord(large, "") + dboxRecord(lz4Note, "") + dboxRecord(mailCrypt, "") +
			dboxRecord(note, "X"+strings.Repeat("1 2 - a/b ", 2000)+"\n") + dboxRecord("\x00\xee", "") + dboxRecord(gzipped(note), ""),
			[]string{"note5a", "too large", "note", "mail_crypt", "attachments apart", "not known", "note"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFile(t, c.path, c.file)
			var got []string
			for it := range readItems(listedFile{path: c.path}, 4096, shared) {
				got = append(got, describeItem(it, c.file))
			}
			if !slices.EqualFunc(got, c.want, strings.Contains) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNoiseIsNotPassedFromInsideTheMaildir(t *testing.T) {
	path := filepath.Join(t.TempDir(), inMaildir)
	writeFile(t, path, "\xee\x00\x17noise")
	t.Chdir(filepath.Dir(path))
	items := slices.Collect(readItems(listedFile{path: filepath.Base(path)}, 4096, new(unpacker)))
	if len(items) != 1 || !errors.Is(items[0].err, errNotMail) {
		t.Errorf("got %+v", items)
	}
}

func TestMessageIsFoundAfterItsFlagsChange(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, inMaildir, note)
	items := slices.Collect(readItems(listedFile{path: "new/1799079433.M1P2.host"}, 4096, new(unpacker)))
	if len(items) != 1 || items[0].path != inMaildir || items[0].err != nil {
		t.Errorf("got %+v", items)
	}
}

func TestLinkToAFolderElsewhereIsNotPassedOver(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "store/ann/a", note)
	writeFile(t, "store2/bob/b", note)
	for link, target := range map[string]string{"store/alias": "ann", "store/bob": "../store2/bob"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	if l := listFiles([]string{"store"}); len(l.files) != 1 || len(l.problems) != 1 || !strings.HasPrefix(l.problems[0].Error(), "store/bob:") {
		t.Errorf("got %+v", l)
	}
	if l := listFiles([]string{"store", "store/bob"}); len(l.files) != 2 || len(l.problems) != 0 {
		t.Errorf("with the link named: %+v", l)
	}
}

func TestHeadingMasksPasswordsAndDropsABadDate(t *testing.T) {
	message := "From: Ann <Ann@example.com>\r\nDate: Sat, 2 Jan 2027 09:00:00 +2400\r\nSubject: =?utf-8?q?Code_h=C3=A4st42?=\r\n\r\nSubject: no\r\n"
	got := headingOf(item{input: scan.Input{Data: []byte(message)}}, policy.Report{Read: scan.Result{Passwords: []string{"häst42"}}})
	if want := (Heading{From: "ann@example.com", Subject: "Code ***"}); got != want {
		t.Errorf("got %+v", got)
	}
}

func FuzzStoredMail(f *testing.F) {
	f.Add([]byte(dboxHeader + dboxRecord(dovecotLZ4(note), "G5a\n") + dboxRecord(note, "")))
	f.Add([]byte(dovecotLZ4(fromLine, note)))
	f.Fuzz(func(t *testing.T, file []byte) {
		const limit = 4096
		for it := range (source{listedFile: listedFile{path: inMaildir}, unpacker: new(unpacker), maxSize: limit}).items(buffered(bytes.NewReader(file))) {
			if len(it.input.Data) > limit && !it.tooLarge {
				t.Errorf("%d bytes came through", len(it.input.Data))
			}
			headingOf(it, policy.Report{})
		}
	})
}
