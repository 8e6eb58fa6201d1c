package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

func (a *app) rulesCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:   "rules",
		Short: "Block reported mail, and list or remove rules",
		Long: `Rules allow or block future mail. They are kept in the store, and each daemon has
a change within seconds. 'milterd quarantine allow' and 'block' make them from cases.`,
		Example: "  sudo milterd rules block reported.eml\n  sudo milterd rules list",
	}, a.rulesBlockCommand(), a.rulesListCommand(), a.rulesRemoveCommand())
}

func (a *app) rulesListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show the rules, with their origin and hits",
		Example: "  sudo milterd rules list",
		Args:    needs(cobra.NoArgs),
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON line for each rule, with links as they are")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStore(func(_ *config.Config, store *cases.Store) error {
			list, err := store.Rules(cmd.Context(), cases.RuleFilter{})
			if err != nil {
				return err
			}
			if len(list) == 0 && !*asJSON {
				cmd.PrintErrf("There are no rules in %s.\n", store)
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			for _, r := range list {
				if *asJSON {
					err = cmp.Or(err, json.NewEncoder(out).Encode(r))
				} else {
					printRule(out, r)
				}
			}
			return cmp.Or(err, out.Flush())
		})
	}
	return cmd
}

func printRule(w io.Writer, r cases.Rule) {
	hits := english.Plural(int(r.Hits), "hit", "")
	if r.Hits > 0 {
		hits += ", the last on " + r.LastHit.Format(time.DateOnly)
	}
	fmt.Fprintf(w, "Rule %d %s\n  made by %s on %s; %s\n  %s\n", r.ID, describeRule(r.Rule),
		printable(r.MadeBy), r.Made.Format(time.DateOnly), hits, quoted(r.Why))
}

// describeRule goes on from "The rule".
func describeRule(r policy.Rule) string {
	text := quoted(r.Effect())
	if len(r.Domains) > 0 {
		text += ", for recipients in " + printable(strings.Join(r.Domains, ", "))
	}
	switch {
	case r.Expired(time.Now()):
		text += " (expired on " + r.Expires.Format(time.DateOnly) + ")"
	case !r.Expires.IsZero():
		text += " (until " + r.Expires.Format(time.DateOnly) + ")"
	}
	return text
}

func (a *app) rulesRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID...",
		Short:   "Remove rules",
		Long:    "Removes rules. Mail that a block has held stays held until it is released.",
		Example: "  sudo milterd rules remove 7",
		Args:    needs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.withStore(func(_ *config.Config, store *cases.Store) error {
				return forEachID(ids, func(text string) error {
					id, _ := strconv.ParseInt(text, 10, 64) // zero is no rule's id
					removed, err := store.RemoveRule(cmd.Context(), operatorName(), id)
					if errors.Is(err, cases.ErrNoRule) {
						return fmt.Errorf("%w in %s; 'milterd rules list' shows the ids", err, store)
					} else if err == nil {
						fmt.Fprintf(cmd.OutOrStdout(), "Removed rule %d, which %s\n", id, describeRule(removed.Rule))
					}
					return err
				})
			})
		},
	}
}

// forEachID goes on after a failure, and skips an id that is given twice.
func forEachID(ids []string, work func(id string) error) error {
	var failures []error
	done := map[string]bool{}
	for _, id := range ids {
		if done[id] {
			continue
		}
		done[id] = true
		if err := work(id); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", id, err))
		}
	}
	return errors.Join(failures...)
}

// withRules is withEngine for a command that judges as the daemon would.
func (a *app) withRules(cmd *cobra.Command, use func(*engine.Engine) error) error {
	return a.withEngine(func(e *engine.Engine) error {
		rules, err := held.PeekRules(cmd.Context(), e.Config)
		if err != nil {
			cmd.PrintErrln("warning: judging without the stored rules:", printable(err.Error()))
		}
		e.Rules = func() *policy.RuleSet { return rules }
		return use(e)
	})
}
