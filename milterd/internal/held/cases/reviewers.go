package cases

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"pdfverdict/config"
)

// Reviewer is a login to the review page.
type Reviewer struct {
	PasswordHash string
	Rights
}

// Rights say what a login may do.
type Rights struct {
	// View allows looking at previews.
	View bool
	// Domains limit the login to mail whose recipients are all in them. None is no limit.
	Domains []string
}

// Cover reports whether the login may see a case.
func (r Rights) Cover(c Case) bool {
	foreign := func(domain string) bool { return !slices.Contains(r.Domains, domain) }
	return len(r.Domains) == 0 || !slices.ContainsFunc(domainsOf(c.Recipients), foreign)
}

// domainsOf has a name that is no domain for a recipient without one.
func domainsOf(recipients []string) []string {
	const none = "?"
	domains := []string{none}
	if len(recipients) > 0 {
		domains = make([]string, len(recipients))
	}
	for i, to := range recipients {
		if domains[i] = string(config.DomainOf(to)); domains[i] == "" {
			domains[i] = none
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(domains)))
}

// domainColumn brackets each domain, so that one can be struck out of the text without touching another.
func domainColumn(domains ...string) string { return "<" + strings.Join(domains, "><") + ">" }

// Within returns the store as a login with these rights sees it: other cases
// are not found, not counted and cannot be decided on.
func (s *Store) Within(r Rights) *Store { return &Store{s.connection, r.Domains} }

// limitToDomains lists the allowed values of the column, so that its index
// serves. Of mail to several domains, nothing may be left once ours are struck out.
func (s *Store) limitToDomains(c *conditions) {
	var names []any
	allowed, others := "", "domains"
	for i, domain := range s.domains {
		name := fmt.Sprintf("CAST($%%[%d]d AS TEXT)", i+1)
		names = append(names, domainColumn(domain))
		allowed += "SELECT " + name + " UNION "
		others = "REPLACE(" + others + ", " + name + ", '')"
	}
	c.add(len(names) == 1, "domains = $%d", names...)
	c.add(len(names) > 1, "domains IN ("+allowed+"SELECT domains FROM cases WHERE domains LIKE '%%><%%' AND "+others+" = '')", names...)
}

// Reviewers returns the logins to the review page, by name.
func (s *Store) Reviewers(ctx context.Context) (map[string]Reviewer, error) {
	reviewers := map[string]Reviewer{}
	return reviewers, s.each(ctx, func(rows *sql.Rows) error {
		var name, domains string
		var r Reviewer
		err := rows.Scan(&name, &r.PasswordHash, &r.View, &domains)
		r.Domains = splitLines(domains)
		reviewers[name] = r
		return err
	}, `SELECT name, password_hash, may_view, domains FROM reviewers`)
}

// SetReviewer adds a login or replaces it.
func (s *Store) SetReviewer(ctx context.Context, name string, r Reviewer) error {
	return s.add(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO reviewers VALUES ($1, $2, $3, $4) ON CONFLICT (name)
			DO UPDATE SET password_hash = excluded.password_hash, may_view = excluded.may_view, domains = excluded.domains`,
			name, r.PasswordHash, r.View, strings.Join(r.Domains, "\n"))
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
