package letter

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/link"
)

// columnOf reads a letter and returns one of its columns, or -1 if it has none.
func columnOf(l Letter, name string) float64 {
	l.Mail.Recipients = []string{"ann@northwind.example"}
	if values := Default().Read(l).Columns; values != nil {
		return values[slices.Index(Columns, "letter_"+name)]
	}
	return -1
}

func TestWhoseALinkIs(t *testing.T) {
	const vouched = ""
	for _, c := range []struct{ from, url, want string }{
		{"a@firm.example", "https://bakery.example/x", "link_strangers"},
		{"a@firm.example", "https://pay.firm.example/x", "link_senders"},
		{"a@firm.example", "https://firm.portal.example/x", "link_senders"},
		{"a@firm.example", "https://affirm.portal.example/x", "link_strangers"},
		{"a@firm.example", "https://firm.test/x", "link_strangers"},
		{"a@firm.example", "https://firm.pages.dev/x", "link_anyones"},
		{"a@northwind.example", "https://northwind.portal.example/x", "link_strangers"},
		{"a@paypal.com", "https://paypal.portal.example/x", "link_strangers"},
		{"a@gmail.com", "https://sites.google.com/view/x", "link_anyones"},
		{"a@firm.example", "https://bit.ly/x", "link_anyones"},
		{"a@firm.example", "https://www.google.com/url?q=https://bakery.example/", "link_strangers"},
		{"a@firm.example", "https://www.linkedin.com/away?url=https://bakery.example/", "link_strangers"},
		{"a@firm.example", "https://bakery.example/?url=https://docusign.net/", "link_strangers"},
		{"a@firm.example", "https://eu.docusign.net/x", vouched},
		{"a@firm.example", "https://id.northwind.example/x", vouched},
		{"a@firm.example", "https://www.hmrc.gov.uk/x", vouched},
		{"a@firm.example", "http://192.168.1.1/", vouched},
	} {
		l := Letter{Text: "Open", Links: []link.Link{{URL: c.url}}, Mail: Mail{From: c.from}}
		if c.want == vouched && columnOf(l, "words") != -1 || c.want != vouched && columnOf(l, c.want) != 1 {
			t.Errorf("%s from %s is not %q", c.url, c.from, c.want)
		}
	}
}

func TestOnlyAFirmsNameMakesASiteItsOwn(t *testing.T) {
	for _, c := range []struct {
		text, site string
		want       float64
	}{
		{"Birch & Sons Roofing\nYour invoice is ready.", "birch-roofing.example", 1},
		{"BÄCKEREI KRÜGER\nIhre Rechnung", "backerei-kruger.example", 1},
		{"Your password expires today.\nKeep current password", "sso-keep.example", 0},
		{"Secure Message Centre\nA message is waiting.", "secure-message.example", 0},
		{"See the quarterly figures.", "quarterly-figures.example", 0},
		{"Dropbox\nOpen the file.", "my-dropbox.example", 0},
	} {
		l := Letter{Text: c.text, Links: []link.Link{{URL: "https://" + c.site + "/x"}}, Mail: Mail{From: "office@" + c.site}}
		if link, sender := columnOf(l, "link_named"), columnOf(l, "sender_named"); link != c.want || sender != c.want {
			t.Errorf("%q and %s: the link is named %v and the sender %v, want %v", c.text, c.site, link, sender, c.want)
		}
	}
}

func TestALinkToTheBrandDoesNotExcuseTheButton(t *testing.T) {
	links := []link.Link{{URL: "https://www.paypal.com/privacy"}, {URL: "https://bakery.example/x"}, {URL: "https://paypal.com/help"}}
	got := Default().Read(Letter{Text: "PayPal\nConfirm your account", Links: links}).Suspicion.Detail
	if want := "It names PayPal, but its link leads to bakery[.]example."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhoMayGiveANumberInABrandsName(t *testing.T) {
	for _, c := range []struct {
		mail   Mail
		judged bool
	}{
		{Mail{From: "billing@mcafee.com"}, false},
		{Mail{From: "it@northwind.example"}, false},
		{Mail{From: "billing@mcafee.com", FailsDMARC: true}, true},
		{Mail{From: "billing@mcafee.com.example"}, true},
		{Mail{From: "mcafee@outlook.com"}, true},
		{Mail{From: "service@paypal.com"}, true},
		{Mail{}, true},
	} {
		if got := columnOf(Letter{Text: "McAfee renewal. To cancel, call 808 555 0142.", Mail: c.mail}, "phones"); got == 1 != c.judged {
			t.Errorf("%+v gives %v numbers", c.mail, got)
		}
	}
}

func TestABrandsOwnLetterMayPrintACustomersDomain(t *testing.T) {
	for _, c := range []struct {
		from, url string
		judged    bool
	}{
		{"billing@godaddy.com", "http://bakery.example", false},
		{"billing@godaddy.com", "http://bakery.example/renew", true},
		{"billing@firm.example", "http://bakery.example", true},
	} {
		l := Letter{Text: "GoDaddy could not renew " + c.url, Links: []link.Link{{URL: c.url, Printed: true}}, Mail: Mail{From: c.from}}
		if judged := columnOf(l, "words") != -1; judged != c.judged {
			t.Errorf("%s from %s: judged is %t", c.url, c.from, judged)
		}
	}
}

func TestBrandsInAnySpelling(t *testing.T) {
	for text, want := range map[string]string{
		"PAYPAL": "PayPal", "PаyPaI": "PayPal", "P a y P a l": "PayPal", "Pay\u200bPal": "PayPal", "Micr0soft": "Microsoft",
		"GEEK\nSQUAD": "Geek Squad", "Societe Generale": "Société Générale", "Apple": "Apple", "UPS": "UPS",
		"an apple a day": "", "Ups and downs": "", "paypalooza": "", "1 of 1, 3 to 4": "",
		"Kim Lee": "", "Über uns": "", "Klm": "KLM", "KlM": "KLM", "Ubеr": "Uber",
	} {
		var found mentions
		if found.add(split(text), Default().names(), false); found.claim().name != want {
			t.Errorf("%q names %q, want %q", text, found.claim().name, want)
		}
	}
}

func TestPhoneNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"Call +1 (808) 555-0142 now":                         "urged",
		"Call (808) 555-\n0142":                              "urged",
		"Rufen Sie 030 23125042 an":                          "urged",
		"Tel. 0199001276":                                    "listed",
		"Leeds, 020 7946 0958":                               "listed",
		"Call 8 0 8 5 5 5 0 1 4 2":                           "disguised",
		"composez le O1 99 OO 12 76":                         "disguised",
		"Dial eight zero eight, five five five, zero one 42": "disguised",
		"Invoice 20270104881":                                "",
		"Call by 04.01.2027":                                 "",
		"Total 4.070.320.352":                                "",
		"IBAN DE02 1001 0010 0006 8201 01":                   "",
	} {
		t.Run(text, func(t *testing.T) {
			words, got := split(text), ""
			words.markCues()
			for _, p := range words.phones(words.longNumbers()) {
				switch got = "listed"; {
				case p.disguised:
					got = "disguised"
				case p.urged:
					got = "urged"
				}
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestEveryCueHasWordsAndEveryHeadingIsACue(t *testing.T) {
	var phrases [cueCount]int
	for _, list := range cuePhrases() {
		for _, p := range list {
			phrases[p.value]++ // an unknown heading is out of range
		}
	}
	if i := slices.Index(phrases[:], 0); i >= 0 {
		t.Errorf("cues.txt has nothing under %s", cueNames[i])
	}
}

func TestFillerDoesNotDiluteAPassage(t *testing.T) {
	const lure = "Your mailbox password expires today. Sign in now to verify your account and keep your messages, or access will be suspended within 24 hours. Click the button below to confirm your identity. "
	const filler = "The parish council met on Tuesday, approved the minutes, and thanked the volunteers who painted the village hall. " +
		"Apples and pears from the orchard go on sale in autumn beside the old mill. Choir practice moves to the library while the roof is repaired. "
	l := Letter{Text: lure + filler, Links: []link.Link{{URL: "https://bakery.example/x"}}}
	if whole, passage := columnOf(l, "link_wording"), columnOf(l, "link_passage"); passage <= whole || passage < 60 {
		t.Errorf("the whole has %v and its worst passage %v", whole, passage)
	}
}

func TestWhatOCRMakesOfABlurIsNotWords(t *testing.T) {
	l := Letter{Picture: true, Text: "ee - Ss ow\n\n~<a ee ee\nView document\n", Links: []link.Link{{URL: "https://bakery.example/x"}}}
	if got := columnOf(l, "words"); got != 2 {
		t.Errorf("got %v words, want 2", got)
	}
}

func TestWithoutOCRAPictureMayLinkToItsSender(t *testing.T) {
	l := Letter{Picture: true, NoOCR: true, Links: []link.Link{{URL: "https://shop.example/sale"}}, Mail: Mail{From: "news@shop.example"}}
	if got := columnOf(l, "picture"); got != -1 {
		t.Error("the shop's own poster is judged")
	}
	if l.Mail.From = "news@bakery.example"; columnOf(l, "picture") != 1 {
		t.Error("a stranger's link is not judged")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("P a y P a l\nCall +1 (8O8) 555-0142, or see a.example/x € 12 请", "https://bakery.example/", "a@gmail.com")
	f.Add("\u200b a b \xff 0 0 0 0 0 0 0 0 0 ", "http://[::1]/", "@")
	f.Fuzz(func(t *testing.T, text, url, from string) {
		got := Default().Read(Letter{Text: text, Picture: len(url)%2 == 0, Links: []link.Link{{URL: url}}, Mail: Mail{From: from, Subject: text, Recipients: []string{from}}})
		if got.Columns != nil && (len(got.Columns) != len(Columns) || !(slices.Min(got.Columns) >= 0) || !strings.HasPrefix(got.Suspicion.ID, "lure-")) {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("Rechnung 2291 vom 04.01.2027 über 12 Dachziegel, zahlbar an Birch & Sons Roofing, Tel. 020 7946 0958.\n", 20)
	l := Letter{Text: text, Links: []link.Link{{URL: "https://birch.example/"}}, Mail: Mail{From: "office@birch.example"}}
	b.ReportAllocs()
	for b.Loop() {
		Default().Read(l)
	}
}

func TestMailIsReadOnlyForALetterThatAsks(t *testing.T) {
	for text, want := range map[string]bool{"Invoice 1042 is paid. Thank you.": false, "Call +1 202 555 0142 to cancel.": true} {
		asked := false
		Default().ReadIn(Letter{Text: text}, func() Mail { asked = true; return Mail{} })
		if asked != want {
			t.Errorf("%q: the mail was read: %t", text, asked)
		}
	}
}

func TestLinksThatAreVouchedForNeedNoMail(t *testing.T) {
	for url, ordinary := range map[string]bool{"https://www.paypal.com/help": true, "mailto:ann@firm.example": false} {
		got := Default().ReadIn(Letter{Text: "Invoice 20270104", Links: []link.Link{{URL: url}}}, func() Mail {
			t.Errorf("%s: the mail was read", url)
			return Mail{}
		})
		if got.Ordinary != ordinary || got.Columns != nil {
			t.Errorf("%s: %+v", url, got)
		}
	}
}

func TestWhichMailGivesAReasonToReadAPicture(t *testing.T) {
	const letter = 40
	for _, c := range []struct {
		name             string
		mail             Mail
		screenshot, scan bool
	}{
		{"silent free mail", Mail{From: "a@gmail.com"}, true, true},
		{"free mail", Mail{From: "a@gmail.com", Words: letter}, true, false},
		{"a silent firm", Mail{From: "a@firm.example"}, true, false},
		{"a firm's letter", Mail{From: "a@firm.example", Words: letter}, false, false},
		{"in a brand's name", Mail{From: "a@firm.example", FromName: "PayPal", Words: letter}, true, false},
		{"a brand in the subject", Mail{From: "a@firm.example", Subject: "Your Norton renewal", Words: letter}, true, false},
		{"a forged firm", Mail{From: "a@firm.example", FailsDMARC: true, Words: letter}, true, false},
		{"our own scanner", Mail{From: "scanner@northwind.example"}, false, false},
		{"no mail", Mail{}, true, false},
	} {
		c.mail.Recipients = []string{"ann@northwind.example"}
		for screenshot, want := range map[bool]bool{true: c.screenshot, false: c.scan} {
			if got := Default().OddlySent(c.mail, func() bool { return screenshot }); got != want {
				t.Errorf("%s, screenshot %t: got %t", c.name, screenshot, got)
			}
		}
	}
}
