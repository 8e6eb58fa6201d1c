// Package daemon is the long-running process: its listeners, signals, reload,
// systemd notices and health. Start at Run.
package daemon

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
)

// Run serves until ctx ends or a signal stops it. It calls readConfig, which
// reads configFile, at the start and for each SIGHUP.
func Run(ctx context.Context, configFile string, readConfig func() (*config.Config, error)) error {
	ctx, restoreSignals := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT)
	defer restoreSignals()
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	// Otherwise Go would end the process when the log's reader goes away.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	cfg, err := readConfig()
	if err != nil {
		return err
	}
	events := maillog.New(os.Stderr, cfg.Log.Format)
	defer events.Close()
	log.SetFlags(0)
	log.SetOutput(events.Foreign()) // go-milter and net/http write there

	d, err := startDaemon(ctx, configFile, cfg, events)
	if err != nil {
		return err
	}
	for {
		select {
		case <-hangups:
			d.reload(readConfig)
		case <-ctx.Done():
			d.stop()
			return nil
		}
	}
}
