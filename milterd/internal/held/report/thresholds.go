package report

import (
	"context"
	"strconv"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// agreements are the values of thresholds.min_agreement at which the daemon
// judges each message again. It cannot be done later, since delivered mail
// leaves nothing in the store but its count.
var agreements = []float64{0, 0.3, 0.5, 0.7, 0.9}

// Threshold is what one value of thresholds.min_agreement would have done.
type Threshold struct {
	MinAgreement float64 `json:"min_agreement"`
	Current      bool    `json:"current"`
	Stopped      int     `json:"stopped"`
	// These count the labelled cases whose mail it would have let through.
	BenignPassed    int `json:"benign_passed"`
	MaliciousPassed int `json:"malicious_passed"`
}

func agreementName(agreement float64) string { return strconv.FormatFloat(agreement, 'f', -1, 64) }

// PassesAt returns a message's cases.Message.PassesAt.
func PassesAt(p *policy.Policy, report policy.Report, envelope policy.Envelope) (names []string) {
	for _, agreement := range p.PassesAt(agreements, report, envelope) {
		names = append(names, agreementName(agreement))
	}
	return names
}

func newThresholds(current float64) (thresholds []Threshold) {
	for _, agreement := range agreements {
		thresholds = append(thresholds, Threshold{MinAgreement: agreement, Current: agreement == current})
	}
	return thresholds
}

func (r *Report) loadThresholds(ctx context.Context, store *cases.Store) error {
	totals, err := store.Daily(ctx, kindStoppedAt, r.Since)
	for _, total := range totals {
		for i, t := range r.Thresholds {
			if total.Name == agreementName(t.MinAgreement) {
				r.Thresholds[i].Stopped += total.Messages
			}
		}
	}
	return err
}
