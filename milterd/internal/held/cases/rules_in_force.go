package cases

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"pdfverdict/milterd/internal/policy"
)

// RulesInForce are the rules that had not expired when they were read.
type RulesInForce struct {
	// Stamp changes whenever a rule is made or removed. It is empty until then.
	Stamp string        `json:"stamp"`
	Rules []policy.Rule `json:"rules"`
}

// RulesSince reads the rules only if the store has another stamp than the given
// one. Exists is false if there is no store yet.
func (s *Store) RulesSince(ctx context.Context, stamp string) (current RulesInForce, exists bool, err error) {
	err = s.read(ctx, func(db *sql.DB) (err error) {
		exists = true
		// The stamp comes first, so that a change in between is read again next time.
		if err = db.QueryRowContext(ctx, `SELECT stamp FROM rules_state`).Scan(&current.Stamp); err == nil && current.Stamp != stamp {
			current.Rules, err = rulesInForce(ctx, db)
		}
		return err
	})
	return current, exists, err
}

func rulesInForce(ctx context.Context, db *sql.DB) (rules []policy.Rule, err error) {
	err = eachRow(ctx, db, func(rows *sql.Rows) error {
		r, err := scanRule(rows)
		rules = append(rules, r)
		return err
	}, "SELECT "+ruleColumns+" FROM rules WHERE expires_at = 0 OR expires_at > $1", time.Now().Unix())
	return rules, err
}

// PeekRules reads the rules in force for a command that only looks. Unlike all
// other methods it neither sets up nor upgrades the schema. Call it on a new Store.
func (s *Store) PeekRules(ctx context.Context) (rules []policy.Rule, err error) {
	const firstWithRules = 3
	err = s.backend.asOwner(func() error {
		db, err := s.backend.open(false)
		if err != nil {
			return err
		}
		defer db.Close()
		var version int
		if err := db.PingContext(ctx); err != nil {
			return err
		}
		if db.QueryRowContext(ctx, versionQuery).Scan(&version) == nil && version >= firstWithRules {
			rules, err = rulesInForce(ctx, db)
		}
		return err
	})
	if err == nil || errors.Is(err, errNoStore) {
		return rules, nil
	}
	return nil, s.named(err)
}

// Hits are a rule's hits since they were last written.
type Hits struct {
	Count int64
	Last  time.Time
}

// AddHits takes the hits by rule id, and skips rules that have been removed.
func (s *Store) AddHits(ctx context.Context, hits map[int64]Hits) error {
	return s.change(ctx, func(tx *sql.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(hits)) { // one order, so that two hosts cannot deadlock
			if _, err := tx.ExecContext(ctx, `UPDATE rules SET hits = hits + $1,
				last_hit = CASE WHEN last_hit < $2 THEN $2 ELSE last_hit END WHERE id = $3`, hits[id].Count, hits[id].Last.Unix(), id); err != nil {
				return err
			}
		}
		return nil
	})
}
