package link

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"pdfverdict/features/address"
)

// hostingSignal counts only in a document shaped like a lure: among the links
// of a CV or a talk, the same hosts mean nothing.
func (d *document) hostingSignal(t address.Address) signal {
	switch {
	case !d.sparse || !t.Web():
		return signal{}
	case Shortener(t.Server):
		return signal{&shortened, "hides behind a URL shortener"}
	case throwaway(t.Server) || onIPFS(t):
		return signal{&freeHosting, "leads to free or temporary hosting"}
	}
	return signal{}
}

// Shortener reports whether anyone can make a link on this host lead anywhere.
// It leaves out the short domains that lead only to their owner's pages.
func Shortener(p address.Server) bool {
	return p.Under("bit.ly", "bitly.com", "tinyurl.com", "t.co", "t.ly", "is.gd", "v.gd", "ow.ly", "rb.gy", "cutt.ly",
		"rebrand.ly", "shorturl.at", "tiny.cc", "s.id", "clck.ru", "u.to", "goo.su", "surl.li", "urlz.fr", "qrco.de",
		"buff.ly", "bl.ink", "short.gy", "shorturl.com", "t2m.io", "me-qr.com", "q-r.to", "qr.link", "l.ead.me", "lnkd.in")
}

// throwaway reports whether anyone can have such a host in a minute, free and
// without a name.
func throwaway(p address.Server) bool {
	return p.Under(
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

func onIPFS(t address.Address) bool { return strings.HasPrefix(t.Path, "/ipfs/") }

// AnyonePublishes reports whether a stranger can put a page, a form or a file
// at such an address, so that the host's good name says nothing about it.
func AnyonePublishes(t address.Address) bool {
	_, suffix := t.Name()
	if _, icann := publicsuffix.PublicSuffix(t.Host); !icann && strings.Contains(suffix, ".") && !t.IP.IsValid() {
		return !publicBody(t.Host) // the list's private part: github.io, s3.amazonaws.com and thousands more
	}
	return throwaway(t.Server) || onIPFS(t) || t.Under(
		// Documents and storage
		"docs.google.com", "drive.google.com", "sites.google.com", "lookerstudio.google.com", "storage.cloud.google.com",
		"googleapis.com", "googleusercontent.com", "sharepoint.com", "onedrive.live.com", "1drv.ms", "sway.office.com",
		"sway.cloud.microsoft", "core.windows.net", "amazonaws.com", "backblazeb2.com", "digitaloceanspaces.com", "wasabisys.com",
		"dropbox.com", "dropboxusercontent.com", "docsend.com", "app.box.com", "wetransfer.com", "we.tl", "mega.nz", "sharefile.com",
		"acrobat.adobe.com", "express.adobe.com", "indd.adobe.com", "evernote.com", "notion.so", "notion.site", "coda.io",
		"canva.com", "canva.site", "issuu.com", "scribd.com", "gamma.app", "pastebin.com", "github.com", "githubusercontent.com",
		// Forms
		"forms.gle", "forms.office.com", "forms.microsoft.com", "forms.cloud.microsoft", "customervoice.microsoft.com",
		"typeform.com", "jotform.com", "tally.so", "surveymonkey.com", "wufoo.com", "formstack.com", "cognitoforms.com",
		"zohopublic.com", "zohopublic.eu", "airtable.com", "hsforms.com",
		// Site builders
		"wordpress.com", "blogspot.com", "wixsite.com", "squarespace.com", "square.site", "jimdosite.com", "jimdofree.com",
		"site123.me", "webnode.page", "tilda.ws", "carrd.co", "linktr.ee", "mailchi.mp", "gitbook.io", "framer.app",
	)
}

// Institutional reports whether a host belongs to a school, a public body or a
// scholarly publisher, which is where references lead.
func Institutional(p address.Server) bool {
	return publicBody(p.Host) || p.Under("europa.eu", "un.org", "doi.org", "arxiv.org", "acm.org", "ieee.org", "usenix.org", "iacr.org",
		"springer.com", "sciencedirect.com", "wiley.com", "nature.com", "jstor.org", "aclanthology.org",
		"neurips.cc", "mlr.press", "openreview.net", "thecvf.com", "w3.org", "ietf.org", "rfc-editor.org")
}

// publicBody goes by the suffix, as in mit.edu, hmrc.gov.uk and u-tokyo.ac.jp.
func publicBody(host string) bool {
	labels := strings.Split(host, ".")
	switch labels[len(labels)-1] {
	case "edu", "gov", "mil", "int":
		return true
	}
	if len(labels) < 3 {
		return false
	}
	last := labels[len(labels)-2:]
	suffix, icann := publicsuffix.PublicSuffix("a." + strings.Join(last, "."))
	return icann && strings.Contains(suffix, ".") &&
		slices.Contains([]string{"edu", "gov", "mil", "int", "gouv", "gob", "govt", "ac", "go", "gv"}, last[0])
}
