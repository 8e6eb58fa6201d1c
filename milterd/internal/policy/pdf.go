package policy

import (
	"cmp"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

const needsPassword = "needs a password"

// judgePDF returns the judgement of one file, and what it adds to the message's.
func (p *Policy) judgePDF(s settings, file scan.PDF) (PDF, tally) {
	pdf := PDF{
		Name: file.Name, Inside: file.Inside, SHA256: file.SHA256, Size: file.Size,
		Links: append([]string{}, file.Links...), Asks: file.Asks, Columns: file.Columns, ModelVerdict: Unscanned,
	}
	opinions := p.askViews(s.thresholds, file.Columns)
	pdf.mostVotes = opinions.mostVotes
	// The letter view speaks through a finding, which the operator can weigh like any other.
	if opinions.letter.Verdict == classify.Uncertain {
		file.Findings = append(slices.Clone(file.Findings), file.Suspicion)
	}
	weighed := p.weigh(s.exceptions, file)
	file.Findings = weighed.standing
	model, modelsReason := p.judgeByModel(s.thresholds, opinions, file, &pdf)
	allowed, blocks := s.matches.on(file.SHA256)

	result := s.tallyBlocks(blocks, file.SHA256)
	// What was not read has its own action, which a verdict on the rest cannot soften.
	if file.Unread != "" {
		s.add(&result, Unscanned, file.Unread, file.SHA256)
	}
	if file.Locked {
		s.add(&result, Encrypted, needsPassword, file.SHA256)
	}
	verdict, reason := withFindings(model, modelsReason, file.Findings)
	s.add(&result, verdict, reason, file.SHA256)

	result.allow(allowed)
	var all, needed []string
	if len(blocks) == 0 {
		all, needed = s.senderReasons(file, weighed, model)
	}
	result.allowSender(s.matches, all, needed)
	result.exception = cmp.Or(result.exception, weighed.exception)

	pdf.Verdict, pdf.Reason, pdf.Exception = result.verdict, result.reason, result.exception
	pdf.Tolerated = result.verdict != Clean && result.action == config.Accept
	pdf.Findings = withBlocks(weighed.reported, blocks)
	return pdf, result
}

// tallyBlocks holds a blocked file whatever the actions say. A block is made in
// haste and from a stranger's text, so it must neither lose mail nor call it malicious.
func (s settings) tallyBlocks(blocks []*Rule, sha256 string) tally {
	result := newTally()
	if len(blocks) == 0 {
		return result
	}
	action := config.Quarantine
	if name, exempt := s.exceptions.liftBlock(sha256); exempt {
		action, result.exception = config.Accept, name
	}
	result.add(Uncertain, blockFinding, action)
	result.hits = blocks
	return result
}

func (p *Policy) judgeByModel(t config.Thresholds, opinions opinions, file scan.PDF, pdf *PDF) (verdict Verdict, reason string) {
	if len(file.Columns) == 0 {
		return Unscanned, "nothing could be measured"
	}
	pdf.record(opinions.worst())
	return p.judgeBuild(t, opinions.build, file, pdf)
}

// withFindings takes the worse of the model's verdict and the gravest finding's.
func withFindings(model Verdict, reason string, findings []finding.Finding) (Verdict, string) {
	if len(findings) == 0 {
		return model, reason
	}
	if gravest := findings[0]; gravest.Severity != finding.Note && !model.worseThan(verdictOf(gravest.Severity)) {
		return verdictOf(gravest.Severity), gravest.ID
	}
	return model, reason
}
