package policy

import (
	"net/netip"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/features/letter"
	"pdfverdict/milterd/internal/scan"
)

// Envelope is what the MTA knows about a message. Addresses have no angle
// brackets. A file has the zero Envelope.
type Envelope struct {
	Client     netip.Addr
	Login      string
	Sender     string
	Recipients []string
	// Signature is the engine's to fill in, where it matters.
	Signature Signature
}

// FromMTA is false for a file, and for mail that came over the clamd protocol.
func (e Envelope) FromMTA() bool { return len(e.Recipients) > 0 }

// Report is the judgement of a message or file. Its JSON form is what
// `scan --json` prints and what a case stores.
type Report struct {
	Verdict Verdict       `json:"verdict"`
	Action  config.Action `json:"action"`
	// Reason is the cause of the verdict in a few words. It may quote the message.
	Reason string `json:"reason,omitempty"`
	// Exception names the rule that changed the action.
	Exception string `json:"exception,omitempty"`
	Model     string `json:"model,omitempty"`
	PDFs      []PDF  `json:"pdfs"`
	// Notes tell what was not read, whether or not it changed the verdict.
	Notes []string `json:"notes,omitempty"`
	// Signature is checked only for a message that a rule on its sender could deliver.
	Signature Signature `json:"signature,omitzero"`
	// SenderReasons are what such a rule would have to cover. There are none if it cannot.
	SenderReasons []string `json:"sender_reasons,omitempty"`
	// StoppedOutsidePDFs says that allowing all its PDFs would not deliver it.
	StoppedOutsidePDFs bool `json:"stopped_outside_pdfs,omitempty"`
	// MayBeExempt says that DNS failed on a signature that would change the outcome.
	MayBeExempt bool `json:"-"`
	// Hits are the stored rules that delivered or held it.
	Hits []*Rule `json:"-"`
	// Cause is why the action is not accept.
	Cause Cause `json:"-"`
	// Unmarked says that the message goes without our headers.
	Unmarked bool `json:"-"`
	// Read is what was judged, so that it can be judged again under other settings.
	Read scan.Result `json:"-"`
}

// Cause is the worst verdict that stops a message. It is milder than the
// message's verdict if a worse PDF is exempt.
type Cause struct {
	Verdict Verdict
	// ID names a finding, the model, a limit or the verdict. It never quotes the message.
	ID string
}

// PDF is the judgement of one PDF.
type PDF struct {
	Name    string   `json:"name"`
	Inside  []string `json:"inside,omitempty"`
	SHA256  string   `json:"sha256"`
	Size    int      `json:"size"`
	Verdict Verdict  `json:"verdict"`
	Reason  string   `json:"reason,omitempty"`

	// These are the figures of the model's worst view.
	ModelVerdict Verdict `json:"model_verdict"`
	View         string  `json:"view,omitempty"`
	Score        float64 `json:"score"`
	Votes        float64 `json:"votes"`
	Agreement    float64 `json:"agreement"`

	Findings []finding.Finding `json:"findings"`
	// Links are as the file has them: defang them for a person.
	Links []string `json:"links"`
	// Asks are what it asks its reader to use.
	Asks letter.Asks `json:"asks,omitzero"`
	// SecondOpinion says what became of the model's doubt.
	SecondOpinion string `json:"second_opinion,omitempty"`
	// Exception names the rule that exempts this PDF.
	Exception string `json:"exception,omitempty"`
	// Tolerated says that it is not clean, but would be delivered by itself.
	Tolerated bool `json:"tolerated,omitempty"`

	Columns []float64 `json:"-"`

	mostVotes float64 // of any view
}

// Mask hides, in other text from the message, the passwords that opened its files.
func (r Report) Mask(text string) string {
	return scan.Mask(text, r.Read.Passwords)
}

// Worst returns the PDF that weighs most in the verdict.
func (r Report) Worst() (worst PDF, ok bool) {
	for _, pdf := range r.PDFs {
		if !ok || pdf.Verdict.worseThan(worst.Verdict) || pdf.Verdict == worst.Verdict && pdf.Score > worst.Score {
			worst, ok = pdf, true
		}
	}
	return worst, ok
}
