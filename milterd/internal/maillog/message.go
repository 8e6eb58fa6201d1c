package maillog

import (
	"log/slog"
	"strings"
	"time"

	"pdfverdict/config"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/policy"
)

// Bounds that keep a line within what syslog carries.
const (
	maxText       = 400
	maxRecipients = 5
)

// Message is what became of one message.
type Message struct {
	// Host is the name that the MTA gives itself.
	Host     string
	QueueID  string
	Envelope policy.Envelope
	// Subject, From and MessageID are as they came: not decoded, and not masked.
	Subject   string
	From      string
	MessageID string
	Size      int64
	// Arrived is when the end of the message reached us, and Took the time from
	// then to the verdict.
	Arrived time.Time
	Took    time.Duration
	// Forged counts the verdict headers that the message came with.
	Forged int
	// Slow says that it needed the slow lane.
	Slow bool
	// Clamd says that it came by the clamd protocol: it has no queue id or
	// envelope, and the client decides what becomes of it.
	Clamd bool

	Report policy.Report
	// Action is what the MTA was told. Under monitor_only it is not the report's.
	Action config.Action
	// Trouble is the failure of ours that kept the message from being judged.
	Trouble error
}

// Message writes the one line that every message gets. The subject stays out
// of the log, as it does in the MTA's.
func (l *Log) Message(m *Message) {
	report := &m.Report
	line := line{mask: report.Mask, attrs: make([]slog.Attr, 0, 20)}
	line.add(slog.String("queue_id", m.QueueID), slog.String("verdict", string(report.Verdict)),
		slog.String("action", string(m.Action)))
	if m.Action != report.Action {
		line.add(slog.String("would", string(report.Action)))
	}
	line.add(slog.String("reason", reason(report)))
	if worst, found := report.Worst(); found {
		line.add(slog.Int("pdfs", len(report.PDFs)), slog.String("name", clip(link.Defang(worst.Name))),
			slog.String("sha256", worst.SHA256))
	}
	line.addText("exception", report.Exception)
	if len(report.Notes) > 0 {
		line.addText("notes", link.Defang(strings.Join(report.Notes, "; ")))
	}
	if m.Forged > 0 {
		line.add(slog.Int("forged_headers", m.Forged))
	}
	if m.Slow {
		line.add(slog.String("lane", "slow"))
	}
	if m.Clamd {
		line.add(slog.String("via", "clamd"))
	} else {
		line.addEnvelope(m.Envelope)
	}
	line.addText("message_id", m.MessageID)
	line.add(slog.Int64("size", m.Size), slog.Float64("ms", float64(m.Took.Microseconds())/1000))

	level := slog.LevelInfo
	if m.Trouble != nil {
		level = slog.LevelWarn
	}
	l.write(level, "message", line.attrs...)
}

func reason(report *policy.Report) string {
	if report.Verdict == policy.None {
		return "no PDF"
	}
	return clip(link.Defang(report.Reason))
}

// line collects the fields of a message's line.
type line struct {
	mask  func(string) string
	attrs []slog.Attr
}

func (l *line) add(attrs ...slog.Attr) { l.attrs = append(l.attrs, attrs...) }

func (l *line) addText(key, text string) {
	if text != "" {
		l.add(slog.String(key, clip(l.mask(text))))
	}
}

func (l *line) addEnvelope(envelope policy.Envelope) {
	if envelope.Client.IsValid() {
		l.add(slog.String("client", envelope.Client.String()))
	}
	l.addText("login", envelope.Login)
	l.add(slog.String("from", clip(l.mask(envelope.Sender))))
	count := len(envelope.Recipients)
	l.addText("to", strings.Join(envelope.Recipients[:min(count, maxRecipients)], ","))
	if count > maxRecipients {
		l.add(slog.Int("recipients", count))
	}
}

func clip(text string) string {
	text = strings.ReplaceAll(text, "\x7f", `\x7f`) // the one control character that slog lets through
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "..."
}
