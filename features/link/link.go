// Package link judges a document's links by their text alone: nothing is
// fetched. Start at Rules.Judge.
package link

import (
	"net/url"
	"regexp"
	"strings"

	"pdfverdict/features/finding"
)

// Link is a URL that a document offers.
type Link struct {
	URL       string
	Object    int
	QR        bool    // read from a QR code
	Automatic bool    // opened without a click
	Cover     float64 // the share of its page where a click opens it
}

var blocked = finding.Kind{ID: "link-blocked", Severity: finding.Dangerous,
	Summary: "A link to a domain that the operator has blocked."}

// Kinds lists the findings of this package.
var Kinds = []finding.Kind{blocked}

// Rules holds the operator's blocked and trusted domains. A nil Rules has none.
type Rules struct{ blocked, trusted []string }

// NewRules takes domains in lower-case ASCII.
func NewRules(blocked, trusted []string) *Rules { return &Rules{blocked, trusted} }

// Judge returns the findings for the links of a document.
func (r *Rules) Judge(links []Link, pages int, recipients []string) (found []finding.Finding) {
	if r == nil {
		return nil
	}
	for _, l := range links {
		u, err := url.Parse(l.URL)
		for _, domain := range r.blocked {
			if err == nil && strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain) {
				found = append(found, blocked.New("links to "+domain, l.URL).In(l.Object))
			}
		}
	}
	return found
}

// Defang rewrites every URL in text so that no program makes it clickable.
func Defang(text string) string {
	return regexp.MustCompile(`(?i)https?://\S+`).ReplaceAllStringFunc(text, func(u string) string {
		return "hxxp" + strings.ReplaceAll(u[4:], ".", "[.]")
	})
}
