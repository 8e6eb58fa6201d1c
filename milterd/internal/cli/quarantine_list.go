package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/quarantine"
	"pdfverdict/milterd/internal/policy"
)

// heldJSON is a line of `quarantine list --json`.
type heldJSON struct {
	QueueID    string         `json:"queue_id"`
	Host       string         `json:"host"`
	Verdict    policy.Verdict `json:"verdict"`
	Reason     string         `json:"reason"`
	Why        string         `json:"why"`
	HeldAt     time.Time      `json:"held_at"`
	Sender     string         `json:"sender"`
	Recipients []string       `json:"recipients"`
	Subject    string         `json:"subject"`
	HasCase    bool           `json:"has_case"`
	State      cases.State    `json:"state"`
	Decision   cases.Decision `json:"decision,omitempty"`
	Request    string         `json:"request,omitempty"`
	Label      cases.Label    `json:"label,omitempty"`
}

func newHeldJSON(c cases.Case) heldJSON {
	return heldJSON{
		QueueID: c.QueueID, Host: c.Host, Verdict: c.Verdict, Reason: c.Reason, Why: c.Why, HeldAt: c.HeldAt,
		Sender: c.Sender, Recipients: neverNull(c.Recipients), Subject: c.Subject,
		HasCase: c.ID != 0, State: c.State, Decision: c.Decision, Label: c.Label, Request: c.Request,
	}
}

// neverNull makes an empty list [] in JSON.
func neverNull[T any](list []T) []T { return append([]T{}, list...) }

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List held mail, oldest first",
		Long: `Lists the hold queue, oldest first, and the held mail of other hosts that share
the store. The verdict "unknown" marks mail that another rule may have held.

A line of --json has queue_id, host, verdict, reason, why, held_at, sender,
recipients, subject, has_case and state, and decision, label and request once
there are any. 'show --json' adds pdfs, as in 'scan --json', and history.`,
		Example: "  sudo milterd quarantine list\n  sudo milterd quarantine list --json | jq -r 'select(.verdict == \"malicious\").queue_id'",
		Args:    needs(cobra.NoArgs),
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON line for each message")
	monitored := cmd.Flags().Bool("monitored", false, "list instead the mail that only monitor_only let through")
	host := addHostFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *monitored {
			return a.listMonitored(cmd, *host, *asJSON)
		}
		return a.listHeld(cmd, *host, *asJSON)
	}
	return cmd
}

func (a *app) listHeld(cmd *cobra.Command, host string, asJSON bool) error {
	return a.withPartialSurvey(cmd, func(s surveyed) error {
		list := s.Held(host)
		if os.Geteuid() != 0 && slices.ContainsFunc(list, func(c cases.Case) bool { return c.ID == 0 }) {
			cmd.PrintErrf("Some held mail has no case in %s; with sudo you may see more.\n", s.store)
		}
		if len(list) == 0 && !asJSON && s.QueueErr == nil {
			cmd.PrintErrln("Nothing is held.")
		}
		if s.cfg.Milter.MonitorOnly {
			cmd.PrintErrln("monitor_only is on; add --monitored to list the mail that would have been stopped.")
		}
		return printCases(cmd.OutOrStdout(), list, asJSON, s.store.Shared())
	})
}

func (a *app) listMonitored(cmd *cobra.Command, host string, asJSON bool) error {
	return a.withStore(func(_ *config.Config, store *cases.Store) error {
		list, err := quarantine.Monitored(cmd.Context(), store, host)
		if err != nil {
			return err
		}
		if len(list) == 0 && !asJSON {
			cmd.PrintErrf("There are no monitored cases in %s.\n", store)
		}
		return printCases(cmd.OutOrStdout(), list, asJSON, store.Shared())
	})
}

func printCases(w io.Writer, list []cases.Case, asJSON, withHost bool) error {
	out := bufio.NewWriter(w)
	if !asJSON && len(list) > 0 {
		return cmp.Or(printCaseTable(out, list, withHost), out.Flush())
	}
	encoder := json.NewEncoder(out)
	for _, c := range list {
		if err := encoder.Encode(newHeldJSON(c)); err != nil {
			return err
		}
	}
	return out.Flush()
}

func printCaseTable(w io.Writer, list []cases.Case, withHost bool) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(id, host string, rest ...string) {
		if withHost {
			id += "\t" + host
		}
		fmt.Fprintln(columns, id+"\t"+strings.Join(rest, "\t"))
	}
	row("ID", "HOST", "AGE", "VERDICT", "STATE", "FROM", "TO", "SUBJECT", "WHY")
	for _, c := range list {
		status := c.Status()
		if c.ID == 0 {
			status = "no case"
		} else if c.State != cases.Held && c.Label != "" {
			status += ", " + string(c.Label)
		}
		row(printable(c.QueueID), printable(c.Host), shortAge(time.Since(c.HeldAt)), printable(string(c.Verdict)), printable(status),
			cases.Clip(cmp.Or(c.Sender, "<>"), 32), cases.Clip(strings.Join(c.Recipients, ","), 32), link.Defang(cases.Clip(c.Subject, 60)),
			link.Defang(cases.Plain(c.Why)))
	}
	return columns.Flush()
}

func shortAge(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return fmt.Sprintf("%dd", int(age.Hours()/24))
	case age >= time.Hour:
		return fmt.Sprintf("%dh", int(age.Hours()))
	}
	return fmt.Sprintf("%dm", max(0, int(age.Minutes())))
}
