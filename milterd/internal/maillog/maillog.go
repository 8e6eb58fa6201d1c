// Package maillog writes the daemon's log. Each event has one method of Log, so
// its line keeps its shape; start with Log.Message. No method waits for whoever
// reads the log.
package maillog

import (
	"context"
	"io"
	"log/slog"
	"time"

	"pdfverdict/milterd/internal/feeds"
)

// Log is safe for concurrent use.
type Log struct {
	handler slog.Handler
	queue   *queue
}

// New returns a Log that writes lines to w in the format "text" or "json".
// Both formats quote control characters, so a value cannot start a line.
func New(w io.Writer, format string) *Log {
	l := &Log{}
	l.queue = newQueue(w, l.dropped)
	if format == "json" {
		l.handler = slog.NewJSONHandler(l.queue, nil)
	} else {
		l.handler = slog.NewTextHandler(l.queue, nil)
	}
	return l
}

// Close writes the lines that are waiting, unless the reader is stuck.
func (l *Log) Close() { l.queue.close() }

// Foreign returns a writer that makes a warning of each line from a library.
func (l *Log) Foreign() io.Writer { return slog.NewLogLogger(l.handler, slog.LevelWarn).Writer() }

// Ready says that mail can be judged.
func (l *Log) Ready(socket, model string, monitorOnly bool) {
	l.write(slog.LevelInfo, "ready", slog.String("listen", socket), slog.String("model", model),
		slog.Bool("monitor_only", monitorOnly))
}

// Reloaded says that new settings are in force.
func (l *Log) Reloaded(model string, monitorOnly bool) {
	l.write(slog.LevelInfo, "reloaded", slog.String("model", model), slog.Bool("monitor_only", monitorOnly))
}

// ReloadFailed says why the old settings stay in force.
func (l *Log) ReloadFailed(err error) {
	l.write(slog.LevelError, "reload failed; the old settings and model stay in force", cause(err))
}

// Feed says that a file of links.blocked_files was read, or what is wrong with it.
func (l *Log) Feed(s feeds.Status) {
	file, entries := slog.String("file", s.Path), slog.Int("entries", s.Entries)
	switch {
	case s.Problem != "":
		l.write(slog.LevelError, "feed not updated; its old entries stay in force", file, entries, slog.String("error", s.Problem))
	case s.BadLines > 0:
		l.write(slog.LevelWarn, "feed loaded", file, entries, slog.Int("bad_lines", s.BadLines), slog.Int("first_bad_line", s.FirstBadLine))
	default:
		l.write(slog.LevelInfo, "feed loaded", file, entries)
	}
}

// RulesLoaded says that other rules are in force, and where they were read.
func (l *Log) RulesLoaded(count int, source string) {
	l.write(slog.LevelInfo, "rules loaded", slog.Int("rules", count), slog.String("source", source))
}

// NeedsRestart names a setting that a reload cannot change.
func (l *Log) NeedsRestart(setting string) {
	l.write(slog.LevelWarn, "a changed setting needs a restart", slog.String("setting", setting))
}

// Stopping says that no more connections are accepted.
func (l *Log) Stopping() { l.write(slog.LevelInfo, "stopping") }

// Stopped says that the last message is finished.
func (l *Log) Stopped() { l.write(slog.LevelInfo, "stopped") }

// AcceptFailed says that connections are left waiting.
func (l *Log) AcceptFailed(err error) {
	l.write(slog.LevelError, "cannot accept connections; retrying", cause(err))
}

// ConnectionLost says that a connection ended before the MTA had its answer.
func (l *Log) ConnectionLost(queueID string, err error) {
	l.write(slog.LevelWarn, "connection lost; the MTA applies its default action",
		slog.String("queue_id", queueID), cause(err))
}

// CaseNotRecorded says that a held message is missing from the store.
func (l *Log) CaseNotRecorded(queueID string, err error) {
	l.write(slog.LevelError, "held without a case", slog.String("queue_id", queueID), cause(err))
}

// Panicked reports a bug of ours that was contained.
func (l *Log) Panicked(queueID, value string, stack []byte) {
	l.write(slog.LevelError, "panic; please report it", slog.String("queue_id", queueID),
		slog.String("error", value), slog.String("stack", string(stack)))
}

// Warning reports something that weakens the daemon but does not stop it.
func (l *Log) Warning(what string, err error) { l.write(slog.LevelWarn, what, cause(err)) }

func (l *Log) dropped(lines uint64) {
	l.write(slog.LevelWarn, "log lines were dropped; the reader was too slow", slog.Uint64("lines", lines))
}

// write bypasses slog.Logger, which would look up its caller for every line.
func (l *Log) write(level slog.Level, event string, attrs ...slog.Attr) {
	record := slog.NewRecord(time.Now(), level, event, 0)
	record.AddAttrs(attrs...)
	_ = l.handler.Handle(context.Background(), record) // the queue never fails
}

func cause(err error) slog.Attr { return slog.String("error", err.Error()) }
