package pdftest

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// A Letter is a page of words that asks its reader to use a link, a code or a number.
type Letter struct {
	Name string
	// Finding is the id that it must raise, or "" if it is honest.
	Finding string
	From    string // the address to mail it from
	// In Text, a line in square brackets is a button to URL, and the line QR is a code for it.
	Text, URL string
}

// Document returns the letter as a PDF in the making.
func (l Letter) Document() *Document {
	d := &Document{first: 1}
	page := d.AddPage()
	for i, line := range strings.Split(l.Text, "\n") {
		y := 740 - 22*i
		if line == "QR" {
			page.QRSquares(l.URL)
			continue
		}
		if strings.HasPrefix(line, "[") {
			line = strings.Trim(line, "[]")
			page.Link(fmt.Sprintf("68 %d 300 %d", y-6, y+14), l.URL)
		}
		encoded, _ := charmap.Windows1252.NewEncoder().String(line) // the texts below are all Western European
		page.Draw(fmt.Sprintf("BT /F1 12 Tf 72 %d Td %s Tj ET", y, String(encoded)))
	}
	return d
}

// Lure returns a page that poses as a DocuSign request. Its link leads to a reserved name.
func Lure() Letter {
	return Letter{
		"signing request", "lure-brand", "accounts@harbour-freight.example",
		"DocuSign\nYou have received a document to review and sign.\nThis request expires in 24 hours.\n[Review document]",
		"https://bakery.example/view/8841",
	}
}

// LureLetters returns lures that only their words and their sender give away.
func LureLetters() []Letter {
	const stolen, free, url = "info@dental-studio.example", "kim.orders@gmail.com", "https://tolvira.example/a/41"
	return []Letter{
		Lure(),
		{"voicemail", "lure-link", stolen, "You missed a call\nA voice message of 41 seconds was left for you.\n[Play the message]", url},
		{"mailbox, from the link's domain", "lure-link", "it@tolvira.example", "Mail administrator\nYour mailbox password expires today.\nSign in now to keep it, or you will lose access.\n[Keep my password]", url},
		{"mailbox, from a domain that its page spells", "lure-link", "it@sso-keep.example", "IT Service Desk\nThe password for your mailbox expires today.\nSign in to avoid losing access.\n[Keep current password]", "https://sso-keep.example/a/41"},
		{"bank, in German", "lure-brand", stolen, "Commerzbank\nIhr Zugang wurde vorübergehend gesperrt.\nBestätigen Sie Ihre Daten innerhalb von 48 Stunden.\n[Jetzt bestätigen]", url},
		{"parcel, in French", "lure-brand", free, "Chronopost\nVotre colis est bloqué au dépôt.\nRéglez les frais de 1,95 € avant demain.\n[Reprogrammer la livraison]", url},
		{"shared file, in Dutch", "lure-brand", stolen, "SharePoint\nEr is een beveiligd bestand met u gedeeld.\nLog in met uw werkaccount om het te bekijken.\n[Bestand openen]", url},
		{"printed address, in Italian", "lure-brand", stolen, "Intesa Sanpaolo\nIl tuo conto è stato sospeso.\nVerifica subito le tue credenziali su\ntolvira.example/verifica", ""},
		{"payroll code, in Spanish", "lure-qr", stolen, "Recursos Humanos\nSu ajuste de salario ya está disponible.\nEscanee el código e inicie sesión hoy para verlo.\nQR", url},
		{"sign-in code", "lure-brand", free, "Microsoft 365\nYour multi-factor authentication expires today.\nScan the code with your phone to keep your account.\nQR", url},
		{"renewal", "lure-callback", free, "Geek Squad\nYour protection plan was renewed today.\n$429.99 will be debited within 24 hours.\nIf you did not authorize this, call +1 (8O8) 555-O142 to cancel.", ""},
		{"shared file that names the stolen account's firm", "lure-brand", stolen, "OneDrive\nDental Studio has sent you 3 files.\n[Open]", url},
		{"order under a domain as its logo", "lure-callback", free, "ebay.com\nOrder 22-90417\nGaming laptop $1,149.00, shipping to Reno, NV\nNot your order? Call +1 (808) 555-0142.", ""},
		{"purchase, in Portuguese", "lure-callback", free, "Mercado Livre\nCompra aprovada no valor de R$ 3.480,00.\nSe você não reconhece esta compra,\nligue imediatamente para +1 808 555 0142 e cancele.", ""},
	}
}

// HonestLetters returns letters that resemble the lures.
func HonestLetters() []Letter {
	return []Letter{
		{"real signing request", "", "dse@docusign.net", Lure().Text, "https://eu.docusign.net/Signing/EmailStart.aspx?a=5f2b"},
		{"pay-now invoice", "", "office@birch-roofing.example", "Birch Roofing, 14 Mill Lane, Leeds\nInvoice 2291, due 14 March\nReplace 12 ridge tiles £340.00\n[Pay by card]", "https://invoice.stripe.com/i/5f2b"},
		{"our own staff notice", "", "it@northwind.example", "IT department\nPlease set up multi-factor authentication by Friday.\nScan the code and sign in.\nQR", "https://id.northwind.example/mfa"},
		{"real renewal", "", "billing@mcafee.com", "McAfee\nYour subscription was renewed today.\nWe charged $89.99 to your Visa ending in 4417.\nTo cancel, call +1 (808) 555-0142.", ""},
		{"sole trader", "", "tom.fixes@gmail.com", "Tom Ash Computer Help, 3 Kiln Road, Derby\nInvoice 118\nNew SSD fitted, Windows reinstalled £145.00\nAny trouble, ring me on 020 7946 0958.", ""},
		{"flyer", "", "chor@gmx.de", "Frühlingskonzert des Kirchenchors\nSonntag, 18 Uhr, Gemeindesaal\nEintritt frei. Programm und Anfahrt:\nQR", "https://kirchenchor-au.example/konzert"},
	}
}
