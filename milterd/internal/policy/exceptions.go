package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pdfverdict/config"
	"pdfverdict/features/address"
	"pdfverdict/features/finding"
)

// exception is an entry of [[exceptions]] in the configuration.
type exception struct {
	*config.Exception
	index int
}

type exceptions []exception

func (e exception) matches(envelope Envelope, recipient string) bool {
	client := envelope.Client.Unmap().WithZone("")
	return unsetOrAny(e.Networks, func(n config.Network) bool { return n.Contains(client) }) &&
		unsetOrAny(e.Users, func(user string) bool { return strings.EqualFold(user, envelope.Login) }) &&
		unsetOrAny(e.Senders, func(a config.Address) bool { return e.isSender(a, envelope) }) &&
		unsetOrAny(e.Recipients, func(a config.Address) bool { return a.Matches(recipient) }) &&
		unsetOrAny(e.SignedBy, func(domain config.DomainName) bool {
			return slices.ContainsFunc(envelope.Signature.Signers, func(signer string) bool { return address.Server{Host: signer}.Under(string(domain)) })
		})
}

// isSender wants a mailbox in the proven From address too. No signature covers the
// envelope, so anyone whom the same domain signs for could put that mailbox there.
func (e exception) isSender(a config.Address, envelope Envelope) bool {
	return a.Matches(envelope.Sender) && (len(e.SignedBy) == 0 || a.Local == "" || a.Matches(envelope.Signature.From))
}

func (e exception) coversFile(sha256 string) bool {
	return unsetOrAny(e.SHA256, func(d config.Digest) bool { return string(d) == sha256 })
}

// lift finds the exception that accepts a verdict on a file.
func (list exceptions) lift(verdict Verdict, sha256 string) (name string, exempt bool) {
	return list.find(func(e exception) bool {
		return len(e.Findings) == 0 && e.coversFile(sha256) && e.Covers(config.Verdict(verdict))
	})
}

// liftBlock finds an exception that accepts a blocked file, as an abuse mailbox
// needs. One that rests on a signature does not, since waves come from stolen accounts.
func (list exceptions) liftBlock(sha256 string) (name string, exempt bool) {
	return list.find(func(e exception) bool {
		return len(e.Findings)+len(e.Verdicts)+len(e.SignedBy) == 0 && e.coversFile(sha256)
	})
}

// liftFinding finds the exception that makes a finding a note.
func (list exceptions) liftFinding(found finding.Finding, sha256 string) (name string, exempt bool) {
	return list.find(func(e exception) bool {
		return slices.Contains(e.Findings, found.ID) && e.coversFile(sha256) &&
			(found.Severity == finding.Note || e.Covers(config.Verdict(verdictOf(found.Severity))))
	})
}

func (list exceptions) find(wanted func(exception) bool) (name string, found bool) {
	i := slices.IndexFunc(list, wanted)
	if i < 0 {
		return "", false
	}
	return cmp.Or(list[i].Name, fmt.Sprintf("exception %d", list[i].index+1)), true
}

func unsetOrAny[T any](list []T, matches func(T) bool) bool {
	return len(list) == 0 || slices.ContainsFunc(list, matches)
}
