package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/review"
)

func (a *app) grantCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grant NAME",
		Short: "Change what a login may see",
		Long:  "Changes the rights that the flags name, at once, and prints the login's rights.",
		Example: "  sudo milterd review grant alice --view\n" +
			"  sudo milterd review grant bob --view=false --domain example.com --domain example.org",
		Args: needs(cobra.ExactArgs(1)),
	}
	change := addRightsFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withStore(func(_ *config.Config, store *cases.Store) error {
			rights, err := review.Grant(cmd.Context(), store, args[0], change())
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", args[0], describeRights(rights))
			return nil
		})
	}
	return cmd
}

// addRightsFlags returns a function that gives the change, once the flags are parsed.
func addRightsFlags(cmd *cobra.Command) func() review.RightsChange {
	var change review.RightsChange
	view := cmd.Flags().Bool("view", false, "let the login see the pages and text of held mail")
	cmd.Flags().StringArrayVar(&change.Domains, "domain", nil, "limit the login to mail for this `domain`; may be repeated")
	cmd.Flags().BoolVar(&change.AllDomains, "all-domains", false, "lift the limit to domains")
	cmd.MarkFlagsMutuallyExclusive("domain", "all-domains")
	return func() review.RightsChange {
		if cmd.Flags().Changed("view") {
			change.View = view
		}
		return change
	}
}

func describeRights(r cases.Rights) string {
	text := "decides on all held mail"
	if len(r.Domains) > 0 {
		text = "decides on held mail for " + strings.Join(r.Domains, ", ")
	}
	if r.View {
		return text + ", and may view its content"
	}
	return text + ", but may not view its content without --view"
}
