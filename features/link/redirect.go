package link

import (
	"encoding/base64"
	"slices"
	"strings"
)

// maxRedirects bounds the unwrapping of one link.
const maxRedirects = 4

// destination parses a URL and looks through the redirectors that name their
// target in it. Lures use those to borrow a good name, and mail gateways wrap
// honest links in them, together with the recipient's address.
func destination(url string) target {
	t := parse(url)
	for range maxRedirects {
		next := parse(redirectsTo(t))
		if next.host == "" {
			break
		}
		if next.fragment == "" {
			next.fragment = t.fragment // as browsers carry it over
		}
		t = next
	}
	return t
}

func redirectsTo(t target) string {
	name, suffix := t.name()
	switch {
	case !t.web():
		return ""
	case name == "google" && ordinarySuffix(suffix):
		if page, ok := strings.CutPrefix(t.path, "/amp/"); ok {
			return "//" + strings.TrimPrefix(page, "s/") + "?" + t.query
		}
		if t.path == "/url" {
			return parameter(t.query, "q", "url")
		}
	case t.under("safelinks.protection.outlook.com"):
		return parameter(t.query, "url")
	case t.under("l.facebook.com", "lm.facebook.com", "l.instagram.com"):
		return parameter(t.query, "u")
	case t.under("youtube.com") && t.path == "/redirect":
		return parameter(t.query, "q")
	case t.under("bing.com") && t.path == "/ck/a":
		url, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(parameter(t.query, "u"), "a1"))
		return string(url)
	}
	return ""
}

// parameter returns the first value that a query has under one of the names.
func parameter(query string, names ...string) string {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); value != "" && slices.Contains(names, name) {
			return unescape(value)
		}
	}
	return ""
}
