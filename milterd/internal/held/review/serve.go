package review

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// Serve answers on review.listen until ctx ends or a signal stops it.
func Serve(ctx context.Context, cfg *config.Config, store *cases.Store, log *slog.Logger) error {
	site, err := siteFor(cfg, store, log)
	if err != nil {
		return err
	}
	// An empty address would mean every interface.
	if cfg.Review.Listen == "" {
		return errors.New(`review.listen is empty; set it to a host and a port, such as "127.0.0.1:7373"`)
	}
	listener, err := net.Listen("tcp", string(cfg.Review.Listen))
	if err != nil {
		return fmt.Errorf("%w; stop the other server or change review.listen", err)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	log.Info("review page ready", "url", "http://"+listener.Addr().String()+"/", "store", store.String())
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		log.Warn("the page is open to the network without TLS; let only a proxy that adds TLS reach it")
	}
	const patience = 30 * time.Second
	server := &http.Server{
		Handler:     http.TimeoutHandler(site, patience, "The case store is too slow to answer."),
		ReadTimeout: patience, WriteTimeout: 2 * patience, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

func siteFor(cfg *config.Config, store *cases.Store, log *slog.Logger) (http.Handler, error) {
	explain, err := RowExplainer(cfg)
	if err != nil {
		return nil, err
	}
	public, err := url.Parse(string(cfg.Review.URL))
	if err != nil {
		return nil, err
	}
	return New(Options{
		Store: store, Explain: explain, PublicURL: *public, Log: log,
		Config: cfg, Previews: cfg.Review.Previews, TrustedServers: cfg.Review.TrustedServers, SelfRelease: cfg.Review.SelfRelease,
	})
}

// RowExplainer asks today's model, which may not be the one that held the message.
func RowExplainer(cfg *config.Config) (func(cases.Row) []string, error) {
	model, err := engine.LoadModel(cfg)
	if err != nil {
		return nil, err
	}
	thresholds := policy.ModelThresholds(cfg.Thresholds)
	return func(row cases.Row) (lines []string) {
		classifier, err := model.Bind(row.Columns)
		if err != nil {
			return []string{"The current model needs columns that this case lacks."}
		}
		explanation := classifier.Explain(row.Values, thresholds)
		for _, reason := range explanation.Reasons {
			lines = append(lines, reason.Text)
		}
		if explanation.DistanceText != "" {
			lines = append(lines, explanation.DistanceText)
		}
		return lines
	}, nil
}
