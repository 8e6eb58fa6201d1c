package cases

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
)

// Preview is what a person may see of a held message. It is private, and is
// kept only while the case is held. Passwords that were found are masked in it.
type Preview struct {
	// Note says why there is less than usual.
	Note      string     `json:"note,omitempty"`
	From      string     `json:"from,omitempty"`
	Text      string     `json:"text,omitempty"`
	Checks    []Check    `json:"checks,omitempty"`
	Documents []Document `json:"documents,omitempty"` // worst first
	// Others counts the PDFs that are not among the documents.
	Others int `json:"others,omitempty"`
}

// Document is the start of a PDF.
type Document struct {
	Name      string `json:"name"`
	PageCount int    `json:"page_count,omitempty"`
	Pages     []Page `json:"pages,omitempty"`
	// Note says why it, or the rest of it, could not be drawn.
	Note string `json:"note,omitempty"`
}

// Page is a page as a viewer shows it.
type Page struct {
	PNG  []byte `json:"png"`
	Text string `json:"text,omitempty"`
}

// Check is what a header field says of SPF, DKIM, DMARC or a spam filter.
type Check struct {
	Kind   string `json:"kind"`
	Result string `json:"result"`
	// Server is who claims to have made the check, if the field says.
	Server string `json:"server,omitempty"`
	// Local says that the field is above our MTA's Received field, where no sender can write.
	Local bool `json:"local,omitempty"`
}

// Verified reports whether the result comes from one of the trusted servers, or from this one.
func (c Check) Verified(trusted []string) bool {
	if c.Server == "" {
		return c.Local
	}
	return slices.ContainsFunc(trusted, func(name string) bool { return strings.EqualFold(name, c.Server) })
}

// SetPreview stores a preview, unless the case has closed meanwhile.
func (s *Store) SetPreview(ctx context.Context, id ID, p Preview) error {
	content, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		// This locks the case against Finish.
		if held, err := changed(ctx, tx, `UPDATE cases SET state = state WHERE id = $1 AND state = 'held'`, id); !held {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO previews VALUES ($1, $2, $3) ON CONFLICT (case_id) DO NOTHING`, id, len(content), string(content))
		return err
	})
}

// Look returns a case's preview, if it has one, and enters the look in its history.
func (s *Store) Look(ctx context.Context, actor string, id ID) (p *Preview, err error) {
	where := s.where(Filter{ID: id})
	err = s.each(ctx, func(rows *sql.Rows) error {
		var content []byte
		if err := rows.Scan(&content); err != nil {
			return err
		}
		return json.Unmarshal(content, &p)
	}, `SELECT content FROM previews JOIN cases ON id = case_id`+where.sql, where.args...)
	if p == nil || id == 0 || err != nil {
		return nil, err
	}
	if err := s.NoteLook(ctx, actor, id); err != nil {
		return nil, err
	}
	return p, nil
}

// NoteLook records that someone was shown a message's content.
func (s *Store) NoteLook(ctx context.Context, actor string, id ID) error {
	return s.change(ctx, func(tx *sql.Tx) error { return audit(ctx, tx, actor, "looked at the content", id) })
}

// PreviewSizes returns the bytes that each preview takes.
func (s *Store) PreviewSizes(ctx context.Context) (map[ID]int64, error) {
	sizes := map[ID]int64{}
	return sizes, s.each(ctx, func(rows *sql.Rows) error {
		var id ID
		var size int64
		err := rows.Scan(&id, &size)
		sizes[id] = size
		return err
	}, `SELECT case_id, size FROM previews`)
}

// ErasePreviews erases the previews of these cases.
func (s *Store) ErasePreviews(ctx context.Context, ids ...ID) error {
	for batch := range slices.Chunk(ids, BatchSize) {
		if err := s.change(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM previews WHERE case_id IN `+idList(batch))
			return err
		}); err != nil {
			return err
		}
	}
	return s.scrub(ctx, len(ids) > 0)
}

// scrub removes what was erased from the database's own log too.
func (s *Store) scrub(ctx context.Context, erased bool) error {
	if !erased {
		return nil
	}
	return s.read(ctx, func(db *sql.DB) error { return s.backend.scrub(ctx, db) })
}
