// Package letter reads the first pages of a PDF as a letter: what it says, what
// it asks its reader to use, whose that is, and who sent it. Start at Reader.Read.
//
// It judges nothing. For a page that says "DocuSign: review and sign" above a
// button to bakery.example, it reports wording like a lure's (wording.go, cues.go),
// a claim to be DocuSign (claim.go) and a stranger's link (owner.go). Those become
// the columns of the model's letter view (columns.go). The sentence that says what
// is wrong (kinds.go) is used only if that view doubts the file.
package letter

import (
	"slices"
	"sync"

	"pdfverdict/features/brand"
	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/page"
)

// MaxWords is the number of words that are read. A lure has made its request by then.
const MaxWords = page.EnoughWords

// Letter is what the reader of a PDF sees first, and the mail that brought it.
type Letter struct {
	Text  string // the visible words, line by line
	Pages int    // those that are not blank
	// Picture says that the page is one picture. Text then holds what OCR read, if anything.
	Picture bool
	// NoOCR says that the picture would have been read, had there been tesseract.
	NoOCR bool
	Links []link.Link // those on the pages, in their QR codes and in their text
	Mail  Mail
}

// Mail is what a message shows of its sender. A bare PDF has the zero Mail.
type Mail struct {
	From, FromName, Subject string
	FailsDMARC              bool
	Words                   int // in the message's own text; no more than 20 need be counted
	Recipients              []string
	// NoEnvelope says that the sender chose the Recipients freely, so their domains vouch for nothing.
	NoEnvelope bool
}

// Reading is what Read makes of a Letter.
type Reading struct {
	// Columns is nil if the letter asks for nothing, or only for what a known party vouches for.
	Columns []float64
	// Suspicion says what is wrong with the letter, should the model take it for a lure.
	Suspicion finding.Finding
	// Ordinary says that the page has enough words to tell, and that they are not a lure's.
	Ordinary bool
	Asks     Asks
	// Numbers are the digits of every phone number on the page, without leading zeros.
	Numbers []string
}

// Reader reads letters. It is safe for concurrent use.
type Reader struct {
	brands  *brand.Table
	names   func() phrases[brandName]
	links   *link.Rules
	weights Weights
}

// NewReader returns a Reader that knows these brands, and the operator's trusted domains.
func NewReader(brands *brand.Table, links *link.Rules) *Reader {
	names := sync.OnceValue(func() phrases[brandName] { return brandPhrases(brands) })
	return &Reader{brands: brands, names: names, links: links, weights: embeddedWeights}
}

// Default returns a Reader that knows the built-in brands.
var Default = sync.OnceValue(func() *Reader { return NewReader(brand.Known(), nil) })

// WithWeights returns a Reader that judges the wording by other weights, as training needs.
func (r *Reader) WithWeights(weights Weights) *Reader {
	other := *r
	other.weights = weights
	return &other
}

// Pieces returns what the wording models see of a text.
func (r *Reader) Pieces(source string) Pieces {
	t := split(source)
	new(mentions).add(t, r.names(), false)
	return t.pieces(0, len(t.words))
}

// facts are all that is known of one letter.
type facts struct {
	Letter
	weights  Weights
	text     *text
	cues     [cueCount]int
	mentions mentions
	claim    mention
	sender   sender
	phones   []phone
	requests []request
	// link matters most among the requests that nobody vouches for. Its owner is nobody if there is none.
	link request
	// Each wording is judged only if the letter has such a link, or a phone number.
	linkWording, callWording likeness
	places                   []int // the words at which the requests stand
}

// Read measures a letter.
func (r *Reader) Read(l Letter) Reading { return r.ReadIn(l, func() Mail { return l.Mail }) }

// ReadIn is Read for a letter whose Mail takes time to find out. It calls mail
// only if the letter has a phone number, or a link that may be a stranger's.
func (r *Reader) ReadIn(l Letter, mail func() Mail) Reading {
	if l.Picture {
		l.Text = legible(l.Text)
	}
	l = r.refanged(l, mail)
	f := &facts{Letter: l, weights: r.weights, text: split(l.Text)}
	numbers := f.text.longNumbers()
	linked, toStranger := r.survey(l)
	if toStranger || len(numbers) > 0 {
		f.cues = f.text.markCues()
		f.phones = f.text.phones(numbers)
	}
	if !toStranger && len(f.phones) == 0 {
		return Reading{Ordinary: linked}
	}
	f.Mail = mail()
	f.sender = r.senderOf(f.Mail)
	addressees := r.addressees(f)
	f.mentions.add(f.text, r.names(), false, addressees...)
	f.mentions.addLogos(f.text, r.brands, addressees...)
	f.mentions.add(f.Mail.heading(), r.names(), true, addressees...)
	f.claim, f.requests = f.mentions.claim(), slices.Collect(r.requests(f.Letter, f.sender))
	if open := slices.DeleteFunc(slices.Clone(f.requests), f.excused); len(open) > 0 {
		f.link = slices.MaxFunc(open, request.compare)
	}
	phones := f.phones
	// The numbers in a letter from the brand that it names, or from a colleague, are theirs.
	if f.sentByBrand() || f.sender.owner == recipient {
		f.phones = nil
	}
	if f.link.owner == nobody && len(f.phones) == 0 {
		return Reading{Ordinary: len(f.requests) > 0, Asks: f.asks(phones), Numbers: numbersOf(phones)}
	}
	f.judgeWording()
	return Reading{Columns: f.columns(), Suspicion: f.suspicion(), Ordinary: f.ordinary(), Asks: f.asks(phones), Numbers: numbersOf(phones)}
}

// excused reports whether a request is not to be judged. Without its words,
// a picture that links to its sender is far more often a poster than a lure.
// A bare domain in a brand's own letter is a subject, as in a registrar's invoice.
func (f *facts) excused(q request) bool {
	return q.vouched() || q.Margin || f.NoOCR && q.owner == theSender || q.Printed && !q.deep() && f.sentByBrand()
}

func (f *facts) judgeWording() {
	whole := f.text.pieces(0, len(f.text.words))
	if f.link.owner != nobody {
		f.places = f.linkPlaces()
		f.linkWording = f.weights.judge(f.text, whole, LinkModel, f.places)
	}
	if places := placesOf(f.phones); places != nil {
		f.places = append(f.places, places...)
		f.callWording = f.weights.judge(f.text, whole, CallModel, places)
	}
}

func (f *facts) ordinary() bool {
	const enoughWords = 2
	return f.text.length >= enoughWords && f.linkWording.whole < likeALure
}

// LinksToStranger reports whether a letter has a link that nobody vouches for.
func (r *Reader) LinksToStranger(l Letter) bool {
	_, toStranger := r.survey(l)
	return toStranger
}

// survey reports whether a letter has a web link, and whether it has one that nobody vouches for.
func (r *Reader) survey(l Letter) (linked, toStranger bool) {
	for q := range r.requests(l, sender{}) {
		if linked = true; !q.vouched() {
			return true, true
		}
	}
	return linked, false
}

// OddlySent reports whether the mail gives a reason to read a picture that has no link.
// Free mail without a word does. So does a screenshot from outside, unless a firm sends
// it with a letter of its own and in no brand's name. Finding out whether it is a
// screenshot takes time.
func (r *Reader) OddlySent(m Mail, screenshot func() bool) bool {
	from := r.senderOf(m)
	if from.free && m.silent() {
		return true
	}
	covered := from.site != "" && !m.silent() && !r.namesBrand(m)
	return !from.owner.vouched() && !covered && screenshot()
}

func (r *Reader) namesBrand(m Mail) bool {
	var named mentions
	named.add(m.heading(), r.names(), true)
	return len(named) > 0
}

// heading is what a list of mail shows of a message.
func (m Mail) heading() *text { return split(m.FromName + "\n" + m.Subject) }

// silent reports whether a mail says next to nothing.
func (m Mail) silent() bool {
	const fewWords = 20
	return m.From != "" && m.Words < fewWords
}
