package policy

import (
	"slices"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/scan"
)

// settings are all that applies to one recipient of a message.
type settings struct {
	thresholds config.Thresholds
	actions    config.Actions
	exceptions exceptions // those that match the envelope
	matches    matches    // the stored rules that match the message
}

// settingsFor returns each distinct set of settings among the recipients.
func (p *Policy) settingsFor(read scan.Result, envelope Envelope) []settings {
	recipients := envelope.Recipients
	if len(recipients) == 0 {
		recipients = []string{""}
	}
	matched := p.Rules.match(read, envelope.Signature, p.Now)
	var distinct []settings
	for _, recipient := range recipients {
		if s := p.settingsForRecipient(envelope, recipient, matched); !slices.ContainsFunc(distinct, s.equal) {
			distinct = append(distinct, s)
		}
	}
	return distinct
}

func (p *Policy) settingsForRecipient(envelope Envelope, recipient string, matched matches) settings {
	domain := config.DomainOf(recipient)
	s := settings{thresholds: p.Config.Thresholds, actions: p.Config.Actions, matches: matched.in(domain)}
	for _, entry := range p.Config.Domains {
		if entry.Name == domain {
			s.thresholds, s.actions = entry.Thresholds.Over(s.thresholds), entry.Actions.Over(s.actions)
		}
	}
	if envelope.Login != "" {
		s.actions = p.Config.Authenticated.Actions.Over(s.actions)
	}
	for i := range p.Config.Exceptions {
		if e := (exception{&p.Config.Exceptions[i], i}); !e.Until.Past(p.Now) && e.matches(envelope, recipient) {
			s.exceptions = append(s.exceptions, e)
		}
	}
	return s
}

func (s settings) equal(other settings) bool {
	return s.thresholds == other.thresholds && s.actions == other.actions &&
		slices.Equal(s.exceptions, other.exceptions) && slices.Equal(s.matches, other.matches)
}

func (s settings) actionFor(verdict Verdict) config.Action {
	switch verdict {
	case Malicious:
		return s.actions.Malicious
	case Uncertain:
		return s.actions.Uncertain
	case Unscanned:
		return s.actions.Unscanned
	case Encrypted:
		return s.actions.Encrypted
	}
	return config.Accept
}

// add counts a verdict with the action that it calls for, unless an exception
// lifts that. The hash is empty for a verdict on something other than a PDF.
func (s settings) add(t *tally, verdict Verdict, reason, sha256 string) {
	action := s.actionFor(verdict)
	if name, exempt := s.exceptions.lift(verdict, sha256); exempt && action != config.Accept {
		action, t.exception = config.Accept, name
	}
	t.add(verdict, reason, action)
}
