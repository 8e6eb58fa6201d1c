package cases

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"pdfverdict/milterd/internal/policy"
)

// migrations run in the order of their names. One that was published never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const versionQuery = `SELECT COALESCE(MAX(version), 0) FROM schema_version`

// migrate brings the schema to the version that is the number of migrations,
// and refuses a newer one.
func (s *Store) migrate(ctx context.Context, db *sql.DB) error {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	// The usual case needs no write, so a full disk can still be read.
	var version int
	if db.QueryRowContext(ctx, versionQuery).Scan(&version) == nil && version == len(steps) {
		return nil
	}
	// A large store takes longer than Record waits, and would never be done if that ended the work.
	ctx = context.WithoutCancel(ctx)
	return transact(ctx, db, func(tx *sql.Tx) error {
		if err := s.backend.lockSchema(ctx, tx); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)`); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, versionQuery).Scan(&version); err != nil {
			return err
		}
		if version > len(steps) {
			return fmt.Errorf("its schema has version %d and this milterd knows up to %d; upgrade pdfverdict on this host", version, len(steps))
		}
		for ; version < len(steps); version++ {
			if err := s.runMigration(ctx, tx, steps[version], version+1); err != nil {
				return fmt.Errorf("%s: %w", steps[version], err)
			}
		}
		return nil
	})
}

func (s *Store) runMigration(ctx context.Context, tx *sql.Tx, name string, version int) error {
	script, err := migrations.ReadFile(name)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, string(script)); err != nil {
		return err
	}
	if version == 2 {
		if _, err := tx.ExecContext(ctx, `INSERT INTO link_key VALUES ($1)`, rand.Text()); err != nil {
			return err
		}
		if err := reindex(ctx, tx); err != nil {
			return err
		}
	}
	if version == 4 {
		if err := addNumbers(ctx, tx); err != nil {
			return err
		}
		if err := s.backend.words().createWords(ctx, tx); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO schema_version VALUES ($1)`, version)
	return err
}

// addNumbers gives older search texts the digits that withNumbers gives new ones.
func addNumbers(ctx context.Context, tx *sql.Tx) error {
	for last, more := ID(0), true; more; {
		changed := map[ID]string{}
		more = false
		err := eachRow(ctx, tx, func(rows *sql.Rows) error {
			var text string
			err := rows.Scan(&last, &text)
			if longer := withNumbers(text); longer != text {
				changed[last] = longer
			}
			more = true
			return err
		}, `SELECT case_id, words FROM search_texts WHERE case_id > $1 ORDER BY case_id LIMIT $2`, last, BatchSize)
		if err != nil {
			return err
		}
		for id, text := range changed {
			if _, err := tx.ExecContext(ctx, `UPDATE search_texts SET words = $1 WHERE case_id = $2`, text, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// olderCase is what reindex needs of a case. It reads only columns of version 1.
type olderCase struct {
	id         ID
	words      string
	recipients string
	report     policy.Report
}

// reindex gives the cases of version 1 what later ones get when they are recorded.
func reindex(ctx context.Context, tx *sql.Tx) error {
	for last := ID(0); ; {
		batch, err := olderCases(ctx, tx, last)
		if len(batch) == 0 || err != nil {
			return err
		}
		for _, c := range batch {
			why := Clip(c.report.Why(), maxText)
			if _, err := tx.ExecContext(ctx, `UPDATE search_texts SET words = $1 WHERE case_id = $2`,
				foldWords(append(linkHosts(c.report), why, c.words)), c.id); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `UPDATE cases SET why = $1, domains = $2 WHERE id = $3`,
				why, recipientsColumn(splitLines(c.recipients)), c.id); err != nil {
				return err
			}
			last = c.id
		}
	}
}

func olderCases(ctx context.Context, tx *sql.Tx, after ID) (batch []olderCase, err error) {
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		var c olderCase
		var report []byte
		err := rows.Scan(&c.id, &c.words, &c.recipients, &c.report.Verdict, &c.report.Reason, &report)
		_ = json.Unmarshal(report, &c.report) // one damaged report must not lock up the whole store
		batch = append(batch, c)
		return err
	}, `SELECT id, words, recipients, verdict, reason, report FROM cases
		JOIN search_texts ON search_texts.case_id = id JOIN reports ON reports.case_id = id
		WHERE id > $1 ORDER BY id LIMIT $2`, after, BatchSize)
	return batch, err
}
