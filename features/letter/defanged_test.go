package letter

import (
	"slices"
	"testing"
)

func TestADefangedAddressIsALuresLink(t *testing.T) {
	for _, text := range []string{
		"Microsoft 365\nYour password expires today. Type this into your browser and sign in:\ntolvira[.]example",
		"PayPal\nYour account is limited. To confirm your details, go to hxxps://tolvira.example/restore",
		"DocuSign\nA document awaits your signature. Enter \"tolvira (dot) example\" and log in.",
		"Sparkasse\nIhr Zugang läuft ab. Bestätigen Sie Ihre Daten:\ntolvira . example / tan",
	} {
		if got := Default().Read(Letter{Text: text}); got.Columns == nil || !slices.Equal(got.Asks.Hosts, []string{"tolvira.example"}) {
			t.Errorf("%q asks for %v", text, got.Asks)
		}
	}
}

func TestAReportOfALureAsksForNothing(t *testing.T) {
	const lure = "Your Microsoft password expires today. Type tolvira[.]example into your browser and sign in."
	for name, l := range map[string]Letter{
		"an advisory":         {Text: "A phishing mail is going round.\n" + lure},
		"a quotation":         {Text: "Several of us got this:\n“" + lure + "”\nDelete it."},
		"an abuse report":     {Text: lure, Mail: Mail{Subject: "Abuse report"}},
		"a list":              {Text: lure + "\nbakery[.]example\nhxxp://files[.]test/a"},
		"a notice to a host":  {Text: "paypal-login[.]example collects PayPal passwords. Suspend the account within 48 hours."},
		"a modest home page":  {Text: "Tom Ash, gardener\nPhotos of my hedges: tomash (dot) example"},
		"a warning in German": {Text: "Gefälschte Mail: Ihr Konto wurde gesperrt. Geben Sie Ihre Daten auf tolvira[.]example ein."},
	} {
		if got := Default().Read(l); got.Columns != nil {
			t.Errorf("%s is judged: %s", name, got.Suspicion.Detail)
		}
	}
}
