package cases

import (
	"encoding/json"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// MonitoredCase is the case of a message that only monitor_only let through. It
// is closed from the start, so nothing that works on held mail finds it, and it
// expires like any closed case.
type MonitoredCase struct {
	// Size is about the bytes that it takes while it waits for a Batch.
	Size int

	summary Case
	report  policy.Report
}

// Monitored keeps no more of the message than the store will.
func (m Message) Monitored() (MonitoredCase, error) {
	c := MonitoredCase{summary: m.Case(), report: m.Report}
	c.summary.State, c.report.Read, c.report.Hits = Monitored, scan.Result{}, nil
	stored := []any{c.summary, c.report}
	for _, pdf := range c.report.PDFs {
		stored = append(stored, pdf.Columns)
		c.Size += 8 * len(pdf.Columns)
	}
	// What cannot be encoded must fail here, or it would fail its whole batch.
	encoded, err := json.Marshal(stored)
	c.Size += len(encoded)
	return c, err
}
