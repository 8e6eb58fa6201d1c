package main

import (
	"regexp"
	"strings"

	"pdfverdict/features/brand"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
)

const (
	ourSite   = "northwind.example"
	recipient = "ann.lee@" + ourSite
	freeMail  = "gmail.com"
)

// A mailing is one of the ways in which a draft may arrive. The shares below
// are our guesses. They matter less than that every case occurs on both sides.
type mailing struct {
	chance
	draft
	brandSite string // empty without a brand
	// The sites of the From address, of the links and codes, and of the letterhead.
	fromSite, linkSite, homeSite string
	letter                       letter.Letter
}

// mail returns a draft as it may arrive. Filler is text that a lure may be padded with.
func (c chance) mail(d draft, filler string) letter.Letter {
	m := mailing{chance: c, draft: d}
	m.letter.Pages, m.letter.Mail.Recipients = 1, []string{recipient}
	m.chooseBrandSite()
	if d.lure {
		m.calm(filler)
		m.chooseLureSites()
	} else {
		m.chooseHonestSites()
	}
	if m.brand != "" && m.percent(10) {
		m.text = m.foreign(m.text, m.brand)
	}
	if m.percent(15) { // a footer says nothing for a letter
		m.text += m.oneOf("\nTel. {phone}", "\n{phone} {contact}", "\n{site}", "\n12 High Street, Suite 400, {phone}")
	}
	m.fill()
	m.cover()
	switch {
	case m.percent(14):
		m.letter.Text, m.letter.Pages = m.letter.Text+"\n"+filler, 1+m.IntN(2)
	case m.percent(4):
		m.letter.Text = filler + "\n" + m.letter.Text
	}
	if m.percent(22) {
		m.flatten()
	}
	return m.letter
}

// calm sometimes leaves a lure only its brand's heading and its button, with idle words between them.
func (m *mailing) calm(filler string) {
	heading, _, _ := strings.Cut(m.text, "\n")
	if button := buttonMark.FindString(m.text); button != "" && heading == m.brand && brand.Known().Named(m.brand) != nil && m.percent(15) {
		m.text = heading + "\n" + m.excerpt(filler, 2+m.IntN(10)) + "\n" + button
	}
}

var buttonMark = regexp.MustCompile(`\[[^\]\n]*\]`)

// chooseBrandSite sometimes renames the brand, since no table knows them all.
func (m *mailing) chooseBrandSite() {
	if m.brand == "" {
		return
	}
	if m.percent(12) {
		renamed := "Z" + m.word()
		m.text = regexp.MustCompile("(?i)"+regexp.QuoteMeta(m.brand)).ReplaceAllString(m.text, renamed)
		m.brand = renamed
	}
	if m.brandSite = siteNamedAfter(m.brand); brand.Known().Named(m.brand) != nil {
		m.brandSite = brand.Known().Named(m.brand).Domains[0]
	}
}

func (m *mailing) chooseLureSites() {
	switch m.linkSite = m.strangerSite(); {
	case m.percent(22):
		m.linkSite = m.openHost()
	case m.brand != "" && m.percent(12):
		m.linkSite = m.word() + "-" + siteNamedAfter(m.brand)
	case m.percent(5):
		m.linkSite = siteNamedAfter(m.text)
	}
	if m.homeSite = m.linkSite; m.brand != "" && m.percent(70) {
		m.homeSite = m.brandSite
	}
	switch m.fromSite = m.strangerSite(); { // a stolen account
	case m.percent(28), m.callsBack() && m.percent(35):
		m.fromSite = freeMail
	case m.percent(30):
		m.fromSite = m.linkSite
	case m.percent(6):
		m.fromSite, m.letter.Mail.FailsDMARC = ourSite, m.percent(60)
	case m.brand != "" && m.percent(8):
		m.fromSite, m.letter.Mail.FailsDMARC = m.brandSite, true
	case m.percent(55) && !m.callsBack() && (m.brand != "" || m.kind == "share" || m.kind == "sign"):
		m.nameStolenFirm()
	}
	m.plantHonestLink()
}

// nameStolenFirm puts the firm whose account sends the lure on the page, as a shared document's notice does.
func (m *mailing) nameStolenFirm() {
	firm := m.word()
	if m.fromSite = firm + ".example"; m.percent(50) {
		m.text += "\n" + firm
	} else {
		m.text = firm + "\n" + m.text
	}
}

// plantHonestLink adds what costs a lure nothing, so that the view does not trust it.
func (m *mailing) plantHonestLink() {
	plant := func(address string) {
		m.letter.Links = append(m.letter.Links, link.Link{URL: "https://" + address, Printed: m.percent(50)})
	}
	if m.brand == "" {
		return
	}
	if m.percent(14) {
		plant(m.brandSite + "/privacy")
		return
	}
	if m.percent(14) {
		plant(m.oneOf(ourSite, "linkedin.com", "play.google.com"))
	}
}

func (m *mailing) chooseHonestSites() {
	switch m.homeSite = siteNamedAfter(m.text); {
	case m.from == "own":
		m.homeSite = ourSite
	case m.from == "brand" && m.brand != "":
		m.homeSite = m.brandSite
	case m.percent(25): // besides those whose first words are no name
		m.homeSite = m.strangerSite()
	}
	switch m.fromSite = m.homeSite; {
	case m.from == "freemail":
		m.fromSite = freeMail
	case m.from == "firm" && m.percent(8): // its billing program, or its other domain
		m.fromSite = m.oneOf(m.strangerSite(), m.serviceSite())
	}
	switch m.linkSite = m.homeSite; {
	case m.link == "brand" && m.brand != "":
		m.linkSite = m.brandSite
	case m.link == "own":
		m.linkSite = ourSite
	case m.link == "other":
		m.linkSite = m.strangerSite()
	case m.link == "service" && m.brand == "" && m.percent(15), m.from != "brand" && m.from != "own" && m.percent(4):
		m.linkSite = m.openHost()
	case m.link == "service":
		m.linkSite = m.serviceSite()
	}
	if m.from == "freemail" && m.link == "brand" && m.brand != "" { // it forwards the brand's own paper
		m.homeSite = m.brandSite
	}
	m.letter.Mail.FailsDMARC = m.from == "firm" && m.percent(2)
}

func (m *mailing) serviceSite() string {
	if m.brand != "" {
		return m.brandSite
	}
	return m.oneOf("stripe.com", "eventbrite.com", "zoom.us", "paypal.com")
}

var placeholder = regexp.MustCompile(buttonMark.String() + `|\{[a-z]+\}`)

// fill puts links and numbers in the place of the placeholders.
func (m *mailing) fill() {
	url, phone := "https://"+m.linkSite, m.phone(m.language)
	if m.percent(85) || m.lure && m.percent(50) {
		url += "/" + m.word()
	}
	if m.lure && m.callsBack() && m.percent(15) {
		phone = m.disguised(phone)
	}
	add := func(l link.Link) { m.letter.Links = append(m.letter.Links, l) }
	m.letter.Text = placeholder.ReplaceAllStringFunc(m.text, func(mark string) string {
		switch mark {
		case "{qr}":
			add(link.Link{URL: url, QR: true})
			return ""
		case "{url}":
			add(link.Link{URL: url, Printed: true})
			return url
		case "{site}":
			add(link.Link{URL: "https://" + m.homeSite, Printed: true})
			return "www." + m.homeSite
		case "{phone}":
			return phone
		case "{contact}":
			return "info@" + m.homeSite
		case "{email}":
			return recipient
		case "{domain}":
			return ourSite
		}
		label := mark[1 : len(mark)-1]
		add(link.Link{URL: url, Label: label})
		return label
	})
}

// cover writes the mail around the letter, or leaves the PDF bare.
func (m *mailing) cover() {
	mail := &m.letter.Mail
	if m.percent(12) {
		*mail = letter.Mail{}
		return
	}
	mail.From = "office@" + m.fromSite
	if m.percent(35) || !m.lure && m.percent(20) {
		mail.Words = 50
	}
	if (m.lure || m.from == "brand") && m.percent(50) {
		mail.FromName = m.brand
	}
	if m.percent(40) {
		mail.Subject, _, _ = strings.Cut(m.letter.Text, "\n")
	}
}

// flatten makes the page one picture. Its words are then what OCR reads: most of
// them, or of a blurred one only the button's, or without tesseract none.
func (m *mailing) flatten() {
	l := &m.letter
	l.Picture, l.Pages, l.Text = true, 1, m.misread(l.Text)
	button := ""
	for i := range l.Links {
		if each := &l.Links[i]; each.Label != "" {
			button, each.Label = each.Label, ""
			if m.percent(60) {
				each.Cover = m.Float64()
			}
		}
	}
	switch {
	case m.lure && button != "" && m.percent(35):
		l.Text = m.oneOf("", button, button, m.excerpt(l.Text, 2+m.IntN(6)))
	case !m.lure && m.percent(2), !m.lure && button == "" && m.percent(15):
		l.Text = "" // a wordless QR code is a flyer's, or we would hold all flyers without tesseract
	default:
		return
	}
	l.Links = withoutPrinted(l.Links)
}

func withoutPrinted(links []link.Link) (rest []link.Link) {
	for _, l := range links {
		if !l.Printed {
			rest = append(rest, l)
		}
	}
	return rest
}
