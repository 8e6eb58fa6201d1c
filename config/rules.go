package config

import "slices"

// Authenticated holds the [authenticated] table.
type Authenticated struct {
	Headers bool         `toml:"headers" default:"true" comment:"Add our headers. Turn it off to keep them out of outgoing mail."`
	Actions OtherActions `toml:"actions" comment:"Actions for this mail. Keys left out keep their general value."`
}

// Domain is one [[domains]] entry.
type Domain struct {
	Name       DomainName      `toml:"name,omitempty" example:"example.com"`
	Thresholds OtherThresholds `toml:"thresholds"`
	Actions    OtherActions    `toml:"actions"`
}

// OtherThresholds changes those Thresholds that it sets.
type OtherThresholds struct {
	MaliciousScore *float64 `toml:"malicious_score" min:"0" max:"1" example:"0.8"`
	MinAgreement   *float64 `toml:"min_agreement" min:"0" max:"1" example:"0.3"`
	SecondOpinion  *bool    `toml:"second_opinion" example:"false"`
}

// OtherActions changes those Actions that it sets.
type OtherActions struct {
	Malicious *Action `toml:"malicious" example:"reject"`
	Uncertain *Action `toml:"uncertain" example:"quarantine"`
	Unscanned *Action `toml:"unscanned" example:"quarantine"`
	Encrypted *Action `toml:"encrypted" example:"accept"`
}

// Exception is one [[exceptions]] entry.
type Exception struct {
	Name       string       `toml:"name,omitempty" example:"weekly timesheet" comment:"Shown in the log and the report."`
	SHA256     []Digest     `toml:"sha256,omitempty" example:"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08" comment:"Exempts only these PDFs; the rest of the message is judged."`
	Findings   []string     `toml:"findings,omitempty" example:"script-on-open" comment:"Exempts only these findings; the model and other findings still count."`
	Recipients []Address    `toml:"recipients,omitempty" example:"abuse@example.com" comment:"Addresses, or @domain."`
	Networks   []Network    `toml:"networks,omitempty" example:"192.0.2.0/24" comment:"Where the client connects from."`
	Users      []string     `toml:"users,omitempty" example:"scanner" comment:"Names that clients log in with."`
	Senders    []Address    `toml:"senders,omitempty" example:"@example.org" comment:"Envelope senders, or @domain. They are easy to forge, so the rule needs networks, users or signed_by too. With signed_by, a whole address must also be the From address."`
	SignedBy   []DomainName `toml:"signed_by,omitempty" example:"example.org" comment:"Domains, one of which must have a valid DKIM signature over the whole body, aligned with the From address."`
	Verdicts   []Verdict    `toml:"verdicts,omitempty" example:"uncertain" comment:"The verdicts that the rule covers: encrypted, unscanned, uncertain or malicious. Without the key it covers them all."`
	Until      Day          `toml:"until,omitempty" example:"2030-12-31" comment:"The last day on which the rule applies."`
}

// Verdict is one that an exception can cover.
type Verdict string

// UnmarshalText reads a verdict in any letter case.
func (v *Verdict) UnmarshalText(text []byte) error {
	return chooseWord(v, string(text), []Verdict{"encrypted", "unscanned", "uncertain", "malicious"})
}

// Covers reports whether the rule is for this verdict.
func (e Exception) Covers(verdict Verdict) bool {
	return len(e.Verdicts) == 0 || slices.Contains(e.Verdicts, verdict)
}

// Rules holds the [rules] table.
type Rules struct {
	SenderLife Duration `toml:"sender_life" default:"90d" min:"1s" comment:"How long a new rule allows a sender."`
	BlockLife  Duration `toml:"block_life" default:"30d" min:"1s" comment:"How long a new block holds mail."`
}

// DKIM holds the [dkim] table.
type DKIM struct {
	Resolver HostPort `toml:"resolver" comment:"The DNS server to ask for keys, such as 127.0.0.1:53. Empty uses those in /etc/resolv.conf."`
	Time     Duration `toml:"time" default:"3s" min:"1ms" max:"1m" comment:"How long DNS may take for a message. After that the message is held."`
}

// Over returns base with the keys that are set here replaced.
func (o OtherThresholds) Over(base Thresholds) Thresholds {
	replace(&base.MaliciousScore, o.MaliciousScore)
	replace(&base.MinAgreement, o.MinAgreement)
	replace(&base.SecondOpinion, o.SecondOpinion)
	return base
}

// Over returns base with the keys that are set here replaced.
func (o OtherActions) Over(base Actions) Actions {
	replace(&base.Malicious, o.Malicious)
	replace(&base.Uncertain, o.Uncertain)
	replace(&base.Unscanned, o.Unscanned)
	replace(&base.Encrypted, o.Encrypted)
	return base
}

func replace[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
