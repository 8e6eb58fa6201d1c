package letter

import (
	"slices"
	"testing"

	"pdfverdict/features/brand"
	"pdfverdict/features/link"
)

func TestTheOperatorsOwnNameIsAClaimOnlyWhereItSpeaks(t *testing.T) {
	protecting := NewReader(brand.New(
		brand.Brand{Name: "Northwind", Domains: []string{"northwind.example"}},
		brand.Brand{Name: "Quay Bank", Domains: []string{"quay.example"}},
	), nil)
	ours := []string{"ann@northwind.example"}
	supplier := Mail{From: "office@birch.example", Subject: "Invoice for Northwind", Recipients: ours}
	for _, c := range []struct {
		text  string
		mail  Mail
		claim bool
	}{
		{"Birch Roofing\nNorthwind Ltd\nInvoice", supplier, false},
		{"Birch Roofing\nNorthwind Ltd\nInvoice", Mail{}, false},
		{"Northwind Ltd\n4 Mill Lane\nInvoice", supplier, false},
		{"Quote for Northwind\nNew gutters", supplier, false},
		{"Birch Hosting\nnorthwind.example", supplier, false},
		{"Northwind\nStaff party", Mail{From: "bob@northwind.example", FromName: "Bob at Northwind", Recipients: ours}, false},
		{"Northwind IT\nKeep your password", supplier, true},
		{"Keep your password", Mail{From: "it@birch.example", FromName: "Northwind IT", Recipients: ours}, true},
		{"Northwind\nStaff party", Mail{From: "bob@northwind.example", FailsDMARC: true, Recipients: ours}, true},
		{"Notice\nYour card from Quay Bank is blocked", supplier, true},
	} {
		l := Letter{Text: c.text, Links: []link.Link{{URL: "https://portal.example/x"}}, Mail: c.mail}
		got, usual := protecting.Read(l).Columns, Default().Read(l).Columns
		if claim := got[slices.Index(Columns, "letter_claim")] > 0; claim != c.claim || !claim && !slices.Equal(got, usual) {
			t.Errorf("%q in %+v gives\n%v, and without the brands\n%v", c.text, c.mail, got, usual)
		}
	}
}
