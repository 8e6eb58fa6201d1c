package link

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"
)

// brands are names that phishing mail often borrows: mail and file services,
// signing services, payment, banks and parcels.
var brands = []string{
	"microsoft", "microsoftonline", "office365", "outlook", "onedrive", "sharepoint", "google", "gmail",
	"apple", "icloud", "yahoo", "dropbox", "wetransfer", "adobe", "docusign", "linkedin", "facebook",
	"instagram", "whatsapp", "netflix", "amazon", "ebay", "paypal", "intuit", "quickbooks", "coinbase",
	"binance", "metamask", "mastercard", "americanexpress", "wellsfargo", "bankofamerica", "citibank",
	"barclays", "hsbc", "santander", "dhl", "fedex", "usps", "royalmail", "mcafee",
}

var brandNames = sync.OnceValue(func() (names []protectedName) {
	for _, brand := range brands {
		names = append(names, protectedName{label: brand, skeleton: skeleton(brand)})
	}
	return names
})

func isBrand(word string) bool { return slices.Contains(brands, word) && !everydayWord(word) }

// everydayWord reports whether a brand is also a word or a place that honest
// hosts are named after.
func everydayWord(brand string) bool {
	return brand == "apple" || brand == "outlook" || brand == "amazon" || brand == "adobe" || brand == "santander"
}

// loginWords turn a borrowed name into a promise of that name's login page.
var loginWords = []string{
	"login", "logon", "signin", "sign-in", "secure", "security", "verify", "verification", "account",
	"password", "auth", "update", "confirm", "billing", "webmail",
}

// ownedByBrand lists the brands' domains that hold another of their names, or
// are a typing error away from one.
func ownedByBrand(p place) bool {
	return p.under("office.com", "office.net", "live.com", "cloud.microsoft", "microsoftonline-p.com", "sharepoint-df.com",
		"google", "googleapis.com", "withgoogle.com", "google-analytics.com", "paypal-community.com", "paypal-corp.com",
		"apple", "adobelogin.com", "paypay.ne.jp", "hsbc", "barclays", "dhl") && !p.under("storage.googleapis.com")
}

// keepsHostNames reports whether a service puts other people's host names
// before its own: caches, library proxies, and pages named for their owner.
func keepsHostNames(p place) bool {
	return p.under("mcas.ms", "cas.ms", "translate.goog", "cdn.ampproject.org", "cdn.cloudflare.net", "edgekey.net",
		"edgesuite.net", "akadns.net", "idm.oclc.org", "github.io") || institutional(p)
}

// ordinarySuffix reports whether a large firm is likely to hold its own name
// under this public suffix.
func ordinarySuffix(suffix string) bool {
	_, icann := publicsuffix.PublicSuffix("a." + suffix)
	top := suffix[strings.LastIndexByte(suffix, '.')+1:]
	return icann && (len(top) == 2 || top == "com" || top == "net" || top == "org")
}
