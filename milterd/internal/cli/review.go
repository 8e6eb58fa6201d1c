package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/review"
)

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Serve the page for reviewing held mail",
		Long: `Serves the review page at review.listen. It always needs a login, which
'milterd review passwd' makes. The page records decisions, and each mail host's
timer carries them out.`,
		Example: "  sudo milterd review passwd alice\n  sudo -u pdfverdict milterd review",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withStore(func(cfg *config.Config, store *cases.Store) error {
				return review.Serve(cmd.Context(), cfg, store, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
			})
		},
	}
	cmd.AddCommand(a.passwdCommand(), a.grantCommand(), a.loginsCommand(), a.revokeCommand())
	return cmd
}
