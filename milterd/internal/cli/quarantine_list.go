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
the store. The verdict "unknown" marks mail that another rule may have held.`,
		Example: "  sudo milterd quarantine list\n  sudo milterd quarantine list --json | jq -r 'select(.verdict == \"malicious\").queue_id'",
		Args:    needs(cobra.NoArgs),
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON line for each message")
	host := addHostFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			entries := slices.DeleteFunc(s.Entries, func(e quarantine.Entry) bool { return *host != "" && !strings.EqualFold(*host, e.Host) })
			if os.Geteuid() != 0 && slices.ContainsFunc(entries, func(e quarantine.Entry) bool { return e.ID == 0 }) {
				cmd.PrintErrf("Some held mail has no case in %s; with sudo you may see more.\n", s.store)
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			switch {
			case *asJSON:
				encoder := json.NewEncoder(out)
				for _, e := range entries {
					if err := encoder.Encode(newHeldJSON(e.Case)); err != nil {
						return err
					}
				}
			case len(entries) > 0:
				printHeldTable(out, entries, s.store.Shared())
			case s.QueueErr == nil:
				cmd.PrintErrln("Nothing is held.")
			}
			return out.Flush()
		})
	}
	return cmd
}

func printHeldTable(w io.Writer, entries []quarantine.Entry, withHost bool) {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer columns.Flush()
	row := func(id, host string, rest ...string) {
		if withHost {
			id += "\t" + host
		}
		fmt.Fprintln(columns, id+"\t"+strings.Join(rest, "\t"))
	}
	row("ID", "HOST", "AGE", "VERDICT", "STATE", "FROM", "TO", "SUBJECT", "WHY")
	for _, e := range entries {
		status := e.Status()
		if e.ID == 0 {
			status = "no case"
		}
		row(printable(e.QueueID), printable(e.Host), shortAge(time.Since(e.HeldAt)), printable(string(e.Verdict)), printable(status),
			cases.Clip(cmp.Or(e.Sender, "<>"), 32), cases.Clip(strings.Join(e.Recipients, ","), 32), link.Defang(cases.Clip(e.Subject, 60)),
			link.Defang(cases.Plain(e.Why)))
	}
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
