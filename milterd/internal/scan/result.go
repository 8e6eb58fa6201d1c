package scan

import (
	"strings"

	"pdfverdict/features/brand"
	"pdfverdict/features/finding"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
)

// Settings hold for every input of a Scanner.
type Settings struct {
	Parts           int   // MIME parts and archive members in one input
	Nesting         int   // containers inside containers
	PDFs            int   // PDFs in one input
	Objects         int   // objects in one PDF
	DecodedBytes    int64 // what is kept unpacked or inflated for one input
	UnpackedBytes   int64 // all that comes out of its archives
	PasswordGuesses int   // candidates tried on a locked file

	BlockedDomains []string
	TrustedDomains []string
	Brands         []brand.Brand // the operator's own
}

// Input is a message or a file.
type Input struct {
	Data []byte
	// Message says that Data came from an MTA. Otherwise its content decides
	// whether it is a message, a PDF or an archive.
	Message bool
	// Name is the name of a file, without its folder.
	Name string
	// Recipients are the envelope's. Without any, the header's are used.
	Recipients []string
	// NoEnvelope says that the message is arriving without one, as over the clamd
	// protocol. Unlike stored mail, it has no header field that a delivery wrote.
	NoEnvelope bool
	// WantTargets asks for each PDF's Targets, which only block lists need.
	WantTargets bool
}

// Result is what was read of an Input. It holds no judgement, and a password
// that worked is masked in all its text.
type Result struct {
	PDFs []PDF
	// Unread gives each reason why a PDF may have gone unseen.
	Unread []string
	// Locked names each archive that may hold a PDF and that no password opened.
	Locked []string
	// Skipped describes other attachments that were locked or damaged.
	Skipped []string
	// Passwords are those that opened something.
	Passwords []string
	// Slow says that it was read in the slow lane. Package worker sets it.
	Slow bool
}

// TooLarge is the reason for an input that is not even handed to a Scanner.
const TooLarge = "larger than limits.message_size"

// PDF is what was read of one PDF, wherever it was found.
type PDF struct {
	Name   string
	Inside []string // the containers around it, outermost first
	SHA256 string
	Size   int

	Columns  []float64 // in the order of features.Columns
	Findings []finding.Finding
	Links    []string // the first few, to be shown
	// Targets are all the links, to be looked up in block lists.
	Targets []link.Target
	// Suspicion is the finding to raise if the model's letter view doubts the file.
	Suspicion finding.Finding
	// Ordinary says that the words on its first pages are not a lure's.
	Ordinary bool
	// Asks are what those pages ask their reader to use, and Numbers all their phone numbers.
	Asks    letter.Asks
	Numbers []string

	// Locked says that no password opened it; the rest is what was visible.
	Locked bool
	// Fragment says that it is only the start of a PDF, as in a bounce.
	Fragment bool
	// Continues says that the recipient may get more of it than was read, as from message/partial.
	Continues bool
	// Unread says why it was not read to the end.
	Unread string
	// Doubts name the active content that was not recognised as harmless.
	Doubts []string
}

// Mask hides the passwords in text.
func Mask(text string, passwords []string) string {
	for _, password := range passwords {
		text = strings.ReplaceAll(text, password, "***")
	}
	return text
}
