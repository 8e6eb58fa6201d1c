package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/dustin/go-humanize"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/mta"
)

const fixNoMTA = "run 'sudo milterd doctor' on the mail host, or set quarantine.mta"

// servesClamd is what doctor can say of a daemon that another filter asks in the MTA's place.
var servesClamd = Problem{
	Text:   "no MTA on this host asks the milter, so mail is judged only if another filter sends it to clamd.listen",
	Fix:    "send 'milterd sample malicious --to ADDRESS' through that filter, and see that it is stopped",
	IsNote: true,
}

func checkMTA(ctx context.Context, cfg *config.Config) (string, []Problem) {
	const fine = " has all mail judged, passes none while the daemon is down, and stays within limits.message_size"
	if servesOnlyClamd(ctx, cfg) {
		return "", []Problem{servesClamd}
	}
	queue, err := held.FindQueue(cfg)
	if err != nil {
		return failed(err, fixNoMTA)
	}
	settings, err := mta.ReadSettings(ctx, queue)
	switch {
	case err != nil:
		return failed(err, fixNoMTA)
	case settings.Sendmail != "":
		return "Sendmail" + fine, distinct(checkSendmail(ctx, cfg, settings.Sendmail))
	}
	return "Postfix" + fine, distinct(checkPostfix(ctx, cfg, settings.Postfix))
}

func hasClamd(cfg *config.Config) bool { return cfg.Clamd.Listen.Address != "" }

// servesOnlyClamd reports whether clamd.listen is set on a host that has neither Postfix
// nor Sendmail. Exim and others install a program called sendmail too, but no sendmail.cf.
func servesOnlyClamd(ctx context.Context, cfg *config.Config) bool {
	if !hasClamd(cfg) {
		return false
	}
	queue, err := held.FindQueue(cfg)
	if err != nil {
		return true
	}
	_, err = mta.ReadSettings(ctx, queue)
	return errors.Is(err, fs.ErrNotExist)
}

// distinct drops repeats: ports that share a setting share its problem.
func distinct(problems []Problem) (kept []Problem) {
	for _, problem := range problems {
		if !slices.Contains(kept, problem) {
			kept = append(kept, problem)
		}
	}
	return kept
}

// holdsMail reports whether any verdict, for anyone, puts mail into the hold queue.
func holdsMail(cfg *config.Config) bool {
	all := []config.Actions{cfg.Actions, cfg.Authenticated.Actions.Over(cfg.Actions)}
	for _, domain := range cfg.Domains {
		all = append(all, domain.Actions.Over(cfg.Actions))
	}
	return !cfg.Milter.MonitorOnly && slices.ContainsFunc(all, func(a config.Actions) bool {
		return slices.Contains([]config.Action{a.Malicious, a.Uncertain, a.Unscanned, a.Encrypted}, config.Quarantine)
	})
}

// checkSize compares the MTA's size limit, where 0 means none, with ours.
func checkSize(limit uint64, ours config.Size, howToSet func(bytes int64) string) []Problem {
	if limit != 0 && limit <= uint64(ours) {
		return nil
	}
	accepts := "any size"
	if limit != 0 {
		accepts = humanize.IBytes(limit)
	}
	return []Problem{{
		Text: fmt.Sprintf("the MTA accepts messages of %s, and those over %s will be unscanned", accepts, ours),
		Fix:  howToSet(int64(ours)) + ", or raise limits.message_size",
	}}
}
