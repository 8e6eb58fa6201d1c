// Package policy turns what was read of a message into a Report. It is pure:
// the same result, envelope and Policy give the same report.
//
// Start with Policy.Judge. pdf.go judges one file by its findings (findings.go)
// and the model (model.go), opinion.go holds the second opinion, and settings.go
// finds what applies to each recipient: among it the configuration's exceptions
// (exceptions.go) and the store's rules (rule.go, matches.go).
package policy

import (
	"slices"
	"time"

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
	// Rules may be nil. Now is the time by which they and the exceptions expire.
	Rules *RuleSet
	Now   time.Time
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
	report.Signature, report.Read = envelope.Signature, read
	return report
}

// judgeForAll settles between the recipients, since the MTA applies one action
// to them all.
func (p *Policy) judgeForAll(read scan.Result, envelope Envelope) Report {
	var worst Report
	var actions []config.Action
	var hits []*Rule
	for _, settings := range p.settingsFor(read, envelope) {
		report := p.judgeBy(settings, read)
		if actions == nil || report.Verdict.worseThan(worst.Verdict) ||
			report.Verdict == worst.Verdict && report.Action.StricterThan(worst.Action) {
			worst = report
		}
		actions, hits = append(actions, report.Action), append(hits, report.Hits...)
	}
	if action := settle(actions); action != worst.Action {
		worst.Action, worst.Exception = action, ""
	}
	worst.Hits = effective(hits, worst.Action)
	return worst
}

// effective lists each rule once, and none that allows a message which is stopped all the same.
func effective(hits []*Rule, action config.Action) []*Rule {
	hits = slices.DeleteFunc(hits, func(r *Rule) bool { return r.Kind.Allows() && action != config.Accept })
	slices.SortFunc(hits, func(a, b *Rule) int { return a.compareAge(*b) })
	return slices.Compact(hits)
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

func (p *Policy) judgeBy(s settings, read scan.Result) Report {
	report := Report{PDFs: make([]PDF, 0, len(read.PDFs))}
	message := newTally()
	for _, file := range read.PDFs {
		pdf, result := p.judgePDF(s, file)
		report.PDFs = append(report.PDFs, pdf)
		message.addPart(pdf.Name+": ", result)
	}
	for _, result := range s.judgeRest(read) {
		message.addPart("", result)
		report.StoppedOutsidePDFs = report.StoppedOutsidePDFs || result.action != config.Accept
	}
	report.Verdict, report.Reason, report.Action = message.verdict, message.reason, message.action
	report.Exception, report.Hits = message.exception, message.hits
	if message.action != config.Accept {
		_, id, _ := Report{Verdict: message.stopVerdict, Reason: message.stopReason, PDFs: report.PDFs}.sentence()
		report.Cause = Cause{message.stopVerdict, id}
	}
	if message.action != config.Accept && !message.beyondSender {
		report.SenderReasons = slices.Compact(slices.Sorted(slices.Values(message.senderReasons)))
	}
	return report
}

// judgeRest judges the archives that are locked, and the parts that were not read.
func (s settings) judgeRest(read scan.Result) (results []tally) {
	add := func(verdict Verdict, reason string, senderReasons ...string) {
		result := newTally()
		s.add(&result, verdict, reason, "")
		result.allowSender(s.matches, senderReasons, senderReasons)
		results = append(results, result)
	}
	for _, note := range lockedNotes(read.Locked) {
		add(Encrypted, note, encryptedReason)
	}
	for _, reason := range read.Unread {
		add(Unscanned, reason)
	}
	// A hash says nothing of the bytes that follow, so no rule on the file may cover them.
	for _, file := range read.PDFs {
		if file.Continues {
			add(Unscanned, file.Name+": "+file.Unread)
		}
	}
	return results
}

func lockedNotes(names []string) []string {
	var notes []string
	for _, name := range names {
		notes = append(notes, name+": "+needsPassword)
	}
	return notes
}
