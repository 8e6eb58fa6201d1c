package intake

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
)

// Finish judges the message, which is complete, and tells the hooks and the log.
// The contact is Settings.RejectContact.
func (c *Conn) Finish() (outcome *maillog.Message, contact string) {
	c.working.start()
	s, ctx, m := c.server, c.alive, c.Message()
	outcome, contact = s.decide(ctx, m)
	c.release()
	m.judged = true

	if outcome.Action == config.Quarantine && !m.Clamd && s.Hooks.Held != nil {
		s.record(ctx, outcome)
	}
	s.log.Message(outcome)
	if s.Hooks.Observe != nil {
		s.contain(m.QueueID, func() { s.Hooks.Observe(outcome) })
	}
	if refusal := slowLaneRefusal(outcome.Trouble); refusal != nil && outcome.Action == config.Tempfail {
		select {
		case <-time.After(refusal.Pause):
		case <-ctx.Done():
		case <-c.stopping:
		}
	}
	return outcome, contact
}

func slowLaneRefusal(trouble error) *worker.SlowLaneError {
	refusal, _ := errors.AsType[*worker.SlowLaneError](trouble)
	return refusal
}

func (s *Server) decide(ctx context.Context, m *Message) (outcome *maillog.Message, contact string) {
	settings := s.use()
	defer settings.users.Done()

	outcome = &maillog.Message{
		Host: m.Host, QueueID: m.QueueID, Envelope: m.Envelope, Subject: m.Subject, From: m.From, MessageID: m.MessageID,
		Size: m.size, Forged: m.Forged, Clamd: m.Clamd, Arrived: time.Now(),
	}
	report, trouble := s.judge(ctx, m, &settings.Settings)
	outcome.Slow = report.Read.Slow || slowLaneRefusal(trouble) != nil
	if trouble != nil {
		report = settings.JudgeUnread(trouble.Error(), m.Envelope)
		report.Action, report.Exception = config.Tempfail, ""
	}
	if m.Refusal != "" {
		report = settings.JudgeUnread(m.Refusal, m.Envelope)
		report.Action, report.Exception = config.Reject, ""
	}
	outcome.Report, outcome.Trouble, outcome.Action = report, trouble, report.Action
	if settings.MonitorOnly {
		outcome.Action = config.Accept
	}
	outcome.Took = time.Since(outcome.Arrived)
	return outcome, settings.RejectContact
}

func (s *Server) judge(ctx context.Context, m *Message, settings *Settings) (report policy.Report, trouble error) {
	switch {
	case m.trouble != nil:
		return report, m.trouble
	case m.tooLarge():
		return settings.JudgeUnread(fmt.Sprintf("%s (%s)", scan.TooLarge, m.maxSize), m.Envelope), nil
	}
	input := scan.Input{Data: m.content.bytes, Message: !m.Bare, Recipients: m.Envelope.Recipients, NoEnvelope: m.Clamd}
	if !s.contain(m.QueueID, func() { report, trouble = settings.Judge(ctx, input, m.Envelope) }) {
		return settings.JudgeUnread("the message caused an internal error", m.Envelope), nil
	}
	if errors.Is(trouble, context.Canceled) {
		trouble = errors.New("the MTA stopped waiting for the verdict")
	}
	return report, trouble
}

func (s *Server) record(ctx context.Context, outcome *maillog.Message) {
	err := errors.New("internal error")
	s.contain(outcome.QueueID, func() { err = s.Hooks.Held(ctx, outcome) })
	if err != nil {
		s.log.CaseNotRecorded(outcome.QueueID, err)
	}
}

// contain reports whether f ran to its end. Otherwise a panic would
// close the connection, and the MTA's default action may be to deliver.
func (s *Server) contain(queueID string, f func()) (completed bool) {
	defer func() {
		if value := recover(); value != nil {
			s.log.Panicked(queueID, fmt.Sprint(value), debug.Stack())
		}
	}()
	f()
	return true
}
