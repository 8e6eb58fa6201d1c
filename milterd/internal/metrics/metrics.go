// Package metrics serves Prometheus metrics and a health check. Start with New.
package metrics

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/feeds"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/policy"
)

// askTime bounds the questions that a request puts to the daemon.
const askTime = 5 * time.Second

// Daemon answers what is asked at the time of a request.
type Daemon struct {
	// Check scans a sample the way that mail is scanned.
	Check func(context.Context) error
	// SlowMessages counts the messages in the slow lane and in its queue.
	SlowMessages func() int
	// Feeds describes the files of links.blocked_files.
	Feeds func() []feeds.Status
	// Backlog counts the held messages. oldest is zero if there are none.
	Backlog func(context.Context) (count int, oldest time.Time, err error)
}

// Metrics counts events and serves them. A nil *Metrics counts nothing.
type Metrics struct {
	http.Handler
	messages *prometheus.CounterVec
	slow     *prometheus.CounterVec
	pictures *prometheus.CounterVec
	deferred prometheus.Counter
	restarts prometheus.Counter
	latency  prometheus.Histogram
	votes    prometheus.Histogram

	reloadFailed atomic.Bool
}

// New returns a handler for /metrics and /health.
func New(daemon Daemon) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), newBacklog(daemon), newFeedGauges(daemon))
	m := newCounters(promauto.With(registry))
	registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "pdfverdict_slow_lane_messages", Help: "Messages in the slow lane and in its queue.",
	}, func() float64 { return float64(daemon.SlowMessages()) }))
	registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "pdfverdict_last_reload_successful", Help: "0 from a failed reload until the next good one.",
	}, func() float64 {
		if m.reloadFailed.Load() {
			return 0
		}
		return 1
	}))

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /health", m.health(daemon.Check))
	m.Handler = mux
	return m
}

func newCounters(factory promauto.Factory) *Metrics {
	m := &Metrics{
		messages: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdfverdict_messages_total", Help: "Messages judged, by verdict and configured action.",
		}, []string{"verdict", "action"}),
		slow: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdfverdict_slow_lane_total", Help: "Messages that needed the slow lane, by whether they were judged or deferred.",
		}, []string{"outcome"}),
		pictures: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "pdfverdict_ocr_runs_total", Help: "Pictures given to OCR, by outcome.",
		}, []string{"outcome"}),
		deferred: factory.NewCounter(prometheus.CounterOpts{
			Name: "pdfverdict_deferred_total", Help: "Messages that were not judged because of overload or trouble of our own.",
		}),
		restarts: factory.NewCounter(prometheus.CounterOpts{
			Name: "pdfverdict_worker_restarts_total", Help: "Workers that crashed, overran, were killed or did not start.",
		}),
		latency: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "pdfverdict_scan_seconds", Help: "Time from the end of a message to its verdict.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}),
		votes: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "pdfverdict_votes", Help: "Share of the trees that call a PDF malicious.",
			Buckets: []float64{0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95},
		}),
	}
	// Without a series at zero, rate() misses the first event.
	for _, verdict := range policy.Verdicts {
		for _, action := range config.AllActions {
			m.messages.WithLabelValues(string(verdict), string(action))
		}
	}
	for _, outcome := range ocr.Outcomes {
		m.pictures.WithLabelValues(string(outcome))
	}
	m.slow.WithLabelValues("judged")
	m.slow.WithLabelValues("deferred")
	return m
}

// Judged counts a message.
func (m *Metrics) Judged(report policy.Report, took time.Duration) {
	if m == nil {
		return
	}
	m.messages.WithLabelValues(string(report.Verdict), string(report.Action)).Inc()
	m.latency.Observe(took.Seconds())
	for _, pdf := range report.PDFs {
		if len(pdf.Columns) > 0 {
			m.votes.Observe(pdf.Votes)
		}
	}
}

// Deferred counts a message that we could not judge.
func (m *Metrics) Deferred() {
	if m != nil {
		m.deferred.Inc()
	}
}

// Slow counts a message that needed the slow lane.
func (m *Metrics) Slow(deferred bool) {
	switch {
	case m == nil:
	case deferred:
		m.slow.WithLabelValues("deferred").Inc()
	default:
		m.slow.WithLabelValues("judged").Inc()
	}
}

// PictureTried counts a picture that was given to OCR.
func (m *Metrics) PictureTried(outcome ocr.Outcome) {
	if m != nil {
		m.pictures.WithLabelValues(string(outcome)).Inc()
	}
}

// Reloaded notes the outcome of a reload.
func (m *Metrics) Reloaded(successful bool) {
	if m != nil {
		m.reloadFailed.Store(!successful)
	}
}

// WorkerLost counts a worker that has to be replaced.
func (m *Metrics) WorkerLost() {
	if m != nil {
		m.restarts.Inc()
	}
}
