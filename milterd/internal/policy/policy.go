// Package policy turns what was read of a message into a Report. It is pure:
// the same result, envelope, model and configuration give the same report.
//
// Start with Policy.Judge. pdf.go judges one file by its findings (findings.go)
// and the model (model.go), opinion.go holds the second opinion, and rules.go
// finds the settings that apply to each recipient.
package policy

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/scan"
)

// Classifier gives each view's opinion of a PDF's columns.
type Classifier interface {
	Views(columns []float64, t classify.Thresholds) []classify.Opinion
}

// Policy judges messages by one configuration and one model.
type Policy struct {
	Config     *config.Config
	Classifier Classifier
	ModelID    string
}

// Judge returns the verdict on a message and the action to take.
func (p *Policy) Judge(read scan.Result, envelope Envelope) Report {
	report := Report{Verdict: None, Action: config.Accept, PDFs: []PDF{}}
	if len(read.PDFs)+len(read.Unread)+len(read.Locked) > 0 {
		report = p.judgeForAll(read, envelope)
		report.Model = p.ModelID
	}
	report.Notes = slices.Concat(read.Unread, lockedNotes(read.Locked), read.Skipped)
	for i, pdf := range report.PDFs {
		// A worse verdict takes the place of this reason, which the reviewer needs too.
		if unread := read.PDFs[i].Unread; unread != "" && pdf.Verdict != Unscanned {
			report.Notes = append(report.Notes, pdf.Name+": "+unread)
		}
	}
	report.Unmarked = envelope.Login != "" && !p.Config.Authenticated.Headers
	report.Read = read
	return report
}

// judgeForAll settles between the recipients, since the MTA applies one action
// to them all.
func (p *Policy) judgeForAll(read scan.Result, envelope Envelope) Report {
	var worst Report
	var actions []config.Action
	for _, rules := range p.rulesFor(envelope) {
		report := p.judgeBy(rules, read)
		if actions == nil || report.Verdict.worseThan(worst.Verdict) ||
			report.Verdict == worst.Verdict && report.Action.StricterThan(worst.Action) {
			worst = report
		}
		actions = append(actions, report.Action)
	}
	if action := settle(actions); action != worst.Action {
		worst.Action, worst.Exception = action, ""
	}
	return worst
}

// settle picks the strictest action, but destroys or refuses mail only when
// every recipient's rules ask for that.
func settle(actions []config.Action) config.Action {
	unanimous := len(slices.Compact(slices.Clone(actions))) == 1
	settled := config.Accept
	for _, action := range actions {
		if !unanimous && (action == config.Reject || action == config.Discard) {
			action = config.Quarantine
		}
		settled = stricter(settled, action)
	}
	return settled
}

func (p *Policy) judgeBy(r rules, read scan.Result) Report {
	report := Report{PDFs: make([]PDF, 0, len(read.PDFs))}
	message := newTally()
	for _, file := range read.PDFs {
		pdf, action := p.judgePDF(r, file)
		report.PDFs = append(report.PDFs, pdf)
		message.add(pdf.Verdict, pdf.Name+": "+pdf.Reason, action)
		if pdf.Exception != "" {
			report.Exception = pdf.Exception
		}
	}
	for _, note := range lockedNotes(read.Locked) {
		message.add(Encrypted, note, r.actions.Encrypted)
	}
	for _, reason := range read.Unread {
		message.add(Unscanned, reason, r.actions.Unscanned)
	}
	report.Verdict, report.Reason, report.Action = message.verdict, message.reason, message.action
	if message.action != config.Accept {
		_, id, _ := Report{Verdict: message.stopVerdict, Reason: message.stopReason, PDFs: report.PDFs}.sentence()
		report.Cause = Cause{message.stopVerdict, id}
	}
	if rule, exempt := r.exemptsMessage(); exempt && report.Action != config.Accept {
		report.Action, report.Exception = config.Accept, rule
	}
	return report
}

func lockedNotes(names []string) []string {
	var notes []string
	for _, name := range names {
		notes = append(notes, name+": "+needsPassword)
	}
	return notes
}

// tally keeps the worst verdict and, apart from it, the strictest action: an
// operator may treat a milder verdict more strictly.
type tally struct {
	verdict Verdict
	reason  string
	action  config.Action
	// These are of the worst verdict whose action is not accept.
	stopVerdict Verdict
	stopReason  string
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

func stricter(a, b config.Action) config.Action {
	if b.StricterThan(a) {
		return b
	}
	return a
}
