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
