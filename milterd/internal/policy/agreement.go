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
	other, cfg := *p, *p.Config
	other.Config = &cfg
	for _, cfg.Thresholds.MinAgreement = range agreements {
		if other.Judge(report.Read, envelope).Action == config.Accept {
			passing = append(passing, cfg.Thresholds.MinAgreement)
		}
	}
	return passing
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
