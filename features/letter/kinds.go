package letter

import (
	"fmt"
	"strings"

	"pdfverdict/features/finding"
	"pdfverdict/features/link"
)

// Kinds lists the findings of this package. A PDF gets one of them, and only
// if the model's letter view doubts it.
var Kinds = []finding.Kind{brandLure, callLure, codeLure, pictureLure, linkLure}

var (
	brandLure = finding.Kind{
		ID: "lure-brand", Severity: finding.Suspicious,
		Summary: "A lure names a brand but links somewhere else.",
	}
	callLure = finding.Kind{
		ID: "lure-callback", Severity: finding.Suspicious,
		Summary: "A lure announces a charge and gives a number to call.",
	}
	codeLure = finding.Kind{
		ID: "lure-qr", Severity: finding.Suspicious,
		Summary: "A lure asks its reader to scan a QR code.",
	}
	pictureLure = finding.Kind{
		ID: "lure-picture", Severity: finding.Suspicious,
		Summary: "The page is one picture that links to a stranger.",
	}
	linkLure = finding.Kind{
		ID: "lure-link", Severity: finding.Suspicious,
		Summary: "The page is little but a pretext and a link.",
	}
)

// suspicion says in a sentence what the letter asks, and what speaks against it.
func (f *facts) suspicion() finding.Finding {
	if number := f.numberToRing(); number != "" {
		return callLure.New(f.callSentence(number), f.opening())
	}
	means, kind := "link", linkLure
	if f.link.QR {
		means, kind = "QR code", codeLure
	}
	destination := link.Defang(f.link.to.Host)
	sentence := fmt.Sprintf("%s, and its %s leads to %s%s.", f.pretext(), means, destination, f.whose())
	switch {
	case f.clearClaim() && f.link.brand != f.claim.brand:
		kind, sentence = brandLure, fmt.Sprintf("It names %s, but its %s leads to %s.", f.claim.name, means, destination)
	case f.Picture && !f.link.QR && !f.link.Printed:
		kind, sentence = pictureLure, fmt.Sprintf("It is only a picture, and a click on it opens %s%s.", destination, f.whose())
	}
	return kind.New(sentence, f.opening()).In(f.link.Object)
}

// numberToRing returns the phone number, if that and not a link is what the letter is about.
func (f *facts) numberToRing() string {
	if len(f.phones) == 0 || f.link.owner != nobody && f.linkWording.passage >= f.callWording.passage {
		return ""
	}
	number := f.urgedPhone()
	if number == nil {
		number = &f.phones[0]
	}
	return strings.Join(strings.Fields(number.written), " ")
}

func (f *facts) callSentence(number string) string {
	ask := "asks its reader to call " + number
	if f.cues[dispute] > 0 {
		ask += " to cancel or object"
	}
	if f.clearClaim() && f.Mail.From != "" {
		return fmt.Sprintf("It names %s and %s, but the mail is not from %[1]s.", f.claim.name, ask)
	}
	return fmt.Sprintf("%s, and %s.", f.pretext(), ask)
}

// clearClaim leaves out a name that is only mentioned, or is the sender's own.
func (f *facts) clearClaim() bool { return f.claim.strength() >= 3 && !f.sentByBrand() }

// pretext words the cue that the page uses most.
func (f *facts) pretext() string {
	sentence, most := "It is worded like a lure", 0
	for _, pretext := range []struct {
		cue      cue
		sentence string
	}{
		{waiting, "It says that a document or message is waiting"},
		{login, "It wants a login or a confirmation"},
		{threat, "It warns of a problem"},
		{charge, "It announces a charge"},
		{fee, "It wants a fee or payment details"},
		{staff, "It poses as a notice to staff"},
		{reward, "It promises a reward"},
	} {
		if f.cues[pretext.cue] > most {
			sentence, most = pretext.sentence, f.cues[pretext.cue]
		}
	}
	return sentence
}

func (f *facts) whose() string {
	switch {
	case f.link.owner == anyone:
		return ", where anyone can publish"
	case f.link.owner == stranger && f.Mail.From != "":
		return ", which is not the sender's"
	}
	return ""
}

// opening returns the first words of the page.
func (f *facts) opening() string {
	const shown = 24
	if len(f.text.words) == 0 {
		return ""
	}
	return strings.Join(strings.Fields(f.Text[:f.text.words[min(shown, len(f.text.words))-1].to]), " ")
}
