package rig

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Log collects a server's output.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// NewLog returns a Log of which an excerpt is printed if the test fails.
func NewLog(t testing.TB, name string) *Log {
	l := &Log{}
	showOnFailure(t, name, l.String)
	return l
}

func showOnFailure(t testing.TB, name string, read func() string) {
	t.Cleanup(func() {
		if text := read(); t.Failed() && text != "" {
			fmt.Fprintf(t.Output(), "log of %s:\n%s", name, excerpt(text))
			keep(t, name, text)
		}
	})
}

var complaint = regexp.MustCompile(`(?i)\b(warn|warning|error|syserr|fatal|panic)\b`)

// excerpt is a log's last lines and the complaints before them. It is short,
// so that the test's own message stays in sight.
func excerpt(text string) (short string) {
	const last, complaints, width = 4, 2, 220
	lines := strings.Split(strings.TrimSpace(text), "\n")
	end := max(0, len(lines)-last)
	earlier := slices.DeleteFunc(lines[:end:end], func(line string) bool { return !complaint.MatchString(line) })
	for _, line := range slices.Concat(earlier[max(0, len(earlier)-complaints):], lines[end:]) {
		short += fmt.Sprintf("  %.*s\n", width, line)
	}
	return short
}

// keep saves a whole log, which outlasts the test under go test -artifacts.
func keep(t testing.TB, name, text string) {
	file, err := os.CreateTemp(t.ArtifactDir(), name+"-*.log")
	Check(t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	Check(t, err)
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
