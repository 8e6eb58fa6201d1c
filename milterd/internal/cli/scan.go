package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

type scanFlags struct{ json, stopped bool }

func (a *app) scanCommand() *cobra.Command {
	var flags scanFlags
	cmd := &cobra.Command{
		Use:   "scan PATH...",
		Short: "Judge PDFs, messages and mail stores as the daemon would",
		Long: `Scan prints the verdict and the action for each file or message, with a message's
sender, date and subject. The totals follow on standard error.

It tells PDFs, archives, messages, mboxes and Dovecot's sdbox and mdbox files apart
by their content, compressed or not. A folder is read with all below it but a mail
store's index files, and - is standard input. An mdbox keeps expunged mail until
'doveadm purge' runs; 'doveadm search -u USER guid GUID' finds a message in it.

The exit status is 1 if anything would be stopped, and 2 if anything could not be
read, such as mail that Dovecot has encrypted.`,
		Example: "  milterd scan invoice.pdf\n  sudo milterd scan --stopped /var/vmail\n  milterd scan --json ~/Maildir",
		Args:    needs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return a.withRules(cmd, func(e *engine.Engine) error { return flags.scan(cmd, e, paths) })
		},
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print a line of JSON for each file or message")
	cmd.Flags().BoolVar(&flags.stopped, "stopped", false, "list only what would be stopped")
	return cmd
}

func (f scanFlags) scan(cmd *cobra.Command, e *engine.Engine, paths []string) error {
	totals, err := e.Scan(cmd.Context(), paths, func(j engine.Judged) error { return f.write(cmd.OutOrStdout(), j) })
	if err != nil {
		printError(cmd.ErrOrStderr(), err)
	}
	// The one line about a single file needs no total.
	if f.stopped || totals.Judged+totals.Unread+totals.Indexes != 1 {
		fmt.Fprintln(cmd.ErrOrStderr(), totalsLine(totals))
	}
	switch {
	case err != nil:
		return errPrinted
	case totals.Stopped > 0:
		return errWouldStop
	}
	return nil
}

func (f scanFlags) write(out io.Writer, j engine.Judged) error {
	switch {
	case f.stopped && j.Action == config.Accept:
		return nil
	case f.json:
		return json.NewEncoder(out).Encode(j)
	}
	_, err := fmt.Fprintln(out, verdictLine(j.Path, j.Report)+headingText(j.Heading))
	return err
}

func verdictLine(path string, report policy.Report) string {
	line := fmt.Sprintf("%s: %s, %s", printable(path), report.Verdict, report.Action)
	if report.Verdict != policy.Clean && report.Reason != "" {
		line += " (" + quoted(report.Reason) + ")"
	}
	return line
}

// headingText puts the subject last, where it cannot pass for another field.
func headingText(h engine.Heading) (text string) {
	if h.GUID != "" {
		text += "; guid " + printable(h.GUID)
	}
	if !h.Date.IsZero() {
		text += "; date " + h.Date.Local().Format(time.DateOnly+" 15:04")
	}
	if h.From != "" {
		text += "; from " + printable(fmt.Sprintf("%.100s", h.From))
	}
	if h.Subject != "" {
		text += "; subject " + quoted(fmt.Sprintf("%.100s", h.Subject))
	}
	return text
}

func totalsLine(t engine.Totals) string {
	var verdicts []string
	for _, verdict := range slices.Backward(policy.Verdicts) {
		name := string(verdict)
		if verdict == policy.None {
			name = "without a PDF"
		}
		if count := t.Verdicts[verdict]; count > 0 {
			verdicts = append(verdicts, fmt.Sprintf("%d %s", count, name))
		}
	}
	line := fmt.Sprintf("Total: %d judged", t.Judged)
	if t.Judged > 0 {
		line += fmt.Sprintf(" (%s); %d would be stopped", strings.Join(verdicts, ", "), t.Stopped)
	}
	if t.Unread > 0 {
		line += fmt.Sprintf("; %d could not be read", t.Unread)
	}
	if t.Indexes > 0 {
		line += "; " + english.Plural(t.Indexes, "index file", "") + " skipped"
	}
	return line + "."
}
