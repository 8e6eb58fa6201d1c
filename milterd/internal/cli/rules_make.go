package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/quarantine"
	"pdfverdict/milterd/internal/held/rules"
	"pdfverdict/milterd/internal/policy"
)

// ruleMaker has the flags that the commands which make rules share.
type ruleMaker struct {
	cmd    *cobra.Command
	dryRun bool
	why    string
}

func newRuleMaker(cmd *cobra.Command) *ruleMaker {
	m := &ruleMaker{cmd: cmd}
	cmd.Flags().BoolVar(&m.dryRun, "dry-run", false, "only show the rules")
	cmd.Flags().StringVar(&m.why, "why", "", "keep this `text` as the rules' reason")
	return m
}

func withExceptFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringArray("except", nil, "do not block this `target`: a hash, host, URL or number as it is shown")
	return cmd
}

func (m *ruleMaker) proposal(cfg *config.Config) *rules.Proposal {
	return &rules.Proposal{Config: cfg, Actor: operatorName(), Why: m.why}
}

// make shows the rules, asks if there is a terminal, and stores them.
func (m *ruleMaker) make(store *cases.Store, p *rules.Proposal) error {
	except, _ := m.cmd.Flags().GetStringArray("except") // only the commands that block have the flag
	if err := p.Drop(except...); err != nil {
		return err
	}
	p.SpareRecipients(m.cmd.Context(), store)
	if agreed, err := m.agree(p, "Go ahead?"); !agreed {
		return err
	}
	return m.store(store, p)
}

func (m *ruleMaker) agree(p *rules.Proposal, question string) (bool, error) {
	for _, r := range p.Rules {
		fmt.Fprintf(m.cmd.OutOrStdout(), "A new rule %s\n  %s\n", describeRule(r.Rule), quoted(r.Why))
	}
	for _, note := range p.Notes {
		fmt.Fprintln(m.cmd.OutOrStdout(), quoted(note))
	}
	switch {
	case len(p.Rules) == 0:
		return false, errors.New("there is nothing to make a rule of")
	case m.dryRun || !confirmed(m.cmd, question):
		fmt.Fprintln(m.cmd.OutOrStdout(), "Nothing was done.")
		return false, nil
	}
	return true, nil
}

// confirmed asks only on a terminal, so that scripts need no flag.
func confirmed(cmd *cobra.Command, question string) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	if !isFile || !term.IsTerminal(int(in.Fd())) {
		return true
	}
	cmd.PrintErr(question, " [y/N] ")
	var answer string
	_, _ = fmt.Fscanln(in, &answer) // no answer is no
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

func (m *ruleMaker) store(store *cases.Store, p *rules.Proposal) error {
	made, err := store.AddRules(m.cmd.Context(), p.Rules)
	if err != nil {
		return fmt.Errorf("no rule was made: %w", err)
	}
	var ids []string
	for _, r := range made {
		ids = append(ids, fmt.Sprint(r.ID))
	}
	_, err = fmt.Fprintf(m.cmd.OutOrStdout(), "Made %s %s in %s\n", english.PluralWord(len(ids), "rule", ""), strings.Join(ids, " "), store)
	return err
}

func (a *app) rulesBlockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "block PATH...",
		Short: "Hold the next copies of reported messages or PDFs",
		Long: `Blocks each PDF, and the link, QR code or phone number that it asks its reader to
use. It shows the rules first, and asks if it runs on a terminal. Blocks only
hold mail, and expire after rules.block_life. PATH is read as scan reads it.`,
		Example: "  sudo milterd rules block reported.eml",
		Args:    needs(cobra.MinimumNArgs(1)),
	}
	maker := newRuleMaker(withExceptFlag(cmd))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.withEngine(func(e *engine.Engine) error {
			p := maker.proposal(e.Config)
			if err := e.JudgePaths(cmd.Context(), paths, func(path string, report policy.Report) error {
				p.BlockReported(path, report)
				return nil
			}); err != nil {
				return fmt.Errorf("no rule was made: %w", err)
			}
			store := held.NewStore(e.Config)
			defer store.Close()
			return maker.make(store, p)
		})
	}
	return cmd
}

func (a *app) allowCommand() *cobra.Command {
	return a.caseRuleCommand((*rules.Proposal).Allow, &cobra.Command{
		Use:   "allow ID...",
		Short: "Deliver such mail from now on",
		Long: `Makes the rule that 'release --allow' would, and leaves the message as it is.
It also takes closed cases, and those of monitor_only.`,
		Example: "  sudo milterd quarantine allow 4F2A81C0D3",
	})
}

func (a *app) blockCommand() *cobra.Command {
	return a.caseRuleCommand((*rules.Proposal).BlockCase, withExceptFlag(&cobra.Command{
		Use:     "block ID...",
		Short:   "Hold the next copies of a case's mail",
		Long:    "Makes the rules that 'milterd rules block' would, and leaves the message as it is.",
		Example: "  sudo milterd quarantine block 4F2A81C0D3",
	}))
}

func (a *app) caseRuleCommand(propose func(*rules.Proposal, cases.Details) error, cmd *cobra.Command) *cobra.Command {
	host, maker := addHostFlag(cmd), newRuleMaker(cmd)
	cmd.Args = needs(cobra.MinimumNArgs(1))
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return a.withPartialSurvey(cmd, func(s surveyed) error {
			p := maker.proposal(s.cfg)
			if err := forEachID(ids, func(id string) error {
				details, err := s.Details(cmd.Context(), id, *host)
				if err != nil {
					return err
				}
				return propose(p, details)
			}); err != nil {
				return err
			}
			return maker.make(s.store, p)
		})
	}
	return cmd
}

// releaseAndAllow releases also where no rule can be made, but makes no rule if the release fails.
func (m *ruleMaker) releaseAndAllow(s surveyed, ids []string, host string, order quarantine.Order) error {
	ctx := m.cmd.Context()
	return forEachID(ids, func(id string) error {
		details, err := s.Details(ctx, id, host)
		if err != nil {
			return err
		}
		if details.State != cases.Held {
			return errors.New("it is not held; 'milterd quarantine allow' makes the rule alone")
		}
		p := m.proposal(s.cfg)
		release := func() error { return s.DecideEach(ctx, []string{id}, host, order, printOutcomes(m.cmd)) }
		if err := p.Allow(details); err != nil && m.dryRun {
			return err
		} else if err != nil {
			return errors.Join(err, release())
		}
		if agreed, err := m.agree(p, "Release "+printable(id)+" and go ahead?"); !agreed {
			return err
		}
		if err := release(); err != nil {
			return err
		}
		return m.store(s.store, p)
	})
}
