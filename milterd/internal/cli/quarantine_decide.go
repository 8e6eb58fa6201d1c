package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/quarantine"
)

func (a *app) releaseCommand() *cobra.Command {
	order := &quarantine.Order{Order: cases.Order{Decision: cases.Release}}
	cmd := &cobra.Command{
		Use:   "release ID...",
		Short: "Deliver held messages",
		Long: `Delivers held messages. Training learns from them only if you add --benign.
--allow also makes the narrowest rule that delivers such mail from now on. It
shows the rule first, and asks if it runs on a terminal.`,
		Example: "  sudo milterd quarantine release 4F2A81C0D3\n  sudo milterd quarantine release --allow 4F2A81C0D3",
	}
	allow, maker := cmd.Flags().Bool("allow", false, "deliver such mail from now on"), newRuleMaker(cmd)
	cmd.Flags().BoolVar(&order.Unjudged, "unjudged", false, "also release mail that pdfverdict never judged")
	return a.decisionCommand(order, cmd, func(s surveyed, ids []string, host string) error {
		if *allow {
			return maker.releaseAndAllow(s, ids, host, *order)
		} else if maker.dryRun || maker.why != "" {
			return errors.New("--dry-run and --why need --allow")
		}
		return s.DecideEach(cmd.Context(), ids, host, *order, printOutcomes(cmd))
	}, cases.Benign)
}

func (a *app) deleteCommand() *cobra.Command {
	return a.decisionCommand(&quarantine.Order{Order: cases.Order{Decision: cases.Delete}}, &cobra.Command{
		Use:     "delete ID...",
		Short:   "Delete held messages",
		Long:    "Deletes held messages for good. Neither sender nor recipient is told.",
		Example: "  sudo milterd quarantine delete --malicious 4F2A81C0D3",
	}, nil, cases.Malicious)
}

func (a *app) keepCommand() *cobra.Command {
	cmd := a.decisionCommand(&quarantine.Order{Order: cases.Order{Decision: cases.Keep, Label: cases.NoLabel}}, &cobra.Command{
		Use:   "keep ID...",
		Short: "Take back a decision or a label",
		Long: `Withdraws a pending release or deletion and the label, so that the mail is simply
held. A flag gives it another label. It also labels closed cases, and those
of monitor_only. Taking back a release, or --malicious, also removes the allow
rules that were made from the case.`,
		Example: "  sudo milterd quarantine keep 4F2A81C0D3\n  sudo milterd quarantine keep --benign 4F2A81C0D3",
	}, nil, cases.Benign, cases.Malicious)
	cmd.MarkFlagsMutuallyExclusive(string(cases.Benign), string(cases.Malicious))
	return cmd
}

// decisionCommand gives the command a flag for each of the labels. If decide
// is not nil, it takes the place of simply giving the order.
func (a *app) decisionCommand(order *quarantine.Order, cmd *cobra.Command, decide func(s surveyed, ids []string, host string) error, labels ...cases.Label) *cobra.Command {
	host := addHostFlag(cmd)
	blamed := map[cases.Label]string{cases.Benign: "PDFs", cases.Malicious: "worst PDF"}
	for _, label := range labels {
		cmd.Flags().Bool(string(label), false, fmt.Sprintf("count each message's %s as %s in training", blamed[label], label))
	}
	cmd.Args = needs(cobra.MinimumNArgs(1))
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		order.Actor = operatorName()
		for _, label := range labels {
			if wanted, _ := cmd.Flags().GetBool(string(label)); wanted {
				order.Label = label
			}
		}
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			if decide != nil {
				return decide(s, ids, *host)
			}
			return s.DecideEach(cmd.Context(), ids, *host, *order, printOutcomes(cmd))
		})
	}
	return cmd
}

// operatorName is for the audit record, where "root" would say little.
func operatorName() string {
	name := fmt.Sprint("user ", os.Getuid())
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	return cmp.Or(os.Getenv("SUDO_USER"), name) + " (command line)"
}
