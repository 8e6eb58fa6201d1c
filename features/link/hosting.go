package link

import "strings"

// hostingSignal counts only in a document shaped like a lure: among the links
// of a CV or a talk, the same hosts mean nothing.
func (d *document) hostingSignal(t target) signal {
	switch {
	case !d.sparse || !t.web():
		return signal{}
	case shortener(t.place):
		return signal{&shortened, "hides behind a URL shortener"}
	case throwaway(t.place) || strings.HasPrefix(t.path, "/ipfs/"):
		return signal{&freeHosting, "leads to free or temporary hosting"}
	}
	return signal{}
}

// shortener leaves out the short domains that lead only to their owner's pages.
func shortener(p place) bool {
	return p.under("bit.ly", "bitly.com", "tinyurl.com", "t.co", "t.ly", "is.gd", "v.gd", "ow.ly", "rb.gy", "cutt.ly",
		"rebrand.ly", "shorturl.at", "tiny.cc", "s.id", "clck.ru", "u.to", "goo.su", "surl.li", "urlz.fr", "qrco.de")
}

// throwaway reports whether anyone can have such a host in a minute, free and
// without a name.
func throwaway(p place) bool {
	return p.under(
		// Pages and functions
		"pages.dev", "workers.dev", "r2.dev", "web.app", "firebaseapp.com", "firebasestorage.googleapis.com",
		"netlify.app", "vercel.app", "glitch.me", "replit.app", "repl.co", "surge.sh", "onrender.com",
		"web.core.windows.net", "script.google.com", "telegra.ph",
		// Site builders
		"weebly.com", "weeblysite.com", "000webhostapp.com", "webflow.io", "godaddysites.com", "mystrikingly.com",
		// Tunnels and dynamic DNS
		"trycloudflare.com", "ngrok.io", "ngrok.app", "ngrok-free.app", "ngrok-free.dev", "loca.lt", "serveo.net",
		"duckdns.org", "ddns.net", "hopto.org", "zapto.org", "sytes.net", "nip.io", "sslip.io",
		// File drops
		"dweb.link", "w3s.link", "cdn.discordapp.com", "gofile.io", "catbox.moe", "transfer.sh", "mediafire.com",
	)
}

// institutional reports whether a host belongs to a school, a public body or a
// scholarly publisher, which is where references lead.
func institutional(p place) bool {
	_, suffix := p.name()
	switch kind, _, _ := strings.Cut(suffix, "."); kind {
	case "edu", "gov", "mil", "int", "gouv", "gob", "govt":
		return ordinarySuffix(suffix) || kind == suffix
	case "ac", "go", "gv":
		return kind != suffix && ordinarySuffix(suffix)
	}
	return p.under("europa.eu", "un.org", "doi.org", "arxiv.org", "acm.org", "ieee.org", "usenix.org", "iacr.org",
		"springer.com", "sciencedirect.com", "wiley.com", "nature.com", "jstor.org", "aclanthology.org",
		"neurips.cc", "mlr.press", "openreview.net", "thecvf.com", "w3.org", "ietf.org", "rfc-editor.org")
}
