package rig

import (
	"slices"
	"strings"
	"testing"
)

// MTA is a running Postfix or Sendmail that relays all mail to its Sink.
type MTA struct {
	*Process
	Addr     string
	Sink     *Sink
	QueueDir string

	t     testing.TB
	queue queue
}

// queue is what differs between the MTAs.
type queue interface {
	list() (held, waiting []string)
	release(queueID string)
	log() string
}

// Send sends a message in a session of its own.
func (m *MTA) Send(mail Mail) Receipt { return Send(m.Addr, mail) }

// Accept sends a message that the MTA must accept, and returns its queue id.
func (m *MTA) Accept(mail Mail) string {
	m.t.Helper()
	receipt := m.Send(mail)
	if !receipt.Accepted() {
		m.t.Fatalf("the message was refused: %d %s", receipt.Code, receipt.Text)
	}
	return receipt.QueueID
}

// Deliver sends a message that must reach the Sink.
func (m *MTA) Deliver(mail Mail) Delivery {
	m.t.Helper()
	if id := m.Accept(mail); m.IsHeld(id) {
		m.t.Fatalf("%s was held", id)
	}
	return m.Sink.Await(mail.ID)
}

// Hold sends a message that must be held, and returns its queue id.
func (m *MTA) Hold(mail Mail) string {
	m.t.Helper()
	id := m.Accept(mail)
	if !m.IsHeld(id) {
		m.t.Fatalf("%s was not held", id)
	}
	return id
}

// Held returns the queue ids of the held messages.
func (m *MTA) Held() []string {
	held, _ := m.queue.list()
	return held
}

// IsHeld reports whether a message is held. Both MTAs hold it before they accept it.
func (m *MTA) IsHeld(queueID string) bool { return slices.Contains(m.Held(), queueID) }

// Release delivers a held message with the MTA's own commands.
func (m *MTA) Release(queueID string) { m.queue.release(queueID) }

// AwaitEmpty waits until every message is delivered or held. A long queue may
// take any time, as long as it moves.
func (m *MTA) AwaitEmpty() {
	m.t.Helper()
	for empty := false; !empty; {
		goal := m.Sink.Count() + 1000
		m.Await("an empty queue", func() bool {
			_, waiting := m.queue.list()
			empty = len(waiting) == 0
			return empty || m.Sink.Count() >= goal
		})
	}
}

// AwaitLog waits until the MTA's log, which lags behind its replies, holds text.
// It returns the log so far.
func (m *MTA) AwaitLog(text string) string {
	m.t.Helper()
	m.Await("the log line "+text, func() bool { return strings.Contains(m.queue.log(), text) })
	return m.queue.log()
}
