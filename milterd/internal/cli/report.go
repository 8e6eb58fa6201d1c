package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/report"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Say what was held, or would have been, and why",
		Long: `Prints the messages by verdict and day, the commonest reasons and senders, what
became of held mail, what other thresholds would have stopped, and the latest
cases. It covers whole days, and all hosts that share the store.`,
		Example: "  sudo milterd report\n  sudo milterd report --since 7d --json",
		Args:    needs(cobra.NoArgs),
	}
	period := cmd.Flags().String("since", "30d", "start on the day of this `TIME` ago, or on a date such as 2027-01-31")
	asJSON := cmd.Flags().Bool("json", false, "print the report as one JSON object")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		since, err := report.ParseSince(*period, time.Now())
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		return a.withStore(func(cfg *config.Config, store *cases.Store) error {
			r, err := report.Load(cmd.Context(), store, since, cfg.Thresholds.MinAgreement)
			if err != nil {
				return err
			}
			if r.Empty() {
				cmd.PrintErrf("There is nothing for these days in %s. If that is not the daemon's store, run this with sudo.\n", store)
			}
			if *asJSON {
				return printReportJSON(cmd.OutOrStdout(), r)
			}
			return printReport(cmd.OutOrStdout(), r, store.Shared())
		})
	}
	return cmd
}

func printReportJSON(w io.Writer, r *report.Report) error {
	latest := []heldJSON{}
	for _, c := range r.Latest {
		latest = append(latest, newHeldJSON(c))
	}
	return json.NewEncoder(w).Encode(struct {
		*report.Report
		Latest []heldJSON `json:"latest"`
	}{r, latest})
}

func printReport(out io.Writer, r *report.Report, withHost bool) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, sentence := range r.Summary() {
		fmt.Fprintln(w, sentence)
	}
	if r.Messages > 0 {
		printDays(w, r)
		printShares(w, "Commonest reasons for stopping mail", r.Reasons)
		printShares(w, "Commonest senders of that mail", r.Senders)
		printThresholds(w, r.Thresholds)
	}
	if err := w.Flush(); err != nil || len(r.Latest) == 0 {
		return err
	}
	fmt.Fprintln(out, "\nLatest cases")
	return printCaseTable(out, r.Latest, withHost)
}

func printDays(w io.Writer, r *report.Report) {
	fmt.Fprint(w, "\nDAY")
	for _, verdict := range r.SeenVerdicts() {
		fmt.Fprint(w, "\t", verdict)
	}
	for _, day := range append(r.Days, report.Day{Date: "total", Verdicts: r.Verdicts}) {
		fmt.Fprint(w, "\n", printable(day.Date))
		for _, verdict := range r.SeenVerdicts() {
			fmt.Fprint(w, "\t", day.Verdicts[verdict])
		}
	}
	fmt.Fprintln(w)
}

func printShares(w io.Writer, title string, shares []report.Share) {
	if len(shares) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, share := range shares {
		fmt.Fprintf(w, "  %d\t%s", share.Messages, quoted(share.Name))
		if share.Why != "" {
			fmt.Fprint(w, "\t", share.Why)
		}
		fmt.Fprintln(w)
	}
}

func printThresholds(w io.Writer, thresholds []report.Threshold) {
	fmt.Fprintln(w, "\nWhat other thresholds would have stopped, and the marked cases that would have passed")
	fmt.Fprintln(w, "  min_agreement\tstopped\tbenign passed\tmalicious passed")
	for _, t := range thresholds {
		fmt.Fprintf(w, "  %g", t.MinAgreement)
		if t.Current {
			fmt.Fprint(w, " (current)")
		}
		fmt.Fprintf(w, "\t%d\t%d\t%d\n", t.Stopped, t.BenignPassed, t.MaliciousPassed)
	}
}
