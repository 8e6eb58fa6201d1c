package cli

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/review"
)

func (a *app) passwdCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "passwd NAME",
		Short:   "Add a login or give it a new password",
		Long:    "Adds a login to the review page or gives it a new password, which is printed once. Only its hash is stored.",
		Example: "  sudo milterd review passwd --view alice\n  sudo milterd review passwd --stdin alice < password.txt",
		Args:    needs(cobra.ExactArgs(1)),
	}
	own := cmd.Flags().Bool("stdin", false, "read the password from standard input instead of making one")
	change := addRightsFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withStore(func(_ *config.Config, store *cases.Store) (err error) {
			password := rand.Text()
			if *own {
				if password, err = readPassword(cmd); err != nil {
					return err
				}
			}
			rights, err := review.SaveLogin(cmd.Context(), store, args[0], password, change())
			if err != nil {
				return err
			}
			cmd.PrintErrf("The login %s is saved in %s. It %s.\n", args[0], store, describeRights(rights))
			if !*own {
				cmd.PrintErrln("Its password is shown only now:")
				fmt.Fprintln(cmd.OutOrStdout(), password)
			}
			return nil
		})
	}
	return cmd
}

func readPassword(cmd *cobra.Command) (string, error) {
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		cmd.PrintErr("Password: ")
		defer cmd.PrintErrln()
		password, err := term.ReadPassword(int(in.Fd()))
		return string(password), err
	}
	lines := bufio.NewScanner(cmd.InOrStdin())
	lines.Scan()
	return lines.Text(), lines.Err()
}

func (a *app) loginsCommand() *cobra.Command {
	long := new(bool)
	cmd := &cobra.Command{
		Use:     "logins",
		Short:   "List the logins",
		Example: "  sudo milterd review logins",
		Args:    needs(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withStore(func(_ *config.Config, store *cases.Store) error {
				logins, err := store.Reviewers(cmd.Context())
				for _, name := range slices.Sorted(maps.Keys(logins)) {
					if *long {
						name += ": " + describeRights(logins[name].Rights)
					}
					fmt.Fprintln(cmd.OutOrStdout(), printable(name))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(long, "rights", false, "say what each login may do")
	return cmd
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME",
		Short:   "Remove a login and end its sessions",
		Example: "  sudo milterd review revoke alice",
		Args:    needs(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withStore(func(_ *config.Config, store *cases.Store) error {
				return review.Revoke(cmd.Context(), store, args[0])
			})
		},
	}
}
