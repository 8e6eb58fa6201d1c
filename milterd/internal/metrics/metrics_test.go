package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/feeds"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/policy"
)

func daemonWith(trouble error) Daemon {
	return Daemon{
		Check:        func(context.Context) error { return trouble },
		SlowMessages: func() int { return 4 },
		Feeds: func() []feeds.Status {
			return []feeds.Status{{Path: "/a", Entries: 7, BadLines: 2}, {Path: "/b", Problem: "it is empty"}}
		},
		Backlog: func(context.Context) (int, time.Time, error) {
			return 3, time.Now().Add(-250000 * time.Second), trouble
		},
	}
}

func expectPage(t *testing.T, m *Metrics, path string, status int, lines ...string) {
	t.Helper()
	page := httptest.NewRecorder()
	m.ServeHTTP(page, httptest.NewRequest(http.MethodGet, path, nil))
	if page.Code != status {
		t.Errorf("%s: status %d, want %d", path, page.Code, status)
	}
	for _, line := range lines {
		if !strings.Contains(page.Body.String(), line) {
			t.Errorf("%s lacks %q", path, line)
		}
	}
}

func TestEventsAreCounted(t *testing.T) {
	m := New(daemonWith(nil))
	m.Judged(policy.Report{Verdict: policy.Uncertain, Action: config.Quarantine, PDFs: []policy.PDF{{Votes: 0.4, Columns: []float64{1}}}}, time.Second)
	m.Deferred()
	m.WorkerLost()
	m.Slow(true)
	m.PictureTried(ocr.Overran)
	expectPage(t, m, "/health", http.StatusOK, "ok")
	expectPage(t, m, "/metrics", http.StatusOK,
		`pdfverdict_messages_total{action="quarantine",verdict="uncertain"} 1`,
		`pdfverdict_messages_total{action="accept",verdict="clean"} 0`,
		`pdfverdict_votes_bucket{le="0.25"} 0`, `pdfverdict_votes_bucket{le="0.5"} 1`,
		"pdfverdict_scan_seconds_sum 1", "pdfverdict_deferred_total 1", "pdfverdict_worker_restarts_total 1",
		`pdfverdict_slow_lane_total{outcome="deferred"} 1`, `pdfverdict_slow_lane_total{outcome="judged"} 0`, "pdfverdict_slow_lane_messages 4",
		`pdfverdict_ocr_runs_total{outcome="overran"} 1`, `pdfverdict_ocr_runs_total{outcome="read"} 0`,
		`pdfverdict_feed_ok{file="/a"} 1`, `pdfverdict_feed_ok{file="/b"} 0`, `pdfverdict_feed_entries{file="/a"} 7`, `pdfverdict_feed_bad_lines{file="/a"} 2`,
		"pdfverdict_held_messages 3", "pdfverdict_oldest_held_seconds 2500", "pdfverdict_store_up 1")
}

func TestTroubleShows(t *testing.T) {
	m := New(daemonWith(errors.New("all workers are busy")))
	expectPage(t, m, "/health", http.StatusServiceUnavailable, "all workers are busy")
	expectPage(t, m, "/metrics", http.StatusOK, "pdfverdict_store_up 0", "pdfverdict_deferred_total 0")
}

func TestFailedReloadShowsUntilTheNextGoodOne(t *testing.T) {
	m := New(daemonWith(nil))
	expectPage(t, m, "/metrics", http.StatusOK, "pdfverdict_last_reload_successful 1")
	m.Reloaded(false)
	expectPage(t, m, "/metrics", http.StatusOK, "pdfverdict_last_reload_successful 0")
	expectPage(t, m, "/health", http.StatusOK, "ok\nwarning: the last reload failed")
	m.Reloaded(true)
	expectPage(t, m, "/metrics", http.StatusOK, "pdfverdict_last_reload_successful 1")
}
