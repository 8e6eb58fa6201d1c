package policy

import (
	"cmp"

	"pdfverdict/config"
)

// tally keeps the worst verdict and, apart from it, the strictest action: an
// operator may treat a milder verdict more strictly.
type tally struct {
	verdict Verdict
	reason  string
	action  config.Action
	// These are of the worst verdict whose action is not accept.
	stopVerdict Verdict
	stopReason  string

	exception string  // the exception or rule that lifted an action
	hits      []*Rule // the rules that had an effect
	// senderReasons are what a sender rule must name to lift all the actions, unless one is beyond such rules.
	senderReasons []string
	beyondSender  bool
}

func newTally() tally {
	return tally{verdict: None, action: config.Accept}
}

func (t *tally) add(verdict Verdict, reason string, action config.Action) {
	if verdict.worseThan(t.verdict) {
		t.verdict, t.reason = verdict, reason
	}
	if action != config.Accept && verdict.worseThan(t.stopVerdict) {
		t.stopVerdict, t.stopReason = verdict, reason
	}
	t.action = stricter(t.action, action)
}

// addPart adds the tally of a part of the message. The prefix goes before its reason.
func (t *tally) addPart(prefix string, part tally) {
	t.add(part.verdict, prefix+part.reason, part.action)
	t.exception, t.hits = cmp.Or(part.exception, t.exception), append(t.hits, part.hits...)
	t.senderReasons, t.beyondSender = append(t.senderReasons, part.senderReasons...), t.beyondSender || part.beyondSender
}

// allow lifts the action by a rule, which may be nil.
func (t *tally) allow(rule *Rule) {
	if rule != nil && t.action != config.Accept {
		t.action, t.exception, t.hits = config.Accept, rule.name(), append(t.hits, rule)
	}
}

// allowSender lifts the action if a sender rule names the needed reasons.
func (t *tally) allowSender(m matches, all, needed []string) {
	if t.action != config.Accept {
		t.senderReasons, t.beyondSender = all, len(all) == 0
		t.allow(m.senderRule(needed))
	}
}

func stricter(a, b config.Action) config.Action {
	if b.StricterThan(a) {
		return b
	}
	return a
}
