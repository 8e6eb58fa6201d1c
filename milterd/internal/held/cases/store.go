package cases

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Options say where a Store is.
type Options struct {
	// Dir is the setting for SQLite's folder. Empty means the usual places.
	Dir string
	// Postgres is a URL. It takes the place of SQLite.
	Postgres string
	// Columns name the values of policy.PDF.Columns.
	Columns []string
	// RecordTime is how long Record may take. Zero means two seconds.
	RecordTime time.Duration
}

// backend is all that differs between SQLite and PostgreSQL.
type backend interface {
	fmt.Stringer
	// asOwner runs work as the owner of the store's files.
	asOwner(work func() error) error
	// open returns errNoStore if there is none and create is false.
	open(create bool) (*sql.DB, error)
	// stale reports that what open returned is no longer the store.
	stale() bool
	// lockSchema keeps other processes from migrating until tx ends.
	lockSchema(ctx context.Context, tx *sql.Tx) error
	// scrub drops the copies of deleted rows that the database can be made to drop.
	scrub(ctx context.Context, db *sql.DB) error
	// rowLock ends a query whose rows nobody else may change until the transaction ends.
	rowLock() string
	// between returns a condition on a search text, and its argument: the text
	// occurs with no character of the class before or after it. A class is
	// written as in brackets, and may be empty.
	between(notBefore, text, notAfter string) (condition, pattern string)
	words() wordIndex
}

var errNoStore = errors.New("no store yet")

// maxConnections spares PostgreSQL's connection slots when much mail is held at once.
const maxConnections = 4

// Store is safe for concurrent use. It connects when first used, and again
// after a failure.
type Store struct {
	*connection
	// domains are set by Within.
	domains []string
}

type connection struct {
	backend    backend
	columns    []string
	recordTime time.Duration
	// slots limits connections. With the pool's own limit they might be
	// opened on its goroutine, outside backend.asOwner.
	slots chan struct{}

	mu sync.Mutex
	db *sql.DB
}

// New touches neither disk nor network.
func New(o Options) *Store {
	s := &Store{connection: &connection{
		backend: &sqlite{setting: o.Dir}, columns: o.Columns, recordTime: cmp.Or(o.RecordTime, defaultRecordTime),
		slots: make(chan struct{}, maxConnections),
	}}
	if o.Postgres != "" {
		s.backend = postgres(o.Postgres)
	}
	return s
}

// String names the store without its password.
func (s *Store) String() string { return s.backend.String() }

// Shared reports whether other machines may use the store.
func (s *Store) Shared() bool {
	_, shared := s.backend.(postgres)
	return shared
}

// Check reports whether a case could be recorded now. It creates no SQLite file.
func (s *Store) Check(ctx context.Context) error {
	if local, ok := s.backend.(*sqlite); ok {
		if err := local.asOwner(local.writable); err != nil {
			return s.named(err)
		}
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE schema_version SET version = version`)
		return err
	})
}

// Close lets go of the connections.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return s.backend.asOwner(db.Close)
}

// read skips work if there is no store yet, so that looking creates nothing.
func (s *Store) read(ctx context.Context, work func(*sql.DB) error) error {
	return s.use(ctx, false, work)
}

// change runs work in a transaction, and skips it if there is no store yet.
func (s *Store) change(ctx context.Context, work func(*sql.Tx) error) error {
	return s.use(ctx, false, func(db *sql.DB) error { return transact(ctx, db, work) })
}

// add runs work in a transaction, and creates the store if need be.
func (s *Store) add(ctx context.Context, work func(*sql.Tx) error) error {
	return s.use(ctx, true, func(db *sql.DB) error { return transact(ctx, db, work) })
}

func (s *Store) use(ctx context.Context, create bool, work func(*sql.DB) error) error {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return s.named(ctx.Err())
	}
	err := s.backend.asOwner(func() error {
		db, err := s.connect(ctx, create)
		if err != nil {
			return err
		}
		// Another host may have been upgraded since we connected.
		if err := s.migrate(ctx, db); err != nil {
			return err
		}
		return work(db)
	})
	if err == nil || errors.Is(err, errNoStore) {
		return nil
	}
	return s.named(err)
}

func (s *Store) named(err error) error { return fmt.Errorf("case store %s: %w", s, err) }

func (s *Store) connect(ctx context.Context, create bool) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		if !s.backend.stale() {
			return s.db, nil
		}
		s.db.Close()
		s.db = nil
	}
	db, err := s.backend.open(create)
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(maxConnections)
	// Under the lock, so that only one of our connections sets a new SQLite file up.
	if err := s.migrate(ctx, db); err != nil {
		db.Close()
		return nil, err
	}
	s.db = db
	return db, nil
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // work's error says more
		return err
	}
	return tx.Commit()
}

// each calls scan for every row of a query.
func (s *Store) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	return s.read(ctx, func(db *sql.DB) error { return eachRow(ctx, db, scan, query, args...) })
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func eachRow(ctx context.Context, db querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// changed runs a statement and reports whether it touched a row.
func changed(ctx context.Context, tx *sql.Tx, statement string, args ...any) (bool, error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
