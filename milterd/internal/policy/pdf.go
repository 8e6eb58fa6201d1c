package policy

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

const needsPassword = "needs a password"

// judgePDF returns the judgement of one file and the action that it calls for.
func (p *Policy) judgePDF(r rules, file scan.PDF) (PDF, config.Action) {
	pdf := PDF{
		Name: file.Name, Inside: file.Inside, SHA256: file.SHA256, Size: file.Size,
		Links: append([]string{}, file.Links...), Columns: file.Columns, ModelVerdict: Unscanned,
	}
	opinions := p.askViews(r.thresholds, file.Columns)
	// The letter view speaks through a finding, which the operator can weigh like any other.
	if opinions.letter.Verdict == classify.Uncertain {
		file.Findings = append(slices.Clone(file.Findings), file.Suspicion)
	}
	weighed := p.weigh(r, file)
	pdf.Findings, pdf.Exception, file.Findings = weighed.reported, weighed.exception, weighed.standing

	// What was not read has its own action, which a verdict on the rest cannot soften.
	result := newTally()
	add := func(verdict Verdict, reason string) { result.add(verdict, reason, r.actionFor(verdict)) }
	if file.Unread != "" {
		add(Unscanned, file.Unread)
	}
	if file.Locked {
		add(Encrypted, needsPassword)
	}
	add(p.judgeContent(r.thresholds, opinions, file, &pdf))

	pdf.Verdict, pdf.Reason = result.verdict, result.reason
	if rule, exempt := r.exemptsPDF(file.SHA256); exempt && result.action != config.Accept {
		pdf.Exception, result.action = rule, config.Accept
	}
	return pdf, result.action
}

// judgeContent takes the worse of the model and the gravest finding.
func (p *Policy) judgeContent(t config.Thresholds, opinions opinions, file scan.PDF, pdf *PDF) (verdict Verdict, reason string) {
	verdict, reason = Unscanned, "nothing could be measured"
	if len(file.Columns) > 0 {
		pdf.record(opinions.worst())
		verdict, reason = p.judgeBuild(t, opinions.build, file, pdf)
	}
	if len(file.Findings) == 0 {
		return verdict, reason
	}
	if gravest := file.Findings[0]; gravest.Severity != finding.Note && !verdict.worseThan(verdictOf(gravest.Severity)) {
		return verdictOf(gravest.Severity), gravest.ID
	}
	return verdict, reason
}
