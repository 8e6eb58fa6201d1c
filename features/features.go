// Package features turns the bytes of one PDF into the columns that the model
// reads and the findings that padding cannot dilute. Start at [Read].
//
// Package raw measures the bytes and package reader finds the objects. The
// inspection in this package follows their actions and files, and hands scripts,
// attachments and links to the packages of those names. Package page reads the
// first pages, and package letter what they ask of the reader.
package features

import (
	"cmp"
	"image"
	"slices"

	"pdfverdict/features/finding"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
	"pdfverdict/features/payload"
	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
	"pdfverdict/features/script"
)

// Budget bounds the bytes that may be decoded.
type Budget = reader.Budget

// Options bound and inform the reading of one PDF.
type Options struct {
	Budget Budget
	// Overall, if not nil, is the budget of which Budget is this PDF's share.
	Overall    Budget
	MaxObjects int
	MaxNesting int // arrays and dictionaries inside one another
	// Passwords gives the candidates, and is called only for a locked file.
	Passwords  func() []string
	Recipients []string
	Links      *link.Rules
	// WantTargets asks for Document.Targets.
	WantTargets bool
	// Letters reads the first pages. Nil knows only the built-in brands.
	Letters *letter.Reader
	// Mail tells who sent the PDF, and is called only if its pages ask for something or are a picture. It is nil for a bare PDF.
	Mail func() letter.Mail
	// OCR reads the words in a picture. It is nil when OCR is off or tesseract
	// is not installed. After an error the picture has not been read.
	OCR func(*image.Gray) (string, error)
}

// Attachment is a file embedded in a PDF.
type Attachment struct {
	Name   string
	Data   []byte
	Object int
}

// Document is what was read of a PDF.
type Document struct {
	Columns     []float64
	Findings    []finding.Finding // distinct and capped, the attachments' too
	Links       []string          // distinct and capped, not defanged
	Targets     []link.Target     // every link, for the block lists that the caller keeps
	Attachments []Attachment
	// Letter is what the first pages show, and Reading what was made of it and the mail.
	Letter  letter.Letter
	Reading letter.Reading
	// Locked says that no password opened it. What is visible is still judged.
	Locked bool
	// Password is the candidate that opened it.
	Password string
	// Fragment says that it is only the start of a PDF, which no viewer shows.
	Fragment bool
	// Unread says why it could not be read to the end.
	Unread string
	// Doubts name, for a person, the active content that was not positively
	// recognised and has no finding, as a script would. Only a file without any may be
	// cleared by a second opinion.
	Doubts []string

	file *reader.File
}

// Close lets the next Read reuse the memory that holds the attachments' data.
func (d Document) Close() {
	if d.file != nil {
		d.file.Close()
	}
}

// Read reads a PDF. The result always has its columns, and a limit that was
// passed is in Unread.
func Read(data []byte, o Options) Document {
	o.Letters = cmp.Or(o.Letters, letter.Default())
	scan := raw.Pass(data)
	file := reader.Open(data, scan, reader.Options{Budget: o.Budget, Passwords: o.Passwords, MaxObjects: o.MaxObjects, MaxNesting: o.MaxNesting})
	in := newInspection(file, o)
	in.run()
	if name, found := file.Unaccounted(scan.Names); found {
		in.doubt("/%s at byte %d belongs to no object that was parsed", name.Kind, name.Offset)
	} else if len(scan.Names) == raw.MaxNames {
		in.doubt("it has too many active names to account for each")
	}
	doc := in.document
	doc.file, doc.Fragment = file, file.Fragment
	doc.Locked, doc.Password = file.Locked || file.PartlyLocked, file.Password
	doc.Columns = make([]float64, len(Columns))
	copy(doc.Columns, scan.Columns)
	copy(LetterColumns(doc.Columns), doc.Reading.Columns)
	doc.Unread = cmp.Or(file.Unread, doc.Unread)
	return doc
}

// Kinds lists every finding that Read can report.
func Kinds() []finding.Kind {
	return slices.Concat(script.Kinds, kinds, payload.Kinds, link.Kinds, letter.Kinds)
}
