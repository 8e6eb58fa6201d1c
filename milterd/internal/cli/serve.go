package cli

import (
	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/daemon"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the milter in the foreground",
		Long: `Serve answers the MTA on milter.listen, or on the sockets that systemd passes,
and rspamd, Exim or amavis on clamd.listen, if that is set. It logs a line for
each message to standard error.

SIGHUP reloads the configuration and the model; if either is bad, the old ones
stay in force. SIGTERM finishes the messages in flight and then stops.`,
		Example: "  milterd serve\n  milterd serve --config ./milterd.toml",
		Args:    needs(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return daemon.Run(cmd.Context(), a.configFile(), a.config) },
	}
}
