package letter

import (
	"math"
	"slices"
	"strings"

	"pdfverdict/features/brand"
)

// Columns names the values of [Reading.Columns], in order.
var Columns = columnNames()

type column struct {
	name  string
	value func(*facts) float64
}

// None of these tells which program made the PDF.
var columns = slices.Concat(pageColumns, cueColumns(), claimColumns, requestColumns, senderColumns)

var pageColumns = []column{
	{"words", func(f *facts) float64 { return float64(min(f.text.length, MaxWords)) }},
	{"pages", func(f *facts) float64 { return float64(min(max(f.Pages, 1), 3)) }},
	{"picture", func(f *facts) float64 { return flag(f.Picture) }},
	{"numbers", func(f *facts) float64 { return f.count(number) }},
	{"amounts", func(f *facts) float64 { return f.count(currency) }},
	{"link_wording", func(f *facts) float64 { return f.linkWording.whole }},
	{"link_passage", func(f *facts) float64 { return f.linkWording.passage }},
	{"call_wording", func(f *facts) float64 { return f.callWording.whole }},
	{"call_passage", func(f *facts) float64 { return f.callWording.passage }},
}

func cueColumns() (all []column) {
	for c, name := range cueNames {
		all = append(all, column{"cue_" + name, func(f *facts) float64 { return float64(min(f.cues[c], 5)) }})
	}
	return all
}

var claimColumns = []column{
	{"brands", func(f *facts) float64 { return float64(min(len(f.mentions), 5)) }},
	{"claim", func(f *facts) float64 { return float64(f.claim.strength()) }},
	{"claim_title", func(f *facts) float64 { return flag(f.claim.titles) }},
	{"claim_near", func(f *facts) float64 { return flag(f.claimsNear()) }},
	{"claim_documents", claims(brand.Documents, brand.Staff, brand.Local)},
	{"claim_consumer", claims(brand.Security, brand.Shop, brand.Payment, brand.Social)},
	{"claim_official", claims(brand.Bank, brand.Parcel, brand.Authority)},
	{"claim_linked", func(f *facts) float64 {
		return flag(slices.ContainsFunc(f.requests, func(q request) bool { return q.vouched() && f.mentions.include(q.brand) }))
	}},
}

var requestColumns = []column{
	{"sites", (*facts).sites},
	{"button", func(f *facts) float64 { return flag(f.link.owner != nobody && !f.link.QR && !f.link.shown()) }},
	{"qr", func(f *facts) float64 { return flag(f.link.QR) }},
	{"link_shown", func(f *facts) float64 { return flag(f.link.shown()) }},
	{"link_deep", func(f *facts) float64 { return flag(f.link.deep()) }},
	{"link_cover", func(f *facts) float64 { return math.Floor(4 * f.link.Cover) }},
	{"link_vouched", func(f *facts) float64 { return flag(slices.ContainsFunc(f.requests, request.vouched)) }},
	{"link_senders", func(f *facts) float64 { return flag(f.link.owner == theSender) }},
	{"link_strangers", func(f *facts) float64 { return flag(f.link.owner >= stranger) }},
	{"link_anyones", func(f *facts) float64 { return flag(f.link.owner == anyone) }},
	{"link_named", func(f *facts) float64 { return flag(f.names(f.link.to.Site)) }},
	{"link_borrows", func(f *facts) float64 { return flag(f.claim.borrowedBy(f.link)) }},
	{"phones", func(f *facts) float64 { return float64(min(len(f.phones), 4)) }},
	{"phone_urged", anyPhone(func(p phone) bool { return p.urged })},
	{"phone_objects", anyPhone(func(p phone) bool { return p.objects })},
	{"phone_disguised", anyPhone(func(p phone) bool { return p.disguised })},
}

var senderColumns = []column{
	{"mailed", func(f *facts) float64 { return flag(f.Mail.From != "") }},
	{"mail_silent", func(f *facts) float64 { return flag(f.Mail.silent()) }},
	{"sender_free", func(f *facts) float64 { return flag(f.sender.free) }},
	{"sender_fails", func(f *facts) float64 { return flag(f.Mail.FailsDMARC) }},
	{"sender_ours", func(f *facts) float64 { return flag(f.sender.owner == recipient) }},
	{"sender_brand", func(f *facts) float64 { return flag(f.sentByBrand()) }},
	{"sender_named", func(f *facts) float64 { return flag(f.names(f.sender.site)) }},
	{"recipient_named", (*facts).namesRecipient},
}

func columnNames() (names []string) {
	for _, c := range columns {
		names = append(names, "letter_"+c.name)
	}
	return names
}

func (f *facts) columns() []float64 {
	values := make([]float64, len(columns))
	for i, c := range columns {
		values[i] = c.value(f)
	}
	return values
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func claims(kinds ...brand.Kind) func(*facts) float64 {
	return func(f *facts) float64 {
		return flag(f.claim.brand != nil && slices.Contains(kinds, f.claim.brand.Kind))
	}
}

func anyPhone(test func(phone) bool) func(*facts) float64 {
	return func(f *facts) float64 { return flag(slices.ContainsFunc(f.phones, test)) }
}

func (f *facts) count(kind wordKind) (n float64) {
	for _, w := range f.text.words {
		n += flag(w.kind == kind)
	}
	return n
}

// sites counts the sites that nobody vouches for, as far as it matters.
func (f *facts) sites() float64 {
	const most = 4
	var sites []string
	for _, q := range f.requests {
		if len(sites) < most && !q.vouched() && !slices.Contains(sites, q.to.Site) {
			sites = append(sites, q.to.Site)
		}
	}
	return float64(len(sites))
}

func (f *facts) sentByBrand() bool {
	return f.sender.owner.vouched() && f.mentions.include(f.sender.brand)
}

func (f *facts) urgedPhone() *phone {
	if i := slices.IndexFunc(f.phones, func(p phone) bool { return p.urged || p.disguised }); i >= 0 {
		return &f.phones[i]
	}
	return nil
}

// namesRecipient looks for a recipient's domain, which a lure prints to seem personal.
func (f *facts) namesRecipient() float64 {
	for i, w := range f.text.words {
		if w.kind != mailAddress && w.kind != webAddress {
			continue
		}
		written := strings.ToLower(f.text.written(i))
		if slices.ContainsFunc(f.Mail.Recipients, func(to string) bool { return strings.Contains(written, strings.ToLower(to)) }) {
			return 1
		}
	}
	return 0
}
