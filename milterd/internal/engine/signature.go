package engine

import (
	"context"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/dkim"
	"pdfverdict/milterd/internal/policy"
)

// withSignature judges a stopped message again with its DKIM signature. It asks
// DNS only if that could change the action, or if the message will become a case
// from which a sender rule could be made.
func (e *Engine) withSignature(ctx context.Context, p *policy.Policy, message []byte, envelope policy.Envelope, unsigned policy.Report) policy.Report {
	claim := dkim.ReadClaim(message)
	envelope.Signature = claim.IfValid()
	ifProven := p.Judge(unsigned.Read, envelope).Action
	fromMTA := len(envelope.Recipients) > 0
	if ifProven == unsigned.Action && (!fromMTA || unsigned.Action != config.Quarantine || len(unsigned.SenderReasons) == 0) {
		return unsigned
	}
	envelope.Signature = e.signatures.Verify(ctx, claim)
	report := p.Judge(unsigned.Read, envelope)
	report.HoldIfUndecided(ifProven)
	return report
}
