package daemon

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/metrics"
)

// serveMetrics answers on the address until the process ends. Without an
// address it returns nil, which counts nothing.
func serveMetrics(address config.HostPort, store *cases.Store, current func() *engine.Engine) (*metrics.Metrics, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", string(address))
	if err != nil {
		return nil, fmt.Errorf("metrics: %w; change metrics.listen", err)
	}
	m := metrics.New(metrics.Daemon{
		Check:        func(ctx context.Context) error { return current().CheckHealth(ctx) },
		SlowMessages: func() int { return current().Workers.SlowMessages() },
		Feeds:        current().Feeds.Status,
		Backlog: func(ctx context.Context) (int, time.Time, error) {
			backlog, err := store.Backlog(ctx)
			return backlog.Count, backlog.Oldest, err
		},
	})
	server := &http.Server{Handler: m, ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute}
	go server.Serve(listener) //nolint:errcheck // it retries what can pass, and a failed scrape raises the alarm
	return m, nil
}
