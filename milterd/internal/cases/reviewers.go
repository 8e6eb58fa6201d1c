package cases

import (
	"context"
	"database/sql"
)

// Reviewers returns the password hash of each login to the review page, by name.
func (s *Store) Reviewers(ctx context.Context) (map[string]string, error) {
	hashes := map[string]string{}
	return hashes, s.each(ctx, func(rows *sql.Rows) error {
		var name, hash string
		err := rows.Scan(&name, &hash)
		hashes[name] = hash
		return err
	}, `SELECT name, password_hash FROM reviewers`)
}

// SetReviewer adds a login or changes its password.
func (s *Store) SetReviewer(ctx context.Context, name, passwordHash string) error {
	return s.add(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO reviewers VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET password_hash = excluded.password_hash`, name, passwordHash)
		return err
	})
}

// RemoveReviewer reports whether there was such a login.
func (s *Store) RemoveReviewer(ctx context.Context, name string) (removed bool, err error) {
	err = s.change(ctx, func(tx *sql.Tx) error {
		removed, err = changed(ctx, tx, `DELETE FROM reviewers WHERE name = $1`, name)
		return err
	})
	return removed, err
}
