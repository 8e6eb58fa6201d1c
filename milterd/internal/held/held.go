// Package held opens what the configuration names for held mail: the case
// store, the MTA's queue, and the desk that works on both. The packages below
// it do the work; start with quarantine.
package held

import (
	"context"
	"os"
	"slices"
	"time"

	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/mta"
	"pdfverdict/milterd/internal/held/notice"
	"pdfverdict/milterd/internal/held/quarantine"
	"pdfverdict/milterd/internal/policy"
)

// NewStore cannot fail: the store connects when it is first used.
func NewStore(cfg *config.Config) *cases.Store {
	return cases.New(cases.Options{Dir: cfg.Store.StateDir, Postgres: string(cfg.Store.Postgres), Columns: slices.Clone(features.Columns)})
}

// PeekRules reads the rules for a command that must not create or upgrade the store.
func PeekRules(ctx context.Context, cfg *config.Config) (*policy.RuleSet, error) {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	rules, err := NewStore(cfg).PeekRules(ctx)
	return policy.NewRuleSet(rules), err
}

// FindQueue returns the queue of the MTA on this host.
func FindQueue(cfg *config.Config) (mta.Queue, error) {
	return mta.Find(cfg.Quarantine.MTA, cfg.Quarantine.SendmailCommand)
}

// NoticeSettings says who is told of held mail.
func NoticeSettings(cfg *config.Config) notice.Settings {
	return notice.Settings{
		From:       string(cfg.Quarantine.NoticeFrom),
		Senders:    cfg.Quarantine.NotifySenders,
		Recipients: cfg.Quarantine.NotifyRecipients,
		AlertTo:    string(cfg.Quarantine.AlertTo),
		DigestTo:   string(cfg.Quarantine.DigestTo),
		LinkLife:   cfg.Review.LinkLife.Std(),
		ReviewURL:  string(cfg.Review.URL),
	}
}

// ApplySettings returns what `quarantine apply` works with. The previewer may be nil.
func ApplySettings(cfg *config.Config, previewer quarantine.Previewer) quarantine.ApplySettings {
	return quarantine.ApplySettings{
		DeleteAfter: cfg.Quarantine.DeleteAfter.Std(),
		Retention:   cfg.Store.Retention.Std(),
		Notices:     NoticeSettings(cfg),
		Previewer:   previewer,
	}
}

// NewDesk may change the queue only if the process is root.
func NewDesk(cfg *config.Config, store *cases.Store) *quarantine.Desk {
	return &quarantine.Desk{
		Store:      store,
		Queue:      func() (mta.Queue, error) { return FindQueue(cfg) },
		Host:       cfg.Store.Host,
		Privileged: os.Geteuid() == 0,
	}
}
