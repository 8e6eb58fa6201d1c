package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/maillog"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the milter in the foreground",
		Long: `Serve answers the MTA on milter.listen, or on the sockets that systemd passes,
and logs a line for each message to standard error.

SIGHUP reloads the configuration and the model; if either is bad, the old ones
stay in force. SIGTERM finishes the messages in flight and then stops.`,
		Example: "  milterd serve\n  milterd serve --config ./milterd.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context()) },
	}
}

func (a *app) serve(ctx context.Context) error {
	ctx, restoreSignals := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT)
	defer restoreSignals()
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	// Otherwise Go would end the process when the log's reader goes away.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	cfg, err := a.config()
	if err != nil {
		return err
	}
	events := maillog.New(os.Stderr, cfg.Log.Format)
	defer events.Close()
	log.SetFlags(0)
	log.SetOutput(events.Foreign()) // go-milter and net/http write there

	d, err := startDaemon(ctx, cfg, events)
	if err != nil {
		return err
	}
	for {
		select {
		case <-hangups:
			d.reload(a.config)
		case <-ctx.Done():
			d.stop()
			return nil
		}
	}
}
