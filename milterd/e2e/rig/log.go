package rig

import (
	"bytes"
	"strings"
	"sync"
	"testing"
)

// Log collects a server's output.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// NewLog returns a Log whose end is printed if the test fails.
func NewLog(t testing.TB, name string) *Log {
	l := &Log{}
	showOnFailure(t, name, l.String)
	return l
}

func showOnFailure(t testing.TB, name string, read func() string) {
	t.Cleanup(func() {
		if t.Failed() {
			text := read()
			t.Logf("log of %s:\n%s", name, text[max(0, len(text)-6000):])
		}
	})
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Lines returns the complete lines that hold text.
func (l *Log) Lines(text string) (lines []string) {
	for line := range strings.Lines(l.String()) {
		if strings.Contains(line, text) && strings.HasSuffix(line, "\n") {
			lines = append(lines, line)
		}
	}
	return lines
}
