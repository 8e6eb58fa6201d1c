package cases

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// wordIndex spares a search the reading of every case. It only proposes
// candidates: the search texts decide, so a search finds the same without it.
type wordIndex interface {
	createWords(ctx context.Context, tx *sql.Tx) error
	addWords(ctx context.Context, tx *sql.Tx, id ID, text string) error
	// dropWords takes a query for ids.
	dropWords(ctx context.Context, tx *sql.Tx, ids string, args ...any) error
	// candidates returns the cases that may have all the terms, or false if it cannot narrow them down.
	candidates(ctx context.Context, db querier, terms []term) (ids []ID, ok bool, err error)
}

// noWordIndex is for PostgreSQL, which reads the texts of 100,000 cases in about 0.1 seconds.
type noWordIndex struct{}

func (noWordIndex) createWords(context.Context, *sql.Tx) error               { return nil }
func (noWordIndex) addWords(context.Context, *sql.Tx, ID, string) error      { return nil }
func (noWordIndex) dropWords(context.Context, *sql.Tx, string, ...any) error { return nil }
func (noWordIndex) candidates(context.Context, querier, []term) ([]ID, bool, error) {
	return nil, false, nil
}

// fts5 is SQLite's full-text index. Its keys are the first three and five letters of each
// word, since a query for a common prefix would take as long as reading every text.
// Numbers have longer keys too, since many start with the same date or area code.
type fts5 struct{}

var wordKeys, numberKeys = []int{3, stemLength}, []int{3, stemLength, fewestDigits, 10}

// maxCandidates is where a search is better off reading the newest texts, as it will soon have a page of hits.
const maxCandidates = 2000

func (f fts5) createWords(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `CREATE VIRTUAL TABLE search_words USING fts5(words, tokenize = ascii, detail = none, columnsize = 0);
		INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)`); err != nil {
		return err
	}
	return eachRow(ctx, tx, func(rows *sql.Rows) error {
		var id ID
		var text string
		if err := rows.Scan(&id, &text); err != nil {
			return err
		}
		return f.addWords(ctx, tx, id, text)
	}, `SELECT case_id, words FROM search_texts ORDER BY case_id`)
}

func (fts5) addWords(ctx context.Context, tx *sql.Tx, id ID, text string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO search_words (rowid, words) VALUES ($1, $2)`, id, strings.Join(wordStarts(text), " "))
	return err
}

func (fts5) dropWords(ctx context.Context, tx *sql.Tx, ids string, args ...any) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM search_words WHERE rowid IN `+ids, args...)
	return err
}

func (fts5) candidates(ctx context.Context, db querier, terms []term) (ids []ID, ok bool, err error) {
	var keys []string
	for _, t := range terms {
		keys = append(keys, wordStarts(t.text)...)
	}
	if len(keys) == 0 {
		return nil, false, nil
	}
	err = eachRow(ctx, db, func(rows *sql.Rows) error {
		var id ID
		err := rows.Scan(&id)
		ids = append(ids, id)
		return err
	}, `SELECT rowid FROM search_words WHERE search_words MATCH $1 LIMIT $2`, `"`+strings.Join(keys, `" "`)+`"`, maxCandidates+1)
	return ids, len(ids) <= maxCandidates, err
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[" + letters + "]+|[" + digits + "]+") })

// wordStarts returns the keys that each word is long enough for. It splits
// the text wherever a term may begin, so a text that has a term has all its keys.
func wordStarts(text string) (starts []string) {
	for _, word := range wordPattern().FindAllString(text, -1) {
		runes, lengths := []rune(word), wordKeys
		if unicode.IsDigit(runes[0]) {
			lengths = numberKeys
		}
		for _, length := range lengths {
			if len(runes) >= length {
				starts = append(starts, string(runes[:length]))
			}
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}
