package report

import (
	"context"

	"pdfverdict/milterd/internal/held/cases"
)

// UsualDomains returns the domains that much of the counted mail was for. Outgoing
// mail is counted too, so a few replies to a stranger must not be enough.
func UsualDomains(ctx context.Context, store *cases.Store) (domains []string, err error) {
	const oneIn, plenty = 100, 50
	totals, err := store.ByDomain(ctx, kindMessage)
	all := 0
	for _, messages := range totals {
		all += messages
	}
	for domain, messages := range totals {
		if messages*oneIn >= all || messages >= plenty {
			domains = append(domains, domain)
		}
	}
	return domains, err
}
