package policy

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/config"
)

// PassesAt returns those values of thresholds.min_agreement at which the
// message of a report would have been accepted.
func (p *Policy) PassesAt(agreements []float64, report Report, envelope Envelope) (passing []float64) {
	if report.isFirm(max(slices.Max(agreements), p.Config.Thresholds.MinAgreement)) {
		if report.Action == config.Accept {
			return agreements
		}
		return nil
	}
	thresholds := ModelThresholds(p.Config.Thresholds)
	for _, thresholds.MinAgreement = range agreements {
		if p.JudgeAgain(report, envelope, thresholds).Action == config.Accept {
			passing = append(passing, thresholds.MinAgreement)
		}
	}
	return passing
}

// JudgeAgain returns the report that other thresholds would have given. A domain's own still apply.
func (p *Policy) JudgeAgain(report Report, envelope Envelope, t classify.Thresholds) Report {
	other, cfg := *p, *p.Config
	cfg.Thresholds.MaliciousScore, cfg.Thresholds.MinAgreement = t.MaliciousScore, t.MinAgreement
	other.Config, envelope.Signature = &cfg, report.Signature
	return other.Judge(report.Read, envelope)
}

// isFirm reports whether the trees call every PDF harmless with at least this
// agreement, so that no lower one changes anything. That is true of most mail.
func (r Report) isFirm(agreement float64) bool {
	return !slices.ContainsFunc(r.PDFs, func(pdf PDF) bool { return 1-2*pdf.mostVotes < agreement })
}
