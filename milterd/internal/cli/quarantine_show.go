package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/review"
	"pdfverdict/milterd/internal/policy"
)

// caseJSON is the line of `quarantine show --json`.
type caseJSON struct {
	heldJSON
	Signature policy.Signature `json:"signature,omitzero"`
	PDFs      []policy.PDF     `json:"pdfs"`
	History   []cases.Event    `json:"history"`
}

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Say why a message was held, and what became of it",
		Example: "  sudo milterd quarantine show 4F2A81C0D3",
		Args:    needs(cobra.ExactArgs(1)),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the case as a JSON line, with links as they are")
	host := addHostFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			details, err := s.Details(cmd.Context(), args[0], *host)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if *asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(caseJSON{
					heldJSON: newHeldJSON(details.Case), Signature: details.Report.Signature,
					PDFs: neverNull(details.Report.PDFs), History: neverNull(details.Events),
				})
			}
			explain, err := review.RowExplainer(s.cfg)
			if err != nil {
				return err
			}
			printCase(cmd.OutOrStdout(), details, explain)
			return nil
		})
	}
	return cmd
}

// fieldPrinter prints labelled lines that are safe for a terminal, and skips empty ones.
type fieldPrinter struct{ io.Writer }

func (p fieldPrinter) fact(name, value string) {
	if value != "" {
		fmt.Fprintf(p, "%-12s%s\n", name, printable(value))
	}
}

// field is for text that the message's sender chose.
func (p fieldPrinter) field(name, value string) { p.fact(name, link.Defang(value)) }

func printCase(w io.Writer, d cases.Details, explain func(cases.Row) []string) {
	p := fieldPrinter{w}
	p.fact("Queue id", d.QueueID+" on "+d.Host)
	p.fact("State", d.Status())
	p.field("Request", d.Request)
	p.fact("Label", string(d.Label))
	p.fact("Verdict", string(d.Verdict))
	p.field("Why", d.Why)
	if at := d.HeldAt.Format(time.DateTime); d.State == cases.Monitored {
		p.fact("Delivered", at+", because of monitor_only")
	} else {
		p.fact("Held", at)
	}
	p.field("From", cmp.Or(d.Sender, "<>"))
	p.field("From header", d.From)
	p.field("Signature", d.Report.Signature.Sentence())
	p.field("To", strings.Join(d.Recipients, ", "))
	p.field("Subject", d.Subject)
	p.fact("Client", d.Client)
	p.fact("Login", d.Login)
	for _, note := range d.Report.Notes {
		p.field("Note", note)
	}
	for _, e := range d.Events {
		p.field("History", fmt.Sprintf("%s %s: %s", e.At.Format(time.DateTime), e.Actor, e.What))
	}
	shown := d.WorstPDFs()
	for _, pdf := range shown {
		fmt.Fprintln(w)
		p.pdf(pdf)
		if row, ok := d.Row(pdf); ok && pdf.Verdict != policy.Clean {
			for _, reason := range explain(row) {
				p.field("  Model", reason)
			}
		}
	}
	if more := len(d.Report.PDFs) - len(shown); more > 0 {
		fmt.Fprintf(w, "\n--json lists %d more PDFs, none worse than these.\n", more)
	}
}

func (p fieldPrinter) pdf(pdf policy.PDF) {
	p.field("PDF", fmt.Sprintf("%s: %s", cmp.Or(pdf.Name, "(no name)"), pdf.Verdict))
	p.field("  Why", pdf.Why())
	p.field("  Inside", strings.Join(pdf.Inside, " > "))
	p.field("  SHA-256", pdf.SHA256)
	for _, line := range describeFindings(pdf.Findings) {
		p.field("  Finding", line)
	}
	for _, url := range pdf.Links {
		p.field("  Link", url)
	}
	p.field("  Opinion", pdf.SecondOpinion)
	if pdf.ModelVerdict != "" {
		p.field("  Votes", fmt.Sprintf("%.0f%% of the trees say malicious; score %.2f, agreement %.2f", pdf.Votes*100, pdf.Score, pdf.Agreement))
	}
}
