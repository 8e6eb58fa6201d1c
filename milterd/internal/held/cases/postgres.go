package cases

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgres is a connection URL.
type postgres string

func (p postgres) String() string {
	config, err := pgx.ParseConfig(string(p))
	if err != nil {
		return "PostgreSQL"
	}
	return fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database)
}

func (p postgres) open(bool) (*sql.DB, error) {
	config, err := pgx.ParseConfig(string(p))
	if err != nil {
		// The parser's own message may quote the password.
		return nil, errors.New(`store.postgres cannot be read; write "postgres://USER:PASSWORD@HOST/DATABASE", ` +
			"with the password's special characters percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	// Without a ping, the first case after a restart of the server would be lost.
	alwaysPing := func(context.Context, stdlib.ShouldPingParams) bool { return true }
	return stdlib.OpenDB(*config, stdlib.OptionShouldPing(alwaysPing)), nil
}

func (postgres) asOwner(work func() error) error { return work() }

func (postgres) stale() bool { return false }

func (postgres) lockSchema(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('pdfverdict schema'))`)
	return err
}

func (postgres) words() wordIndex { return noWordIndex{} }

func (postgres) rowLock() string { return " FOR UPDATE" }

func (postgres) between(notBefore, text, notAfter string) (condition, pattern string) {
	return "(' ' || words || ' ') ~ $%d", noneOf(notBefore) + regexp.QuoteMeta(text) + noneOf(notAfter)
}

// scrub leaves the work to autovacuum.
func (postgres) scrub(context.Context, *sql.DB) error { return nil }
