package policy

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pdfverdict/features/address"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/scan"
)

// RuleKind says what a rule does, and what its target is.
type RuleKind string

// The kinds of rule.
const (
	AllowFile   RuleKind = "allow-file"   // a SHA-256
	AllowSender RuleKind = "allow-sender" // a From address, in lower case
	BlockFile   RuleKind = "block-file"   // a SHA-256
	BlockHost   RuleKind = "block-host"   // a host, with its subdomains
	BlockURL    RuleKind = "block-url"
	BlockNumber RuleKind = "block-number" // a phone number's digits, without leading zeros
)

// Allows tells the rules that deliver mail from those that hold it.
func (k RuleKind) Allows() bool { return k == AllowFile || k == AllowSender }

// Rule is a decision that a reviewer has made for all future mail.
type Rule struct {
	ID     int64    `json:"id"`
	Kind   RuleKind `json:"kind"`
	Target string   `json:"target"`
	// Reasons are all that a sender rule covers: findings' ids, "model" and "encrypted".
	Reasons []string `json:"reasons,omitempty"`
	// Domains are those of the recipients that it is for. None means all.
	Domains []string  `json:"domains,omitempty"`
	Made    time.Time `json:"made"`
	Expires time.Time `json:"expires,omitzero"`
}

// Expired reports whether the rule has ended.
func (r Rule) Expired(now time.Time) bool { return !r.Expires.IsZero() && !now.Before(r.Expires) }

// Effect says in words what the rule does. It may quote a message.
func (r Rule) Effect() string {
	switch r.Kind {
	case AllowFile:
		return "delivers the file " + r.Target
	case AllowSender:
		return fmt.Sprintf("delivers signed mail from %s that is stopped only for %s", r.Target, strings.Join(r.Reasons, ", "))
	case BlockFile:
		return "holds the file " + r.Target
	case BlockHost:
		return "holds PDFs that link to the host " + r.Target
	case BlockURL:
		return "holds PDFs that link to " + r.Target
	case BlockNumber:
		return "holds PDFs that give the phone number " + r.Target
	}
	return fmt.Sprintf("is of the unknown kind %q, and does nothing on this host", r.Kind)
}

func (r Rule) name() string { return fmt.Sprint("rule ", r.ID) }

func (r Rule) compareAge(other Rule) int {
	return cmp.Or(r.Made.Compare(other.Made), cmp.Compare(r.ID, other.ID))
}

// RuleSet finds the rules for a message in a time that does not depend on their
// number. It never changes. A nil RuleSet has no rules.
type RuleSet struct {
	files, senders map[string][]*Rule
	numbers        map[string][]*Rule // by their last digits
	links          map[link.Key][]*Rule
}

// NewRuleSet keeps the slice.
func NewRuleSet(rules []Rule) *RuleSet {
	s := &RuleSet{map[string][]*Rule{}, map[string][]*Rule{}, map[string][]*Rule{}, map[link.Key][]*Rule{}}
	for i := range rules {
		switch r := &rules[i]; r.Kind {
		case AllowFile, BlockFile:
			index(s.files, r.Target, r)
		case AllowSender:
			index(s.senders, r.Target, r)
		case BlockHost:
			index(s.links, link.HostKey(address.ParseHost(r.Target)), r)
		case BlockURL:
			index(s.links, link.URLKey(address.Parse(r.Target)), r)
		case BlockNumber:
			index(s.numbers, r.Target[max(0, len(r.Target)-letter.ShortestNumber):], r)
		}
	}
	return s
}

func index[Key comparable](rules map[Key][]*Rule, key Key, r *Rule) {
	rules[key] = append(rules[key], r)
}

// BlocksLinks reports whether a scan must return the links' targets.
func (s *RuleSet) BlocksLinks() bool { return s != nil && len(s.links) > 0 }

// match returns the rules in force whose targets are in the message.
func (s *RuleSet) match(read scan.Result, signature Signature, now time.Time) (found matches) {
	if s == nil {
		return nil
	}
	add := func(rules []*Rule, sha256 string) {
		for _, r := range rules {
			if !r.Expired(now) {
				found = append(found, match{r, sha256})
			}
		}
	}
	if signature.Proves() {
		add(s.senders[signature.From], "")
	}
	for _, file := range read.PDFs {
		add(s.files[file.SHA256], file.SHA256)
		for _, target := range file.Targets {
			for _, key := range target.Keys {
				add(s.links[key], file.SHA256)
			}
		}
		for _, number := range file.Numbers {
			add(s.blocksOn(number), file.SHA256)
		}
	}
	return found
}

// blocksOn takes a number with or without its country code, and also where the
// page runs it into other digits, as in "808 555 0142 24/7".
func (s *RuleSet) blocksOn(number string) (rules []*Rule) {
	for ; len(number) >= letter.ShortestNumber; number = number[:len(number)-1] {
		for _, r := range s.numbers[number[len(number)-letter.ShortestNumber:]] {
			if strings.HasSuffix(number, r.Target) || strings.HasSuffix(r.Target, number) {
				rules = append(rules, r)
			}
		}
	}
	return rules
}
