package letter

import (
	"slices"
	"strings"

	"pdfverdict/features/brand"
)

// addressees returns the operator's own brands, except those in whose name an
// outsider's letter speaks. Every invoice names the firm that it is sent to.
func (r *Reader) addressees(f *facts) []*brand.Brand {
	own := r.ownBrands(f.Mail.Recipients)
	if len(own) == 0 || f.sender.owner == recipient {
		return own
	}
	var speakers mentions
	speakers.add(split(f.Mail.FromName), r.names(), true)
	speakers.add(split(f.text.title()), r.names(), false)
	speakers = slices.DeleteFunc(speakers, func(m mention) bool { return !m.signs && !m.titles })
	return slices.DeleteFunc(own, speakers.include)
}

// ownBrands returns those of the operator's brands that the mail is sent to, or may be.
func (r *Reader) ownBrands(recipients []string) []*brand.Brand {
	return slices.DeleteFunc(slices.Clone(r.brands.Added()), func(b *brand.Brand) bool {
		return len(recipients) > 0 && !slices.ContainsFunc(recipients, func(to string) bool { return domainOf(to).Under(b.Domains...) })
	})
}

// title returns the first line, unless it seems to start a postal address.
func (t *text) title() string {
	const addressWords = 8
	line, rest, _ := strings.Cut(t.source, "\n")
	following := split(rest).words
	if slices.ContainsFunc(following[:min(len(following), addressWords)], func(w word) bool { return w.kind == number }) {
		return ""
	}
	return line
}
