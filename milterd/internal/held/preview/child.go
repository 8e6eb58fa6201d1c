package preview

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"golang.org/x/sys/unix"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/sandbox"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime"
)

const (
	maxMemory    = 1 << 30
	maxDocuments = 3
	maxMailText  = 2000
	maxLine      = 300
)

// Main is the life of the child. It returns when the parent hangs up.
func Main() error {
	if os.Geteuid() == 0 {
		return errors.New("pages are never drawn as root")
	}
	_ = os.WriteFile("/proc/self/comm", []byte("milterd-preview"), 0)
	// Other programs of the same user must not read the mail in our memory.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	viewers, err := compilePDFium()
	if err != nil {
		return err
	}
	debug.FreeOSMemory()
	requests, answers := gob.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	err = answers.Encode(answer{Lacking: sandbox.Confine(sandbox.Grant{Memory: maxMemory})})
	for err == nil {
		var r request
		if err = requests.Decode(&r); err == nil {
			err = serve(r, viewers, answers)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func serve(r request, viewers pdfium.Pool, answers *json.Encoder) error {
	files, result := worstFiles(r)
	// Masking comes first, since a cut might leave the start of a password.
	mask := func(text string, length int) string { return clipLines(scan.Mask(text, result.Passwords), length) }
	header := readHeader(r.Message)
	p := cases.Preview{
		From: mask(mime.DecodeHeader(header.Get("From")), maxLine), Text: mask(mime.ReadText(r.Message), maxMailText),
		Checks: checksIn(header), Others: len(result.PDFs) - len(files),
	}
	for i := range p.Checks {
		p.Checks[i].Result = mask(p.Checks[i].Result, maxLine)
	}
	for _, f := range files {
		p.Documents = append(p.Documents, cases.Document{Name: mask(f.name, maxLine)})
	}
	if len(files) == 0 {
		p.Note = "No PDF could be taken out of this message."
	}
	for i, f := range files {
		if err := answers.Encode(answer{Preview: p}); err != nil {
			return err
		}
		draw(viewers, f, result.Passwords, &p.Documents[i])
	}
	return answers.Encode(answer{Preview: p, Done: true})
}

type file struct {
	name, password string
	data           []byte
	rank           int
}

// worstFiles finds the PDFs and their passwords just as the daemon did.
func worstFiles(r request) (files []file, result scan.Result) {
	scanner := scan.New(r.Scan)
	scanner.Found = func(pdf scan.PDF, data []byte, password string) {
		rank := slices.Index(r.Worst, pdf.SHA256)
		if rank < 0 {
			rank = len(r.Worst)
		}
		if len(files) == maxDocuments && rank >= files[maxDocuments-1].rank {
			return
		}
		files = append(files, file{pdf.Name, password, bytes.Clone(data), rank})
		slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(a.rank, b.rank) })
		files = files[:min(len(files), maxDocuments)]
	}
	result = scanner.Scan(scan.Input{Data: r.Message, Message: true})
	return files, result
}

// clipLines is cases.Clip for text of several lines. It drops the empty ones.
func clipLines(text string, length int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		lines = append(lines, cases.Clip(line, length))
		if length -= len([]rune(line)); length <= 0 {
			break
		}
	}
	return strings.Join(lines, "\n")
}
