package engine

import (
	"context"
	"fmt"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/sample"
	"pdfverdict/milterd/internal/scan"
)

// CheckHealth sends a sample the whole way of a message. It does not ask for a
// verdict, which is the operator's to tune.
func (e *Engine) CheckHealth(ctx context.Context) error {
	message, err := sample.Message("health@example.com", "clean.pdf", sample.Clean())
	if err != nil {
		return err
	}
	report, err := e.Judge(ctx, scan.Input{Data: message, Message: true}, policy.Envelope{})
	if err != nil {
		return fmt.Errorf("a sample was not scanned: %w", err)
	}
	if len(report.PDFs) != 1 || report.Verdict == policy.Unscanned {
		return fmt.Errorf("a sample came out %s: %s", report.Verdict, report.Reason)
	}
	return nil
}
