package cases

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Decide applies the order to each case that is still as its author saw it.
// After an error, the results are those of the cases that it got to. A case
// that was dropped has no result.
func (s *Store) Decide(ctx context.Context, o Order, seen ...Seen) (results []Result, err error) {
	for batch := range slices.Chunk(seen, BatchSize) {
		if len(results) > 0 {
			time.Sleep(BatchPause)
		}
		var done []Result
		if err := s.change(ctx, func(tx *sql.Tx) (err error) {
			if done, err = s.refusals(ctx, tx, o, batch, s.backend.rowLock()); err != nil {
				return err
			}
			if err := o.apply(ctx, tx, done); err != nil {
				return err
			}
			return s.revokeAllows(ctx, tx, o, done)
		}); err != nil {
			return results, err
		}
		results = append(results, done...)
	}
	return results, nil
}

// Rehearse returns what Decide would, and changes nothing.
func (s *Store) Rehearse(ctx context.Context, o Order, seen ...Seen) (results []Result, err error) {
	err = s.read(ctx, func(db *sql.DB) error {
		for batch := range slices.Chunk(seen, BatchSize) {
			checked, err := s.refusals(ctx, db, o, batch, "")
			if err != nil {
				return err
			}
			results = append(results, checked...)
		}
		return nil
	})
	return results, err
}

func (s *Store) refusals(ctx context.Context, db querier, o Order, seen []Seen, lock string) (results []Result, err error) {
	revisions := map[ID]int64{}
	var ids []ID
	for _, one := range seen {
		revisions[one.ID], ids = one.Revision, append(ids, one.ID)
	}
	where := s.where(Filter{})
	err = eachRow(ctx, db, func(rows *sql.Rows) error {
		c, err := scanCase(rows)
		results = append(results, Result{Before: c, Refusal: o.Refusal(c, revisions[c.ID])})
		return err
	}, selectCases+where.sql+" AND id IN "+idList(ids)+" ORDER BY id DESC"+lock, where.args...)
	return results, err
}

// apply leaves a closed case its decision, which is history by then. A case
// that is gone may be found again, so its decision can still be withdrawn.
func (o Order) apply(ctx context.Context, tx *sql.Tx, results []Result) error {
	var all, decided, labelled []ID
	for _, r := range results {
		c := r.Before
		withdraws := o.Decision == Keep && c.Decision != "" && (c.State == Held || c.State == Gone)
		if r.Refusal != "" {
			continue
		}
		all = append(all, c.ID)
		if o.Decision.Final() || withdraws {
			decided = append(decided, c.ID)
		}
		// Giving the same label again makes it the latest on a PDF that has several cases.
		if o.Label != "" && (o.Label != NoLabel || c.Label != "") {
			labelled = append(labelled, c.ID)
		}
	}
	if len(all) == 0 {
		return nil
	}
	if err := o.setLabel(ctx, tx, labelled); err != nil {
		return err
	}
	if err := o.setDecision(ctx, tx, decided); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE cases SET revision = revision + 1 WHERE id IN `+idList(all))
	return err
}

func (o Order) setDecision(ctx context.Context, tx *sql.Tx, ids []ID) error {
	decision, by, what := o.Decision, Plain(o.Actor), "decided to "+string(o.Decision)
	if decision == Keep {
		decision, by, what = "", "", "withdrew the decision"
	}
	if _, err := tx.ExecContext(ctx, `UPDATE cases SET decision = $1, decided_by = $2 WHERE id IN `+idList(ids), decision, by); err != nil {
		return err
	}
	return audit(ctx, tx, o.Actor, what, ids...)
}

// setLabel blames only the worst PDF, since an attack may travel with honest files.
func (o Order) setLabel(ctx context.Context, tx *sql.Tx, ids []ID) error {
	label, what := o.Label, "marked as "+string(o.Label)
	if label == NoLabel {
		label, what = "", "removed the label"
	}
	list := idList(ids)
	if _, err := tx.ExecContext(ctx, `UPDATE cases SET label = $1 WHERE id IN `+list, label); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE feature_rows SET label = CASE WHEN worst OR $1 THEN $2 ELSE '' END, labelled_at = $3
		WHERE case_id IN `+list, label != Malicious, label, time.Now().UnixNano()); err != nil {
		return err
	}
	return audit(ctx, tx, o.Actor, what, ids...)
}

// revokeAllows removes the allow rules that were made from the cases that the order
// distrusts. They would go on delivering such mail, and leave no case to show it.
func (s *Store) revokeAllows(ctx context.Context, tx *sql.Tx, o Order, results []Result) error {
	distrusted := map[ID]*Result{}
	for i, r := range results {
		if r.Refusal == "" && o.distrusts(r.Before) {
			distrusted[r.Before.ID] = &results[i]
		}
	}
	if len(distrusted) == 0 {
		return nil
	}
	made, err := s.Within(Rights{}).findRules(ctx, tx, RuleFilter{cases: slices.Collect(maps.Keys(distrusted))})
	if err != nil {
		return err
	}
	for _, rule := range slices.DeleteFunc(made, func(r Rule) bool { return !r.Kind.Allows() || r.Expired(time.Now()) }) {
		removed, err := s.removeRule(ctx, tx, o.Actor, rule.ID)
		if err != nil {
			return err
		}
		note := "; rule %d, which allowed such mail, is removed"
		if removed.ID == 0 {
			note = "; rule %d still allows such mail, and this login may not remove it"
		}
		distrusted[rule.Case].Rules += fmt.Sprintf(note, rule.ID)
	}
	return nil
}

// audit adds an event to the history of each case.
func audit(ctx context.Context, tx *sql.Tx, actor, what string, ids ...ID) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO events SELECT id, CAST($1 AS BIGINT), CAST($2 AS TEXT), CAST($3 AS TEXT)
		FROM cases WHERE id IN `+idList(ids), time.Now().UnixNano(), Plain(actor), Plain(what))
	return err
}

// idList starts with zero, which is no case's id, because SQL has no empty list.
func idList(ids []ID) string {
	var list strings.Builder
	for _, id := range ids {
		fmt.Fprintf(&list, ",%d", id)
	}
	return "(0" + list.String() + ")"
}
