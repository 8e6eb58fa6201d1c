package milter

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
)

// finish judges a complete message, tells the hooks and the log, and returns the reply.
func (s *Server) finish(session *session, changes *gomilter.Modifier) (gomilter.Response, error) {
	ctx, m := session.conn.alive, session.message()
	outcome, contact := s.decide(ctx, m)
	session.release()
	m.judged = true

	if outcome.Action == config.Quarantine && s.hooks.Held != nil {
		s.record(ctx, outcome)
	}
	s.log.Message(outcome)
	if s.hooks.Observe != nil {
		s.contain(m.queueID, func() { s.hooks.Observe(outcome) })
	}
	if refusal := slowLaneRefusal(outcome.Trouble); refusal != nil && outcome.Action == config.Tempfail {
		select {
		case <-time.After(refusal.Pause):
		case <-ctx.Done():
		case <-session.stopping:
		}
	}
	return reply(outcome, &m.forged, contact, changes)
}

func slowLaneRefusal(trouble error) *worker.SlowLaneError {
	refusal, _ := errors.AsType[*worker.SlowLaneError](trouble)
	return refusal
}

func (s *Server) decide(ctx context.Context, m *message) (outcome *maillog.Message, contact string) {
	settings := s.use()
	defer settings.users.Done()

	outcome = &maillog.Message{
		Host: m.host, QueueID: m.queueID, Envelope: m.envelope, Subject: m.subject, From: m.from, MessageID: m.messageID,
		Size: m.size, Forged: m.forged.count, Arrived: time.Now(),
	}
	report, trouble := s.judge(ctx, m, &settings.Settings)
	outcome.Slow = report.Read.Slow || slowLaneRefusal(trouble) != nil
	if trouble != nil {
		report = settings.JudgeUnread(trouble.Error(), m.envelope)
		report.Action, report.Exception = config.Tempfail, ""
	}
	if m.forged.tooMany() {
		report = settings.JudgeUnread(fmt.Sprintf("more than %d forged verdict headers", maxForged), m.envelope)
		report.Action, report.Exception = config.Reject, ""
	}
	outcome.Report, outcome.Trouble, outcome.Action = report, trouble, report.Action
	if settings.MonitorOnly {
		outcome.Action = config.Accept
	}
	outcome.Took = time.Since(outcome.Arrived)
	return outcome, settings.RejectContact
}

func (s *Server) judge(ctx context.Context, m *message, settings *Settings) (report policy.Report, trouble error) {
	switch {
	case m.trouble != nil:
		return report, m.trouble
	case m.tooLarge():
		return settings.JudgeUnread(fmt.Sprintf("%s (%s)", scan.TooLarge, m.maxSize), m.envelope), nil
	}
	input := scan.Input{Data: m.content.bytes, Message: true, Recipients: m.envelope.Recipients}
	if !s.contain(m.queueID, func() { report, trouble = settings.Judge(ctx, input, m.envelope) }) {
		return settings.JudgeUnread("the message caused an internal error", m.envelope), nil
	}
	if errors.Is(trouble, context.Canceled) {
		trouble = errors.New("the MTA stopped waiting for the verdict")
	}
	return report, trouble
}

func (s *Server) record(ctx context.Context, outcome *maillog.Message) {
	err := errors.New("internal error")
	s.contain(outcome.QueueID, func() { err = s.hooks.Held(ctx, outcome) })
	if err != nil {
		s.log.CaseNotRecorded(outcome.QueueID, err)
	}
}

// contain reports whether f ran to its end. Left to go-milter, a panic would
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
