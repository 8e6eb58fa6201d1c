package engine

import (
	"context"
	"errors"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/dkim"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// JudgeOrDefer is Judge for the daemon. Mail that may be exempt is held while DNS
// fails, but a client of the clamd protocol has no hold queue and would refuse it.
func (e *Engine) JudgeOrDefer(ctx context.Context, input scan.Input, envelope policy.Envelope) (policy.Report, error) {
	report, err := e.Judge(ctx, input, envelope)
	if report.MayBeExempt && !envelope.FromMTA() {
		return policy.Report{}, errors.New("DNS gave no answer for a DKIM signature that may exempt the message")
	}
	return report, err
}

// withSignature judges a stopped message again with its DKIM signature. It asks
// DNS only if that could change the outcome, or if the message will become a case
// from which a sender rule could be made.
func (e *Engine) withSignature(ctx context.Context, p *policy.Policy, message []byte, envelope policy.Envelope, unsigned policy.Report) policy.Report {
	claim := dkim.ReadClaim(message)
	envelope.Signature = claim.IfValid()
	ifProven := p.Judge(unsigned.Read, envelope)
	getsCase := envelope.FromMTA() && (unsigned.Action == config.Quarantine || e.Config.Milter.MonitorOnly)
	if unsigned.StopsLike(ifProven) && (!getsCase || len(unsigned.SenderReasons) == 0) {
		return unsigned
	}
	envelope.Signature = e.signatures.Verify(ctx, claim)
	report := p.Judge(unsigned.Read, envelope)
	report.HoldIfUndecided(ifProven)
	return report
}
