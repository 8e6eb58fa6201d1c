package pdftest

import (
	"encoding/base64"
	"fmt"
	"net/url"
)

// Recipient is the address that the lures and their look-alikes are meant for.
// Mail them to it, or name it among the recipients.
const Recipient = "ann.lee@northwind.example"

const (
	wholePage = "0 0 612 792"
	button    = "72 600 272 640"
)

// Link adds a link over a rectangle, given as four numbers.
func (p *Page) Link(rectangle, url string) *Page {
	p.Annotate("<< /Type /Annot /Subtype /Link /Rect [%s] /A << /S /URI /URI %s >> >>", rectangle, String(url))
	return p
}

func linking(rectangle string, urls ...string) func(*Document) {
	return func(d *Document) {
		for _, url := range urls {
			d.Page().Link(rectangle, url)
		}
	}
}

func numberedURLs(n int, format string) (urls []string) {
	for i := range n {
		urls = append(urls, fmt.Sprintf(format, i))
	}
	return urls
}

func tiling(url string) func(*Document) {
	return func(d *Document) {
		for i := range 6 * 8 {
			x, y := i%6*102, i/6*99
			d.Page().Link(fmt.Sprintf("%d %d %d %d", x, y, x+100, y+97), fmt.Sprintf(url, i))
		}
	}
}

// Lures returns files whose links or QR codes must be found suspicious.
func Lures() []Sample {
	const portal = "https://portal.example/view"
	encoded := base64.StdEncoding.EncodeToString([]byte(Recipient))
	return []Sample{
		{"page-wide link with the recipient", "link-lure", linking(wholePage, portal+"?user="+url.QueryEscape(Recipient))},
		{"tiled links with the recipient in base64", "link-lure", tiling(portal + "?tile=%d#" + encoded)},
		{"page-wide link to an IP address", "link-lure", linking(wholePage, "http://203.0.113.7/view")},
		{"page-wide link to an archive", "link-lure", linking(wholePage, "https://files.example/a1042.zip")},
		{"IP address with the recipient", "link-lure", linking(button, "http://203.0.113.7/#"+Recipient)},
		{"IP address in hex", "link-disguised-ip", linking(button, "http://0xcb007107/view")},
		{"host before an at sign", "link-false-host", linking(button, "https://www.bank.example@portal.example/")},
		{"Cyrillic letter in a host", "link-look-alike", linking(button, "https://xn--pypal-4ve.example/")},
		{"twin of the recipient's domain", "link-look-alike", linking(button, "https://mail.n0rthwind.example/")},
		{"link to a script", "link-payload", linking(button, "https://files.example/view.vbs")},
		{"link to a packed invoice", "link-payload", linking(button, "https://files.example/invoice-1042.zip")},
		{"link to a protocol handler", "link-active-scheme", linking(button, "search-ms:query=invoice")},
		{"look-alike host behind a gateway", "link-look-alike", linking(button, "https://urldefense.com/v3/__https://paypa1.example/__;!!a$")},
		{"look-alike host under a base", "link-look-alike", func(d *Document) {
			d.Catalog("/URI << /Base %s >>", String("https://shop.example/"))
			d.Page().Link(button, "//paypa1.example/view")
		}},
		{"link farm", "link-farm", linking(button, numberedURLs(24, "https://site%d.example/uploads/1/3/manual.pdf")...)},
		{"QR image with the recipient", "link-qr-recipient", func(d *Document) { d.Page().QRImage(portal + "#" + Recipient) }},
		{"QR squares with the recipient in base64", "link-qr-recipient", func(d *Document) { d.Page().QRSquares(portal + "/" + encoded) }},
		{"QR image with a look-alike host", "link-look-alike", func(d *Document) { d.Page().QRImage("https://login.rnicrosoft.example/") }},
	}
}

// LureLookAlikes returns honest files that resemble the lures. Finding is the
// note that one raises, if any.
func LureLookAlikes() []Sample {
	unsubscribe := "https://shop.example/unsubscribe?email=" + url.QueryEscape(Recipient)
	references := append(numberedURLs(20, "https://doi.org/10.1000/%d"), numberedURLs(12, "https://lab%d.example/paper.pdf")...)
	return []Sample{
		{"pay-now invoice", "", linking(button, "https://pay.shop.example/invoice/1042?token=5f2b9c0d7e", "mailto:"+Recipient)},
		{"unsubscribe link", "link-recipient", linking(button, unsubscribe)},
		{"flyer", "link-covers-page", func(d *Document) {
			d.Page().Link(wholePage, "https://shop.example/sale").Link("72 20 172 32", unsubscribe)
		}},
		{"catalogue page", "", tiling("https://shop.example/item/%d")},
		{"e-signature notice", "", linking(button, "https://eu.docusign.net/Signing/EmailStart.aspx?a=5f2b9c0d")},
		{"CV", "", linking(button, "https://linkedin.com/in/jane", "https://github.com/jane/plot.js", "https://jane.netlify.app", "tel:5550100")},
		{"accountant", "", linking(button, "https://www.apple-accountancy.example/")},
		{"page about a library", "", linking(button, "https://developer.example/glossary/Node.js")},
		{"router manual", "", linking(button, "http://192.168.1.1/")},
		{"international domain", "", linking(button, "https://xn--mnchen-3ya.example/")},
		{"press photos", "link-download", linking(button, "https://shop.example/press/photos.zip")},
		{"bibliography", "", linking(button, references...)},
		{"payment code", "", func(d *Document) {
			d.Page().QRSquares("BCD\n002\n1\nSCT\n\nGarden Care\nDE02100100100006820101\nEUR120.00\n\n\nInvoice 1042 " + Recipient)
		}},
		{"ticket code", "", func(d *Document) { d.Page().QRImage("https://tickets.example/check/5f2b9c0d7e") }},
		{"authenticator code", "", func(d *Document) { d.Page().QRImage("otpauth://totp/" + Recipient + "?secret=AAAAAAAA") }},
	}
}
