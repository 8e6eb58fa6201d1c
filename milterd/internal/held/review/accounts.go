package review

import (
	"context"
	"fmt"
	"slices"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
)

// RightsChange names the rights to change. Its zero value changes none.
type RightsChange struct {
	View       *bool
	Domains    []string // replace those that the login is limited to
	AllDomains bool
}

func (c RightsChange) applyTo(rights cases.Rights) (cases.Rights, error) {
	if c.View != nil {
		rights.View = *c.View
	}
	if c.AllDomains || len(c.Domains) > 0 {
		rights.Domains = nil
	}
	for _, text := range c.Domains {
		var domain config.DomainName
		if err := domain.UnmarshalText([]byte(text)); err != nil {
			return rights, fmt.Errorf("--domain %q: %w", text, err)
		}
		rights.Domains = append(rights.Domains, string(domain))
	}
	rights.Domains = slices.Compact(slices.Sorted(slices.Values(rights.Domains)))
	return rights, nil
}

// SaveLogin is SetPassword for a login that keeps its rights, but for the change.
func SaveLogin(ctx context.Context, store *cases.Store, name, password string, change RightsChange) (cases.Rights, error) {
	logins, err := store.Reviewers(ctx)
	if err != nil {
		return cases.Rights{}, err
	}
	rights, err := change.applyTo(logins[name].Rights)
	if err != nil {
		return rights, err
	}
	return rights, SetPassword(ctx, store, name, password, rights)
}

// Grant changes the rights of a login, and returns the new ones.
func Grant(ctx context.Context, store *cases.Store, name string, change RightsChange) (cases.Rights, error) {
	logins, err := store.Reviewers(ctx)
	if err != nil {
		return cases.Rights{}, err
	}
	login, known := logins[name]
	if !known {
		return cases.Rights{}, noSuchLogin(name)
	}
	if login.Rights, err = change.applyTo(login.Rights); err != nil {
		return login.Rights, err
	}
	return login.Rights, store.SetReviewer(ctx, name, login)
}

// Revoke removes a login, which ends its sessions.
func Revoke(ctx context.Context, store *cases.Store, name string) error {
	removed, err := store.RemoveReviewer(ctx, name)
	if !removed && err == nil {
		return noSuchLogin(name)
	}
	return err
}

func noSuchLogin(name string) error {
	return fmt.Errorf("there is no login %q; 'milterd review logins' lists them", name)
}
