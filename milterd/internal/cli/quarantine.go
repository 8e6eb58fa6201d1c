package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/quarantine"
)

func (a *app) quarantineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "quarantine",
		Short: "List, release and delete held mail",
		Long: `Works on the mail in Postfix's or Sendmail's hold queue, by queue id.

Run as root on the mail host, a decision takes effect at once. Otherwise it is
recorded, and that host's timer carries it out. $MAIL_CONFIG selects a Postfix
instance. Instances may share a myhostname if they are running or known to postmulti.

release, delete and keep print a line for each id, and exit with 2 if any failed.`,
		Example: "  sudo milterd quarantine list\n  sudo milterd quarantine release 4F2A81C0D3",
	}
	return group(cmd, a.listCommand(), a.showCommand(), a.releaseCommand(), a.deleteCommand(), a.keepCommand(),
		a.allowCommand(), a.blockCommand(), a.previewCommand(), a.exportCommand(), a.applyCommand(), a.digestCommand())
}

// surveyed is what a subcommand of quarantine starts from.
type surveyed struct {
	*quarantine.Survey
	cfg   *config.Config
	store *cases.Store
}

func (a *app) withSurvey(cmd *cobra.Command, work func(surveyed) error) error {
	return a.withStore(func(cfg *config.Config, store *cases.Store) error {
		return work(surveyed{held.NewDesk(cfg, store).Survey(cmd.Context()), cfg, store})
	})
}

// withPartialSurvey goes on with a warning if only one of store and queue can be read.
func (a *app) withPartialSurvey(cmd *cobra.Command, work func(surveyed) error) error {
	return a.withSurvey(cmd, func(s surveyed) error {
		switch {
		case s.StoreErr != nil && s.QueueErr != nil:
			return errors.Join(s.QueueErr, s.StoreErr)
		case s.StoreErr != nil:
			cmd.PrintErrln("warning: going by the hold queue alone:", printable(s.StoreErr.Error()))
		case s.QueueErr != nil:
			cmd.PrintErrln("warning: going by the cases alone:", printable(s.QueueErr.Error()))
		}
		return work(s)
	})
}

func addHostFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("host", "", "only the mail host with this `name`, where several share a store")
}

func (a *app) applyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "apply",
		Short: "Carry out recorded decisions (run by a timer)",
		Long: `Carries out the decisions on this host's mail, sends notices, prepares previews,
closes the cases of mail that left the queue, and applies quarantine.delete_after
and store.retention. Run it as root at least every minute. It prints what it does.`,
		Example: "  sudo milterd quarantine apply",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withSurvey(cmd, func(s surveyed) error {
				previewer, done := newPreviewer(cmd, s.cfg)
				defer done()
				return s.Apply(cmd.Context(), held.ApplySettings(s.cfg, previewer), printOutcomes(cmd))
			})
		},
	}
}

func (a *app) digestCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "digest",
		Short:   "Mail the list of held messages (run by a timer)",
		Long:    "Mails quarantine.digest_to the list of this host's held mail, if there is any. Run it as root once a day.",
		Example: "  sudo milterd quarantine digest",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPartialSurvey(cmd, func(s surveyed) error {
				to := string(s.cfg.Quarantine.DigestTo)
				if to == "" {
					return nil
				}
				count, err := s.Digest(cmd.Context(), held.NoticeSettings(s.cfg), to)
				if count > 0 && err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "digest of %d sent to %s\n", count, to)
				}
				return err
			})
		},
	}
}

// printOutcomes prints a line for each thing that was done to a message.
func printOutcomes(cmd *cobra.Command) func(queueID, what string) {
	return func(queueID, what string) { fmt.Fprintln(cmd.OutOrStdout(), printable(queueID+": "+what)) }
}
