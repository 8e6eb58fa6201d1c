package policy

import (
	"cmp"
	"fmt"
	"math"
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
	pdf.Findings, pdf.Exception = p.weigh(r, file)
	file.Findings = pdf.Findings

	// What was not read has its own action, which a verdict on the rest cannot soften.
	result := newTally()
	add := func(verdict Verdict, reason string) { result.add(verdict, reason, r.actionFor(verdict)) }
	if file.Unread != "" {
		add(Unscanned, file.Unread)
	}
	if file.Locked {
		add(Encrypted, needsPassword)
	}
	add(p.judgeContent(r.thresholds, file, &pdf))

	pdf.Verdict, pdf.Reason = result.verdict, result.reason
	if rule, exempt := r.exemptsPDF(file.SHA256); exempt && result.action != config.Accept {
		pdf.Exception, result.action = rule, config.Accept
	}
	return pdf, result.action
}

// judgeContent takes the worse of the model and the gravest finding.
func (p *Policy) judgeContent(t config.Thresholds, file scan.PDF, pdf *PDF) (verdict Verdict, reason string) {
	verdict, reason = Unscanned, "nothing could be measured"
	if len(file.Columns) > 0 {
		verdict, reason = p.askModel(t, file, pdf)
	}
	if len(file.Findings) == 0 {
		return verdict, reason
	}
	if gravest := file.Findings[0]; gravest.Severity != finding.Note && !verdict.worseThan(verdictOf(gravest.Severity)) {
		return verdictOf(gravest.Severity), gravest.ID
	}
	return verdict, reason
}

// weigh gives each finding the operator's severity and puts the gravest first.
// It also names the exception that made one a note, if any did.
func (p *Policy) weigh(r rules, file scan.PDF) (findings []finding.Finding, exception string) {
	findings = append([]finding.Finding{}, file.Findings...)
	for i := range findings {
		found := &findings[i]
		found.Severity = cmp.Or(finding.Severity(p.Config.Findings[found.ID]), found.Severity)
		if rule, exempt := r.exemptsFinding(found.ID, file.SHA256); exempt && found.Severity != finding.Note {
			found.Severity, exception = finding.Note, rule
		}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return verdictOf(b.Severity).rank() - verdictOf(a.Severity).rank()
	})
	return findings, exception
}

func verdictOf(severity finding.Severity) Verdict {
	switch severity {
	case finding.Note:
		return Clean
	case finding.Suspicious:
		return Uncertain
	}
	return Malicious
}

// askModel records the model's figures in pdf and returns the verdict that they support.
func (p *Policy) askModel(t config.Thresholds, file scan.PDF, pdf *PDF) (verdict Verdict, reason string) {
	ask := func(columns []float64) classify.Opinion {
		return p.Classifier.Classify(columns, ModelThresholds(t))
	}
	opinion := ask(file.Columns)
	pdf.ModelVerdict, pdf.View = Verdict(opinion.Verdict), opinion.View
	pdf.Score, pdf.Votes, pdf.Agreement = round(opinion.Score), round(opinion.Votes), round(opinion.Agreement)

	verdict = pdf.ModelVerdict
	switch {
	case verdict == Clean:
		return Clean, "nothing harmful found"
	case file.Unread != "" && len(file.Doubts) == 0:
		// The model knows whole PDFs. To it every scrap looks like malware.
		return Unscanned, file.Unread
	case file.Fragment && len(file.Doubts) == 0:
		return Clean, "it is cut short, and nothing harmful was found in what is there"
	case t.SecondOpinion:
		verdict, pdf.SecondOpinion = secondOpinion(verdict, file, ask)
	default:
		pdf.SecondOpinion = "turned off"
	}
	switch verdict {
	case Clean:
		return Clean, "cleared by the second opinion"
	case Encrypted:
		return Encrypted, needsPassword
	}
	return verdict, fmt.Sprintf("%.0f%% of the trees say malicious, score %.2f", 100*opinion.Votes, opinion.Score)
}

// ModelThresholds returns the part of the settings that the classifier applies.
func ModelThresholds(t config.Thresholds) classify.Thresholds {
	return classify.Thresholds{MaliciousScore: t.MaliciousScore, MinAgreement: t.MinAgreement}
}

func round(figure float64) float64 { return math.Round(figure*1e4) / 1e4 }
