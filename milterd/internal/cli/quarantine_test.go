package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/classify/train/table"
	"pdfverdict/features"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

// mailHost is a store and stand-ins for the Postfix commands that list the queue.
type mailHost struct {
	t     testing.TB
	dir   string
	store *cases.Store
}

func newMailHost(t testing.TB) mailHost {
	dir := t.TempDir()
	h := mailHost{t, dir, casetest.Open(t, cases.Options{Dir: dir, Columns: features.Columns})}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	h.write("milterd.toml", fmt.Sprintf("store.state_dir = %q", dir))
	h.write("postconf", "#!/bin/sh\nprintf '%s\\n' mx1 /bin/false MAILER-DAEMON /nonexistent 5d 5d")
	h.write("postqueue", "#!/bin/sh\ncat \"$0.json\"")
	return h
}

func (h mailHost) write(name, text string) {
	if err := os.WriteFile(filepath.Join(h.dir, name), []byte(text), 0o700); err != nil {
		h.t.Fatal(err)
	}
}

// fillQueue gives every case its message.
func (h mailHost) fillQueue() {
	held, err := h.store.Find(h.t.Context(), cases.Filter{})
	if err != nil {
		h.t.Fatal(err)
	}
	var listing strings.Builder
	for _, c := range held {
		fmt.Fprintf(&listing, `{"queue_name": "hold", "queue_id": %q, "arrival_time": %d, "sender": %q, "recipients": [{"address": %q}]}`+"\n",
			c.QueueID, c.HeldAt.Unix(), c.Sender, c.Recipients[0])
	}
	h.write("postqueue.json", listing.String())
}

func (h mailHost) run(stdin string, args ...string) string {
	h.t.Helper()
	var stdout strings.Builder
	root := new(app).rootCommand()
	root.SetArgs(append(args, "--config", filepath.Join(h.dir, "milterd.toml")))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(io.Discard)
	if err := root.Execute(); err != nil {
		h.t.Fatalf("%q: %v", args, err)
	}
	return stdout.String()
}

func TestQuarantineKeepsMessageTextFromTheTerminal(t *testing.T) {
	const hostile = "\x1b[2J\r\u009b\u202E https://evil.example/"
	h := newMailHost(t)
	m := casetest.Message("AAAAAA")
	pdf := &m.Report.PDFs[0]
	m.HeldAt, m.Subject = time.Now().Add(-72*time.Hour), hostile
	pdf.Name, pdf.Links[0], pdf.Findings[0].Excerpt = hostile, hostile, hostile
	casetest.Hold(t, h.store, m)
	h.fillQueue()
	text := h.run("", "quarantine", "list") + h.run("", "quarantine", "show", "AAAAAA")
	if strings.ContainsAny(text, "\x1b\r\u009b\u202E") || strings.Contains(text, "https://") ||
		!strings.Contains(text, "AAAAAA  3d") || !strings.Contains(text, "script-on-open") {
		t.Errorf("got %q", text)
	}
}

func TestExportedDecisionsAreATrainingTable(t *testing.T) {
	h := newMailHost(t)
	m := casetest.Message("AAAAAA")
	columns := slices.Repeat([]float64{1.5}, len(features.Columns))
	m.Report.PDFs[0].Columns = columns
	casetest.Decide(t, h.store, casetest.Hold(t, h.store, m), cases.Keep, cases.Malicious)
	got, err := table.Parse("decisions.csv", strings.NewReader(h.run("", "quarantine", "export")))
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Rows) != 1 || got.Rows[0].Label != table.Malicious || !slices.Equal(got.Rows[0].Values, columns) ||
		!slices.Equal(got.Columns, features.Columns) {
		t.Errorf("read back %+v", got)
	}
}

func TestReviewLogins(t *testing.T) {
	h := newMailHost(t)
	made := h.run("", "review", "passwd", "ann")
	if chosen := h.run("correct horse battery\r\n", "review", "passwd", "--stdin", "bob"); len(made) < 20 || chosen != "" {
		t.Errorf("printed %q and %q", made, chosen)
	}
	h.run("", "review", "revoke", "ann")
	if got := h.run("", "review", "logins"); got != "bob\n" {
		t.Errorf("the logins are %q", got)
	}
	h.run("", "review", "grant", "bob", "--domain", "Example.COM")
	h.run("", "review", "passwd", "--view", "bob")
	if got := h.run("", "review", "logins", "--rights"); got != "bob: decides on held mail for example.com, and may view its content\n" {
		t.Errorf("the rights are %q", got)
	}
}

// BenchmarkQuarantineList leaves out the time that Postfix takes to read its queue.
func BenchmarkQuarantineList(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h := newMailHost(b)
			casetest.Fill(b, h.store, count)
			h.fillQueue()
			casetest.Measure(b, func() {
				if lines := strings.Count(h.run("", "quarantine", "list", "--json"), `"has_case":true`); lines != count {
					b.Fatalf("listed %d cases", lines)
				}
			})
		})
	}
}

func TestKeepTakesBackDecisionsAndLabels(t *testing.T) {
	h := newMailHost(t)
	pending, closed := casetest.Hold(t, h.store, casetest.Message("AAAAAA")), casetest.Message("BBBBBB")
	h.fillQueue()
	casetest.Decide(t, h.store, pending, cases.Delete, cases.Malicious)
	released := casetest.Hold(t, h.store, closed)
	casetest.Decide(t, h.store, released, cases.Release, cases.Benign)
	if err := h.store.Finish(t.Context(), "mx1", cases.Released, released.ID); err != nil {
		t.Fatal(err)
	}
	const want = `AAAAAA: stays held; the decision to delete it is withdrawn; no longer marked as malicious
BBBBBB: was already delivered; no longer marked as benign
BBBBBB: was already delivered; marked as malicious
`
	if got := h.run("", "quarantine", "keep", "AAAAAA", "BBBBBB") + h.run("", "quarantine", "keep", "--malicious", "BBBBBB"); got != want {
		t.Errorf("got %q", got)
	}
	if got := casetest.Reload(t, h.store, pending); got.Status() != "held" || got.Label != "" {
		t.Errorf("the case is %+v", got.Case)
	}
}
