package cases

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pdfverdict/milterd/internal/policy"
)

// Rule is a rule with its origin and its hits. Package rules makes them.
type Rule struct {
	policy.Rule
	MadeBy string `json:"made_by"`
	Why    string `json:"why"`
	// Case is the one that it was made from, if any. It may have been dropped since.
	Case ID `json:"-"`
	// Hits counts the messages that it has delivered or held.
	Hits    int64     `json:"hits"`
	LastHit time.Time `json:"last_hit,omitzero"`
}

// AddRules stores the rules and returns them with their ids. One that exists is
// renewed, and keeps its id and hits. A limited login's rules are for its domains.
func (s *Store) AddRules(ctx context.Context, rules []Rule) ([]Rule, error) {
	rules = slices.Clone(rules)
	err := s.add(ctx, func(tx *sql.Tx) error {
		if err := restamp(ctx, tx); err != nil {
			return err
		}
		for i := range rules {
			r := &rules[i]
			r.Domains = slices.Sorted(slices.Values(s.domains))
			if err := putRule(ctx, tx, r); err != nil {
				return err
			}
			if err := audit(ctx, tx, r.MadeBy, fmt.Sprintf("made rule %d, which %s", r.ID, r.Effect()), r.Case); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rules, nil
}

// restamp tells the daemons of a change. Its lock also makes those who change rules take turns.
func restamp(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE rules_state SET stamp = $1`, rand.Text())
	return err
}

func putRule(ctx context.Context, tx *sql.Tx, r *Rule) error {
	reasons, domains := strings.Join(r.Reasons, "\n"), ""
	if len(r.Domains) > 0 {
		domains = domainColumn(r.Domains...)
	}
	err := tx.QueryRowContext(ctx, `SELECT id FROM rules WHERE target = $1 AND kind = $2 AND reasons = $3 AND domains = $4`,
		r.Target, r.Kind, reasons, domains).Scan(&r.ID)
	if errors.Is(err, sql.ErrNoRows) { // no id is used twice, since the log names rules by it
		err = tx.QueryRowContext(ctx, `UPDATE rules_state SET last_id = last_id + 1 RETURNING last_id`).Scan(&r.ID)
	}
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO rules (id, kind, target, reasons, domains, made_at, made_by, why, case_id, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO UPDATE SET made_at = excluded.made_at,
		made_by = excluded.made_by, why = excluded.why, case_id = excluded.case_id, expires_at = excluded.expires_at`,
		r.ID, r.Kind, r.Target, reasons, domains, seconds(r.Made), Clip(r.MadeBy, maxText), Clip(r.Why, maxText), r.Case, seconds(r.Expires))
	return err
}

// RemoveRule returns the rule that it removed. A limited login can remove only what it can see.
func (s *Store) RemoveRule(ctx context.Context, actor string, id int64) (removed Rule, err error) {
	err = s.change(ctx, func(tx *sql.Tx) (err error) {
		removed, err = s.removeRule(ctx, tx, actor, id)
		return err
	})
	if err == nil && removed.ID == 0 {
		err = ErrNoRule
	}
	return removed, err
}

// removeRule returns the zero Rule if it finds none.
func (s *Store) removeRule(ctx context.Context, tx *sql.Tx, actor string, id int64) (Rule, error) {
	found, err := s.findRules(ctx, tx, RuleFilter{ID: id})
	if id == 0 || len(found) == 0 || err != nil {
		return Rule{}, err
	}
	if err := restamp(ctx, tx); err != nil {
		return Rule{}, err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM rules WHERE id = $1`, id); err != nil {
		return Rule{}, err
	}
	return found[0], audit(ctx, tx, actor, fmt.Sprint("removed rule ", id), found[0].Case)
}

// ErrNoRule is returned for an unknown id.
var ErrNoRule = errors.New("no such rule")

// RuleFilter selects rules. Fields that are zero select all.
type RuleFilter struct {
	ID int64
	// Search is a rule's id or a part of its target; see searchRules.
	Search string
	// Before selects lower ids than this one.
	Before int64
	Limit  int

	// cases are those that the rules were made from.
	cases []ID
}

// Rules returns the rules that f selects, newest first. A limited login sees
// those that are only for its domains.
func (s *Store) Rules(ctx context.Context, f RuleFilter) (found []Rule, err error) {
	err = s.read(ctx, func(db *sql.DB) (err error) {
		found, err = s.findRules(ctx, db, f)
		return err
	})
	return found, err
}

func (s *Store) findRules(ctx context.Context, db querier, f RuleFilter) (found []Rule, err error) {
	c := conditions{sql: " WHERE TRUE"}
	c.add(f.ID != 0, "id = $%d", f.ID)
	c.add(f.Before != 0, "id < $%d", f.Before)
	c.add(f.cases != nil, "case_id IN "+idList(f.cases))
	searchRules(&c, f.Search)
	s.limitToDomains(&c, "rules")
	if c.sql += " ORDER BY id DESC"; f.Limit > 0 {
		c.sql += fmt.Sprint(" LIMIT ", f.Limit)
	}
	err = eachRow(ctx, db, func(rows *sql.Rows) (err error) {
		var r Rule
		var lastHit int64
		r.Rule, err = scanRule(rows, &r.MadeBy, &r.Why, (*int64)(&r.Case), &r.Hits, &lastHit)
		r.LastHit = timeOf(lastHit)
		found = append(found, r)
		return err
	}, "SELECT "+ruleColumns+", made_by, why, case_id, hits, last_hit FROM rules"+c.sql, c.args...)
	return found, err
}

const ruleColumns = "id, kind, target, reasons, domains, made_at, expires_at"

// scanRule reads ruleColumns, and any further columns into more.
func scanRule(rows *sql.Rows, more ...any) (r policy.Rule, err error) {
	var reasons, domains string
	var made, expires int64
	err = rows.Scan(append([]any{&r.ID, (*string)(&r.Kind), &r.Target, &reasons, &domains, &made, &expires}, more...)...)
	r.Reasons, r.Domains, r.Made, r.Expires = splitLines(reasons), splitDomains(domains), timeOf(made), timeOf(expires)
	return r, err
}

func seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

func timeOf(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// pruneRules drops the rules that expired before a time. No daemon needs to hear of that.
func (s *Store) pruneRules(ctx context.Context, before time.Time) error {
	return s.change(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM rules WHERE expires_at <> 0 AND expires_at < $1`, before.Unix())
		return err
	})
}
