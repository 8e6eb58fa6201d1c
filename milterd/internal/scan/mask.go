package scan

import (
	"cmp"
	"slices"
)

// mask hides the passwords in every text of the result.
func (r *Result) mask() {
	if len(r.Passwords) == 0 {
		return
	}
	// Masking a short password first could leave the rest of a longer one.
	slices.SortStableFunc(r.Passwords, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	one := func(text *string) { *text = Mask(*text, r.Passwords) }
	all := func(lists ...[]string) {
		for _, list := range lists {
			for i := range list {
				one(&list[i])
			}
		}
	}
	all(r.Unread, r.Locked, r.Skipped)
	for i := range r.PDFs {
		p := &r.PDFs[i]
		p.Inside = slices.Clone(p.Inside) // PDFs of one container share it
		all(p.Inside, p.Links, p.Doubts)
		one(&p.Name)
		// A masked address is none, so it is left out.
		secret := func(text string) bool { return Mask(text, r.Passwords) != text }
		p.Asks.Hosts, p.Asks.URLs = slices.DeleteFunc(p.Asks.Hosts, secret), slices.DeleteFunc(p.Asks.URLs, secret)
		if secret(p.Asks.Number) {
			p.Asks.Number = ""
		}
		one(&p.Unread)
		one(&p.Suspicion.Detail)
		one(&p.Suspicion.Excerpt)
		for k := range p.Targets {
			one(&p.Targets[k].URL)
		}
		for k := range p.Findings {
			one(&p.Findings[k].Detail)
			one(&p.Findings[k].Excerpt)
		}
	}
}
