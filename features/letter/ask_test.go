package letter

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/brand"
	"pdfverdict/features/link"
)

func TestAsks(t *testing.T) {
	const (
		signing = "DocuSign\nYou have received a document to review and sign.\nThis request expires in 24 hours.\nReview document\n"
		renewal = "Geek Squad\nYour protection plan was renewed today.\n$429.99 will be debited within 24 hours.\n" +
			"If you did not authorize this, call +1 (808) 555-0142 to cancel.\n"
	)
	button := func(url string) link.Link { return link.Link{URL: url, Label: "Review document"} }
	printed := func(url string) link.Link { return link.Link{URL: url, Printed: true} }
	only := func(url string) []link.Link { return []link.Link{button(url)} }
	reader := NewReader(brand.Known(), link.NewRules(nil, []string{"partner.example"}, nil))
	for name, c := range map[string]struct {
		text, from string
		links      []link.Link
		want       string
	}{
		"a button":              {signing, "", only("https://www.bakery.example/view/1"), "bakery.example"},
		"behind a wrapper":      {signing, "", only("https://www.google.com/url?q=https://a.bakery.example/1"), "a.bakery.example"},
		"an open redirector":    {signing, "", only("https://news.example/go?url=https://bakery.example/"), "https://news.example/go?url=https://bakery.example/"},
		"a personal target":     {signing, "", only("https://news.example/go?url=https://bakery.example/?bob@b.example"), "https://news.example/go?url=https://bakery.example/?bob@b.example"},
		"a reader before an id": {signing, "", only("https://forms.office.com/r?lang=en&to=bob@b.example&id=7"), "https://forms.office.com/r?lang=en&to=bob@b.example&id=7"},
		"a counter of clicks":   {signing, "", only("https://r20.rs6.net/tn.jsp?f=7"), "https://r20.rs6.net/tn.jsp?f=7"},
		"a shortener":           {signing, "", only("https://bit.ly/abcd#bob@northwind.example"), "https://bit.ly/abcd"},
		"a shared host":         {signing, "", only("https://drive.google.com/open?id=7&to=bob%40northwind.example"), "https://drive.google.com/open?id=7"},
		"a customer's site":     {signing, "", only("https://kit.pages.dev"), "https://kit.pages.dev/"},
		"all of a shared host":  {signing, "", only("https://docs.google.com/forms/%2A/"), ""},
		"a shared host's page":  {signing, "", only("https://drive.google.com/open"), ""},
		"a shortener's home":    {signing, "", only("https://bit.ly/"), ""},
		"a brand":               {signing, "", only("https://www.paypal.com/signin?x=1"), ""},
		"a trusted domain":      {signing, "", only("https://files.partner.example/1"), ""},
		"our own domain":        {signing, "", only("https://id.northwind.example/1"), ""},
		"a button and a code":   {signing, "", []link.Link{button("https://bakery.example/1"), {URL: "https://florist.example/2", QR: true}}, "bakery.example florist.example"},
		"planted links":         {signing + "lawyers.example", "", []link.Link{button("https://microsoft.com/a"), printed("lawyers.example"), button("https://bakery.example/1")}, "bakery.example"},
		"a planted number":      {signing + "Questions? Call our front desk on +1 202 555 0100.", "", only("https://bakery.example/1"), "bakery.example"},
		"a planted warning":     {signing + "If you did not expect this, call DocuSign support on +1 202 555 0100.", "", only("https://bakery.example/1"), "bakery.example"},
		"a terse page's number": {"Statement for March\nReview document\nQuestions? Call +1 202 555 0100.", "", only("https://bakery.example/1"), "bakery.example"},
		"beside a brand's link": {signing + "Questions? Call our front desk on +1 202 555 0100.", "", only("https://eu.docusign.net/a/1"), ""},
		"a number":              {renewal, "kim@gmail.com", nil, "18085550142"},
		"a forwarded number":    {renewal, "ann@northwind.example", nil, "18085550142"},
		"the brand's number":    {strings.Replace(renewal, "Geek Squad", "McAfee", 1), "billing@mcafee.com", nil, ""},
		"among planted numbers": {"Tel. +1 202 555 0100\n" + renewal + "Consumer advice: +1 202 555 0199", "", nil, "18085550142"},
		"beside a planted link": {renewal + "lawyers.example/terms", "", []link.Link{printed("lawyers.example/terms")}, "18085550142"},
		"a letterhead":          {"Birch Roofing, birch.example, tel. 020 7946 0958\nInvoice 2291\nReplace 12 ridge tiles £340.00", "", []link.Link{printed("birch.example")}, ""},
	} {
		asks := reader.Read(Letter{Text: c.text, Pages: 1, Links: c.links, Mail: Mail{From: c.from, Recipients: []string{"bob@northwind.example"}}}).Asks
		if got := strings.TrimSpace(strings.Join(slices.Concat(asks.Hosts, asks.URLs, []string{asks.Number}), " ")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNumbersLoseTheirDisguise(t *testing.T) {
	for written, want := range map[string]string{
		"+1 (8O8) 555-Ol42": "18085550142", "+44 (0)20 7946 0958": "442079460958", "020 7946 0958": "2079460958",
		"eight zero eight 555 0142": "8085550142", "８０８ ５５５ ０１４２": "8085550142", "𝟖𝟎𝟖 𝟝𝟝𝟝 𝟎𝟏𝟒𝟐": "8085550142",
	} {
		if got := Default().Read(Letter{Text: "Call " + written + " now"}).Numbers; !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %s", written, got, want)
		}
	}
}
