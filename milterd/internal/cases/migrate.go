package cases

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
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
			if err := runMigration(ctx, tx, steps[version], version+1); err != nil {
				return fmt.Errorf("%s: %w", steps[version], err)
			}
		}
		return nil
	})
}

func runMigration(ctx context.Context, tx *sql.Tx, name string, version int) error {
	script, err := migrations.ReadFile(name)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, string(script)); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO schema_version VALUES ($1)`, version)
	return err
}
