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

// noDomain is the domain of a recipient without one. No login can be limited to it.
const noDomain = "?"

func domainsOf(recipients []string) []string {
	domains := []string{noDomain}
	if len(recipients) > 0 {
		domains = make([]string, len(recipients))
	}
	for i, to := range recipients {
		if domains[i] = string(config.DomainOf(to)); domains[i] == "" {
			domains[i] = noDomain
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(domains)))
}

// domainColumn brackets each domain, so that one can be struck out of the text without touching another.
func domainColumn(domains ...string) string { return "<" + strings.Join(domains, "><") + ">" }

func splitDomains(column string) []string {
	if column == "" {
		return nil
	}
	return strings.Split(strings.Trim(column, "<>"), "><")
}

// recipientsColumn leaves mail to very many domains to the logins without a
// limit, since PostgreSQL refuses to index a long text.
func recipientsColumn(recipients []string) string {
	const longest = 1500
	if column := domainColumn(domainsOf(recipients)...); len(column) <= longest {
		return column
	}
	return domainColumn(noDomain)
}

// Within returns the store as a login with these rights sees it: other cases
// are not found, not counted and cannot be decided on.
func (s *Store) Within(r Rights) *Store { return &Store{s.connection, r.Domains} }

// limitToDomains lists the allowed values of the table's column, so that its index serves.
func (s *Store) limitToDomains(c *conditions, table string) {
	mixed, names := s.mixedDomains(table)
	single := ""
	for i := range names {
		single += "SELECT " + domainArgument(i) + " UNION "
	}
	c.add(len(names) == 1, "domains = $%d", names...)
	c.add(len(names) > 1, "domains IN ("+single+mixed+")", names...)
}

// mixedDomains returns a query, in the form that conditions.add takes, for the
// values that name several domains. Nothing may be left of one once ours are struck out.
func (s *Store) mixedDomains(table string) (query string, names []any) {
	others := "domains"
	for i, domain := range s.domains {
		names = append(names, domainColumn(domain))
		others = "REPLACE(" + others + ", " + domainArgument(i) + ", '')"
	}
	return "SELECT domains FROM " + table + " WHERE domains LIKE '%%><%%' AND " + others + " = ''", names
}

func domainArgument(i int) string { return fmt.Sprintf("CAST($%%[%d]d AS TEXT)", i+1) }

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
