package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain FILE",
		Short: "Say why a PDF or message gets its verdict",
		Long: `Explain shows, for each PDF in a file or message, the reason in a sentence, each
finding, the links, the second opinion, and last the model's votes and the
columns that moved its score. Links are defanged. FILE may be - for standard input.`,
		Example: "  milterd explain invoice.pdf\n  sudo milterd quarantine export 4F2A91C0D3 | milterd explain -",
		Args:    needs(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return a.withRules(cmd, func(e *engine.Engine) error {
				return e.JudgePaths(cmd.Context(), paths, func(path string, report policy.Report) error {
					x := explanation{engine: e}
					x.report(path, report)
					_, err := io.WriteString(cmd.OutOrStdout(), x.text.String())
					return err
				})
			})
		},
	}
}

type explanation struct {
	engine *engine.Engine
	text   strings.Builder
}

// line adds a row with a label in the margin. All its text may be a stranger's.
func (x *explanation) line(label, format string, args ...any) {
	fmt.Fprintf(&x.text, "  %-15s %s\n", label, quoted(fmt.Sprintf(format, args...)))
}

// list puts the label beside the first of the entries.
func (x *explanation) list(label string, entries []string) {
	for _, entry := range entries {
		x.line(label, "%s", entry)
		label = ""
	}
}

func (x *explanation) report(path string, report policy.Report) {
	fmt.Fprintln(&x.text, verdictLine(path, report))
	if report.Verdict == policy.None {
		x.line("PDFs", "none found")
	} else {
		x.line("Why", "%s", report.Why())
	}
	if report.Exception != "" {
		x.line("Exception", "%s", report.Exception)
	}
	if signature := report.Signature.Sentence(); signature != "" {
		x.line("Signature", "%s", signature)
	}
	x.list("Not read", report.Notes)
	for _, pdf := range report.PDFs {
		x.pdf(pdf)
	}
}

func (x *explanation) pdf(pdf policy.PDF) {
	fmt.Fprintf(&x.text, "\n%s (%s)\n", quoted(pdf.Name), humanize.Bytes(uint64(pdf.Size)))
	if len(pdf.Inside) > 0 {
		x.line("Inside", "%s", strings.Join(pdf.Inside, " > "))
	}
	x.line("SHA-256", "%s", pdf.SHA256)
	x.line("Verdict", "%s: %s", pdf.Verdict, pdf.Why())
	x.list("Findings", describeFindings(pdf.Findings))
	x.list("Links", pdf.Links)
	if pdf.SecondOpinion != "" {
		x.line("Second opinion", "%s", pdf.SecondOpinion)
	} else if pdf.ModelVerdict == policy.Clean {
		x.line("Second opinion", "not asked, as the model has no doubt")
	}
	if len(pdf.Columns) > 0 {
		x.text.WriteString("\n  The model's statistics\n")
		x.model(pdf)
	}
}

func describeFindings(findings []finding.Finding) []string {
	if len(findings) == 0 {
		return []string{"none"}
	}
	var lines []string
	for _, found := range findings {
		place := ""
		if found.Object > 0 {
			place = fmt.Sprintf(", object %d", found.Object)
		}
		lines = append(lines, fmt.Sprintf("%s (%s%s): %s", found.ID, found.Severity, place, found.Detail))
		if found.Excerpt != "" {
			lines = append(lines, "  > "+strings.Join(strings.Fields(found.Excerpt), " "))
		}
	}
	return lines
}

func (x *explanation) model(pdf policy.PDF) {
	thresholds := policy.ModelThresholds(x.engine.Config.Thresholds)
	var views []string
	// The engine binds every view, so the opinions are in the model's order.
	for i, opinion := range x.engine.Classifier.Views(pdf.Columns, thresholds) {
		views = append(views, fmt.Sprintf("%s: %.0f%% of the %s say malicious, agreement %.2f, score %.2f; by the thresholds, %s",
			opinion.View, 100*opinion.Votes, x.engine.Model.Views[i].Voters(), opinion.Agreement, opinion.Score, opinion.Verdict))
	}
	x.list("Votes", views)
	x.line("Thresholds", "uncertain below agreement %.2f, malicious from score %.2f", thresholds.MinAgreement, thresholds.MaliciousScore)

	local := x.engine.Classifier.Explain(pdf.Columns, thresholds)
	var reasons []string
	for _, reason := range local.Reasons {
		reasons = append(reasons, reason.Text)
	}
	x.list("Score", reasons)
	if local.DistanceText != "" {
		x.line("Distance", "%s", local.DistanceText)
	}
}
