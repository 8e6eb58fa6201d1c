package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pdfverdict/config"
)

// rules are the settings that apply to one recipient of a message.
type rules struct {
	thresholds config.Thresholds
	actions    config.Actions
	exceptions []exception // those that match the envelope
}

type exception struct {
	*config.Exception
	index int
}

// rulesFor returns each distinct set of rules among the recipients.
func (p *Policy) rulesFor(envelope Envelope) []rules {
	recipients := envelope.Recipients
	if len(recipients) == 0 {
		recipients = []string{""}
	}
	var distinct []rules
	for _, recipient := range recipients {
		if r := p.rulesForRecipient(envelope, recipient); !slices.ContainsFunc(distinct, r.equal) {
			distinct = append(distinct, r)
		}
	}
	return distinct
}

func (p *Policy) rulesForRecipient(envelope Envelope, recipient string) rules {
	r := rules{thresholds: p.Config.Thresholds, actions: p.Config.Actions}
	domain := config.DomainOf(recipient)
	for _, entry := range p.Config.Domains {
		if entry.Name == domain {
			r.thresholds, r.actions = entry.Thresholds.Over(r.thresholds), entry.Actions.Over(r.actions)
		}
	}
	if envelope.Login != "" {
		r.actions = p.Config.Authenticated.Actions.Over(r.actions)
	}
	for i := range p.Config.Exceptions {
		if e := (exception{&p.Config.Exceptions[i], i}); e.matches(envelope, recipient) {
			r.exceptions = append(r.exceptions, e)
		}
	}
	return r
}

func (r rules) equal(other rules) bool {
	return r.thresholds == other.thresholds && r.actions == other.actions && slices.Equal(r.exceptions, other.exceptions)
}

func (r rules) actionFor(verdict Verdict) config.Action {
	switch verdict {
	case Malicious:
		return r.actions.Malicious
	case Uncertain:
		return r.actions.Uncertain
	case Unscanned:
		return r.actions.Unscanned
	case Encrypted:
		return r.actions.Encrypted
	}
	return config.Accept
}

func (r rules) exemptsMessage() (name string, exempt bool) {
	return r.find(func(e exception) bool { return len(e.SHA256)+len(e.Findings) == 0 })
}

func (r rules) exemptsPDF(sha256 string) (name string, exempt bool) {
	return r.find(func(e exception) bool {
		return len(e.Findings) == 0 && slices.Contains(e.SHA256, config.Digest(sha256))
	})
}

func (r rules) exemptsFinding(id, sha256 string) (name string, exempt bool) {
	return r.find(func(e exception) bool {
		return slices.Contains(e.Findings, id) && unsetOrAny(e.SHA256, func(d config.Digest) bool { return string(d) == sha256 })
	})
}

func (r rules) find(wanted func(exception) bool) (name string, found bool) {
	i := slices.IndexFunc(r.exceptions, wanted)
	if i < 0 {
		return "", false
	}
	return cmp.Or(r.exceptions[i].Name, fmt.Sprintf("exception %d", r.exceptions[i].index+1)), true
}

func (e exception) matches(envelope Envelope, recipient string) bool {
	client := envelope.Client.Unmap().WithZone("")
	return unsetOrAny(e.Networks, func(n config.Network) bool { return n.Contains(client) }) &&
		unsetOrAny(e.Users, func(user string) bool { return strings.EqualFold(user, envelope.Login) }) &&
		unsetOrAny(e.Senders, func(a config.Address) bool { return a.Matches(envelope.Sender) }) &&
		unsetOrAny(e.Recipients, func(a config.Address) bool { return a.Matches(recipient) })
}

func unsetOrAny[T any](list []T, matches func(T) bool) bool {
	return len(list) == 0 || slices.ContainsFunc(list, matches)
}
