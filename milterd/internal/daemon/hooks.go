package daemon

import (
	"cmp"
	"context"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/maillog"
)

// record opens the case of a message that the MTA is about to hold.
func (d *daemon) record(ctx context.Context, m *maillog.Message) error {
	return d.store.Record(ctx, d.describe(m))
}

// observe tells the metrics, the report and the rules of a message.
func (d *daemon) observe(m *maillog.Message) {
	if m.Slow {
		d.metrics.Slow(m.Trouble != nil)
	}
	if m.Trouble != nil {
		d.metrics.Deferred()
		return
	}
	d.metrics.Judged(m.Report, m.Took)
	d.count(m)
	d.rules.Count(m.Report)
}

// count adds a judged message to the report. It never waits for the store.
func (d *daemon) count(m *maillog.Message) {
	message, outcome := d.describe(m), report.OutcomeOf(m.Report.Action, m.Action, !m.Clamd)
	d.recorder.Count(message, outcome)
	if outcome == report.Monitored && !m.Clamd {
		d.recorder.Monitor(message)
	}
}

func (d *daemon) describe(m *maillog.Message) cases.Message {
	p := d.engine.Load().PolicyNow()
	return cases.Message{
		Host:    cmp.Or(p.Config.Store.Host, m.Host),
		QueueID: m.QueueID, Subject: m.Subject, From: m.From, MessageID: m.MessageID, Envelope: m.Envelope, Report: m.Report,
		PassesAt: report.PassesAt(&p, m.Report, m.Envelope),
	}
}
