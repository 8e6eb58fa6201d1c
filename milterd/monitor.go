package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/metrics"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/sample"
	"pdfverdict/milterd/internal/scan"
)

// serveMetrics answers on the address until the process ends. Without an
// address it returns nil, which counts nothing.
func serveMetrics(address config.HostPort, store *cases.Store, current func() *engine) (*metrics.Metrics, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", string(address))
	if err != nil {
		return nil, fmt.Errorf("metrics: %w; change metrics.listen", err)
	}
	m := metrics.New(metrics.Daemon{
		Check:        func(ctx context.Context) error { return current().checkHealth(ctx) },
		SlowMessages: func() int { return current().workers.SlowMessages() },
		Backlog: func(ctx context.Context) (int, time.Time, error) {
			backlog, err := store.Backlog(ctx)
			return backlog.Count, backlog.Oldest, err
		},
	})
	server := &http.Server{Handler: m, ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute}
	go server.Serve(listener) //nolint:errcheck // it retries what can pass, and a failed scrape raises the alarm
	return m, nil
}

// checkHealth sends a sample the whole way of a message. It does not ask for a
// verdict, which is the operator's to tune.
func (e *engine) checkHealth(ctx context.Context) error {
	message, err := sample.Message("health@example.com", "clean.pdf", sample.Clean())
	if err != nil {
		return err
	}
	report, err := e.judge(ctx, scan.Input{Data: message, Message: true}, policy.Envelope{})
	if err != nil {
		return fmt.Errorf("a sample was not scanned: %w", err)
	}
	if len(report.PDFs) != 1 || report.Verdict == policy.Unscanned {
		return fmt.Errorf("a sample came out %s: %s", report.Verdict, report.Reason)
	}
	return nil
}
