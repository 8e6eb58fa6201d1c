package policy

import (
	"slices"

	"pdfverdict/classify"
	"pdfverdict/config"
)

// PassesAt returns those values of thresholds.min_agreement at which the
// message of a report would have been accepted.
func (p *Policy) PassesAt(agreements []float64, report Report, envelope Envelope) (passing []float64) {
	if p.isFirm(report, max(slices.Max(agreements), p.Config.Thresholds.MinAgreement)) {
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
func (p *Policy) isFirm(report Report, agreement float64) bool {
	for _, file := range report.Read.PDFs {
		if len(file.Columns) == 0 {
			continue
		}
		for _, opinion := range p.Classifier.Views(file.Columns, classify.Thresholds{}) {
			if opinion.Votes > 0.5 || opinion.Agreement < agreement {
				return false
			}
		}
	}
	return true
}
