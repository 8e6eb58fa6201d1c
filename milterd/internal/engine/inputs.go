package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"pdfverdict/milterd/internal/engine/dovecot"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime"
)

// headSize is how much of a file tells what it is.
const headSize = 8 << 10

// item is one file or message that was read, or could not be.
type item struct {
	path     string
	guid     string
	input    scan.Input
	tooLarge bool
	isIndex  bool
	err      error
	// progress is how many more bytes of the files have been read.
	progress int
}

// readItems yields a file, or each of its messages if it is an mbox or a dbox file.
func readItems(listed listedFile, maxSize int64, u *unpacker) iter.Seq[item] {
	return func(yield func(item) bool) {
		file, err := open(&listed)
		if err != nil {
			yield(item{err: err})
			return
		}
		if file != os.Stdin {
			defer file.Close()
		}
		counted := &countingReader{Reader: file}
		source := source{listedFile: listed, unpacker: u, maxSize: maxSize}
		if info, err := file.Stat(); err == nil {
			source.size = info.Size()
		}
		for it := range source.items(bufio.NewReaderSize(counted, headSize)) {
			it.progress, counted.count = counted.count, 0
			if it.err != nil {
				it.err = fmt.Errorf("%s: %w", it.path, it.err)
			}
			if !yield(it) {
				return
			}
		}
	}
}

func open(listed *listedFile) (*os.File, error) {
	if listed.path == StandardInput {
		return os.Stdin, nil
	}
	file, err := os.Open(listed.path)
	if errors.Is(err, fs.ErrNotExist) && dovecot.NamesMail(listed.path) {
		if path, found := renamedInMaildir(listed.path); found {
			listed.path = path
			return os.Open(path)
		}
	}
	return file, err
}

type countingReader struct {
	io.Reader
	count int
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += n
	return n, err
}

// source is a file that is being read.
type source struct {
	listedFile
	*unpacker
	size    int64 // 0 if it is not known
	maxSize int64
}

func (s source) items(file *bufio.Reader) iter.Seq[item] {
	switch head := headOf(file); {
	case dovecot.IsDbox(head):
		return numbered(s.path, s.dbox(file))
	case !s.isNamed && dovecot.NamesIndex(s.path) && !mayBeMailOrPDF(head):
		return only(item{path: s.path, isIndex: true})
	case isMailInUTF16(s.path, head):
		return only(item{path: s.path, err: errUTF16})
	}
	content, isUnpacked, err := s.unpackMail(file)
	if err != nil {
		return only(item{path: s.path, err: err})
	}
	if isUnpacked {
		s.size = 0
	}
	if mime.LooksLikeMbox(headOf(content)) && !dovecot.NamesMail(s.path) {
		return numbered(s.path, s.mbox(content))
	}
	it := s.whole(content)
	if dovecot.NamesMail(s.path) {
		it = asStoredMail(it)
	}
	return only(it)
}

var errUTF16 = errors.New("not read, as it was saved in UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'")

// isMailInUTF16 recognises what Notepad or PowerShell can make of a saved message.
func isMailInUTF16(path string, head []byte) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return (ending == ".eml" || ending == ".mbox") && mime.IsUTF16(head)
}

// headOf leaves a failure to the next read, which meets it again.
func headOf(r *bufio.Reader) []byte {
	head, _ := r.Peek(headSize)
	return head
}

func (s source) whole(content io.Reader) item {
	if s.size > s.maxSize {
		return item{path: s.path, tooLarge: true}
	}
	data := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	_, err := data.ReadFrom(io.LimitReader(content, s.maxSize+1))
	return item{path: s.path, input: scan.Input{Data: data.Bytes(), Name: filepath.Base(s.path)}, tooLarge: int64(data.Len()) > s.maxSize, err: err}
}

var errNotMail = errors.New("not read: it is in a mail store, but is damaged, or packed or encrypted in a way that is not known; " + fixByDovecot)

// asStoredMail is for a file that must be a message. If it is binary noise, it was not
// read: judged like any other file, it would pass as free of PDFs.
func asStoredMail(it item) item {
	head := it.input.Data[:min(len(it.input.Data), headSize)]
	if it.err == nil && !startsMail(head) && (bytes.IndexByte(head, 0) >= 0 || !utf8.Valid(head)) {
		it.err = errNotMail
	}
	it.input.Message = true
	return it
}

func (s source) mbox(content io.Reader) iter.Seq[item] {
	return func(yield func(item) bool) {
		for message, err := range mime.Mbox(content, s.maxSize) {
			it := item{input: scan.Input{Data: message, Message: true}, tooLarge: errors.Is(err, mime.ErrTooLarge)}
			if !it.tooLarge {
				it.err = err
			}
			if !yield(it) {
				return
			}
		}
	}
}

func (s source) dbox(file *bufio.Reader) iter.Seq[item] {
	return func(yield func(item) bool) {
		for m, err := range dovecot.Messages(file, s.maxSize) {
			it := item{tooLarge: m.TooLarge, err: err}
			if err == nil && !m.TooLarge {
				it = s.dboxMessage(m)
			}
			it.guid = m.GUID
			if !yield(it) {
				return
			}
		}
	}
}

func (s source) dboxMessage(m dovecot.Message) item {
	switch {
	case m.Detached:
		return item{err: dovecot.ErrDetached}
	case startsMail(m.Data):
		return item{input: scan.Input{Data: m.Data, Message: true}}
	}
	content, _, err := s.unpackMail(bufio.NewReaderSize(bytes.NewReader(m.Data), headSize))
	if err != nil {
		return item{err: err}
	}
	s.size = int64(len(m.Data))
	return asStoredMail(s.whole(content))
}

// numbered names the messages path#1, path#2 and so on. It runs one message
// behind, since the only message of a file keeps the plain path.
func numbered(path string, messages iter.Seq[item]) iter.Seq[item] {
	return func(yield func(item) bool) {
		var last item
		count := 0
		for it := range messages {
			if count > 0 && !yield(last) {
				return
			}
			count++
			last = it
			last.path = fmt.Sprintf("%s#%d", path, count)
		}
		if count == 1 {
			last.path = path
		}
		if count > 0 {
			yield(last)
		}
	}
}

func only(it item) iter.Seq[item] { return func(yield func(item) bool) { yield(it) } }
