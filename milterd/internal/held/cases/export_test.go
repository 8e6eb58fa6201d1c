package cases

import (
	"context"
	"database/sql"
)

// Exec lets tests put a store into states that its methods never would.
func (s *Store) Exec(ctx context.Context, statement string) error {
	return s.change(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statement)
		return err
	})
}

// WriteVersion1 makes a store as release 0.1.0 did, and runs the statements on it.
func (s *Store) WriteVersion1(ctx context.Context, statements string) error {
	db, err := s.backend.open(true)
	if err != nil {
		return err
	}
	defer db.Close()
	return transact(ctx, db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `CREATE TABLE schema_version (version INTEGER NOT NULL)`); err != nil {
			return err
		}
		if err := s.runMigration(ctx, tx, "migrations/001-cases.sql", 1); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, statements)
		return err
	})
}
