// Package scan reads all the PDFs of a message or file, and judges none. It
// joins package mime, which finds them, to package features, which reads each
// and may find more files inside, under one budget. Start with Scanner.Scan.
package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	"sync"

	"pdfverdict/features"
	"pdfverdict/features/brand"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
	"pdfverdict/mime"
)

// Scanner reads one input after another. It is not safe for concurrent use.
type Scanner struct {
	// OCR, if set, reads the words in the pictures that package features chooses.
	OCR func(*image.Gray) (string, error)
	// Found, if set, gets each PDF with the password that opened it. Nothing is
	// masked yet, and data is valid until it returns.
	Found func(pdf PDF, data []byte, password string)

	settings Settings
	walker   *mime.Walker
	links    *link.Rules
	letters  *letter.Reader
	read     func([]byte, features.Options) features.Document
}

// New returns a Scanner with these settings.
func New(s Settings) *Scanner {
	brands := brand.New(s.Brands...)
	links := link.NewRules(s.BlockedDomains, s.TrustedDomains, brands)
	return &Scanner{
		settings: s,
		walker:   mime.NewWalker(mime.Limits{Parts: s.Parts, Nesting: s.Nesting, PDFs: s.PDFs, Guesses: s.PasswordGuesses, Unpacked: s.UnpackedBytes}),
		links:    links,
		letters:  letter.NewReader(brands, links),
		read:     features.Read,
	}
}

// Scan reads the input. What goes wrong, a panic too, is in the Result, which
// shares no memory with the input.
func (s *Scanner) Scan(in Input) Result {
	// The daemon does not send such a message here, so this keeps the commands
	// in step with it however low the limits are.
	if in.Message && !mime.MayHoldPDF(in.Data) {
		return Result{}
	}
	j := job{Scanner: s, budget: newBudget(s.settings.DecodedBytes), wantTargets: in.WantTargets}
	j.recipients = sync.OnceValue(func() []string { return recipients(in) })
	j.mail = sync.OnceValue(func() letter.Mail { return mailOf(in) })
	if err := guard(func() { j.walk(in) }); err != nil {
		j.problem(mime.Unread, err.Error())
	}
	j.result.mask()
	return j.result
}

func recipients(in Input) []string {
	if len(in.Recipients) == 0 && in.isMessage() {
		return mime.Recipients(in.Data)
	}
	return in.Recipients
}

func mailOf(in Input) letter.Mail {
	if !in.isMessage() {
		return letter.Mail{}
	}
	cover := mime.ReadCover(in.Data)
	return letter.Mail{
		From: cover.From, FromName: cover.FromName, Subject: cover.Subject, FailsDMARC: cover.FailsDMARC, Words: cover.Words,
		NoEnvelope: in.NoEnvelope,
	}
}

func (in Input) isMessage() bool { return in.Message || mime.LooksLikeMessage(in.Data) }

// guard turns a panic into an error.
func guard(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the reader failed: %.200s", fmt.Sprint(cause))
		}
	}()
	work()
	return nil
}

// job is the scan of one input.
type job struct {
	*Scanner
	budget      budget
	recipients  func() []string
	mail        func() letter.Mail
	wantTargets bool
	result      Result
}

func (j *job) walk(in Input) {
	if in.Message {
		j.walker.Message(in.Data, &j.budget, j.visitor())
	} else {
		j.walker.File(in.Name, in.Data, &j.budget, j.visitor())
	}
}

func (j *job) visitor() mime.Visitor {
	return mime.Visitor{PDF: j.readPDF, Problem: j.problem, Password: func(word string) {
		j.result.Passwords = append(j.result.Passwords, word)
	}}
}

func (j *job) problem(loss mime.Loss, text string) {
	switch loss {
	case mime.Unread:
		j.result.Unread = note(j.result.Unread, text)
	case mime.Locked:
		j.result.Locked = note(j.result.Locked, text)
	case mime.Skipped:
		j.result.Skipped = note(j.result.Skipped, text)
	}
}

// readPDF lists a PDF, and after it those that it holds.
func (j *job) readPDF(found mime.PDF) {
	doc := j.document(found)
	defer doc.Close()
	if found.Cut != nil {
		doc.Unread = "the recipient may get more of it than was read: " + found.Cut.Error()
	}
	if doc.Password != "" {
		j.walker.PasswordWorked(doc.Password)
	}
	sum := sha256.Sum256(found.Data)
	index := len(j.result.PDFs)
	j.result.PDFs = append(j.result.PDFs, PDF{
		Name: found.Name, Inside: found.Inside, SHA256: hex.EncodeToString(sum[:]), Size: len(found.Data),
		Columns: doc.Columns, Findings: doc.Findings, Links: doc.Links, Targets: doc.Targets,
		Suspicion: doc.Reading.Suspicion, Ordinary: doc.Reading.Ordinary, Asks: doc.Reading.Asks, Numbers: doc.Reading.Numbers,
		Locked: doc.Locked, Fragment: doc.Fragment, Continues: found.Cut != nil, Unread: doc.Unread, Doubts: doc.Doubts,
	})
	if j.Found != nil {
		j.Found(j.result.PDFs[index], found.Data, doc.Password)
	}
	for _, attachment := range doc.Attachments {
		j.readAttachment(index, found, attachment)
	}
}

// document reads one PDF. A panic costs that PDF and not the others.
func (j *job) document(found mime.PDF) (doc features.Document) {
	data := found.Data
	options := features.Options{
		Budget:      j.budget.shareFor(len(data)),
		Overall:     &j.budget,
		MaxObjects:  j.settings.Objects,
		MaxNesting:  j.settings.Nesting,
		Passwords:   sync.OnceValue(func() []string { return j.walker.Passwords(found) }),
		Recipients:  j.recipients(),
		Links:       j.links,
		WantTargets: j.wantTargets,
		Letters:     j.letters,
		Mail:        j.mail,
		OCR:         j.OCR,
	}
	before := j.budget.Remaining()
	if err := guard(func() { doc = j.read(data, options) }); err != nil {
		return features.Document{Columns: make([]float64, len(features.Columns)), Unread: err.Error()}
	}
	released := before - j.budget.Remaining()
	for _, attachment := range doc.Attachments {
		released -= int64(len(attachment.Data))
	}
	j.budget.refundFinished(released, len(data))
	return doc
}
