package policy

import (
	"strings"

	"pdfverdict/config"
)

// Signature is what DKIM says of a message's From address.
type Signature struct {
	// From is the message's one From address, in lower case.
	From string `json:"from,omitempty"`
	// Signers are the domains, aligned with From, whose signatures over the whole body are valid.
	Signers []string `json:"signed_by,omitempty"`
	// Problem is a sentence that says why there are none.
	Problem string `json:"problem,omitempty"`
	// Undecided says that DNS failed, so that a signature may be valid after all.
	Undecided bool `json:"undecided,omitempty"`
}

// Proves reports whether the From address is proven.
func (s Signature) Proves() bool { return len(s.Signers) > 0 }

// Sentence is for a person. It is empty if the signature was not checked, and may quote the message.
func (s Signature) Sentence() string {
	if s.Proves() {
		return "A valid DKIM signature of " + strings.Join(s.Signers, " and ") + " proves the From address " + s.From + "."
	}
	return s.Problem
}

// StopsLike reports whether two reports lead to the same outcome. The verdict
// counts too, since a client of the clamd protocol chooses its action by it.
func (r Report) StopsLike(other Report) bool {
	return r.Action == other.Action && r.Cause.Verdict == other.Cause.Verdict
}

// HoldIfUndecided keeps our own trouble with DNS from refusing a partner's
// mail. ifProven is the report that valid signatures would have led to.
func (r *Report) HoldIfUndecided(ifProven Report) {
	r.MayBeExempt = r.Signature.Undecided && !r.StopsLike(ifProven)
	if r.MayBeExempt && r.Action.StricterThan(ifProven.Action) {
		r.Action = stricter(ifProven.Action, config.Quarantine)
	}
}
