package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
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
			logins, err := store.Reviewers(cmd.Context())
			if err != nil {
				return err
			}
			login, known := logins[args[0]]
			if !known {
				return noSuchLogin(args[0])
			}
			if login.Rights, err = change(login.Rights); err != nil {
				return err
			}
			if err := store.SetReviewer(cmd.Context(), args[0], login); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", args[0], describeRights(login.Rights))
			return nil
		})
	}
	return cmd
}

func noSuchLogin(name string) error {
	return fmt.Errorf("there is no login %q; 'milterd review logins' lists them", name)
}

// addRightsFlags returns a function that changes the rights whose flags were given.
func addRightsFlags(cmd *cobra.Command) func(cases.Rights) (cases.Rights, error) {
	view := cmd.Flags().Bool("view", false, "let the login see the pages and text of held mail")
	domains := cmd.Flags().StringArray("domain", nil, "limit the login to mail for this `domain`; may be repeated")
	all := cmd.Flags().Bool("all-domains", false, "lift the limit to domains")
	cmd.MarkFlagsMutuallyExclusive("domain", "all-domains")
	return func(rights cases.Rights) (cases.Rights, error) {
		if cmd.Flags().Changed("view") {
			rights.View = *view
		}
		if *all || len(*domains) > 0 {
			rights.Domains = nil
		}
		for _, text := range *domains {
			var domain config.DomainName
			if err := domain.UnmarshalText([]byte(text)); err != nil {
				return rights, fmt.Errorf("--domain %q: %w", text, err)
			}
			rights.Domains = append(rights.Domains, string(domain))
		}
		rights.Domains = slices.Compact(slices.Sorted(slices.Values(rights.Domains)))
		return rights, nil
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
