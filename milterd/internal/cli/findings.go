package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/features"
)

const findingsIntro = `# Findings

A finding is a sign of an attack in a PDF. A *note* is only reported, a *suspicious*
finding makes the PDF at least uncertain, and a *dangerous* one makes it malicious.
` + "`milterd findings`" + ` prints this page with the severities that you have configured.

| Id | Severity | Meaning |
|---|---|---|
`

func (a *app) findingsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "findings",
		Short:   "List every finding with the severity in effect, as Markdown",
		Example: "  milterd findings | grep script",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.config()
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), findingsReference(cfg))
			}
			return err
		},
	}
}

func findingsReference(cfg *config.Config) string {
	cell := strings.NewReplacer("|", `\|`, "<", `\<`).Replace
	var page strings.Builder
	page.WriteString(findingsIntro)
	for _, kind := range features.Kinds() {
		severity := cmp.Or(string(cfg.Findings[kind.ID]), string(kind.Severity))
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", kind.ID, severity, cell(kind.Summary))
	}
	return page.String()
}
