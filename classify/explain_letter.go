package classify

// letterTerms words the columns of the letter view.
func letterTerms() map[string]term {
	return map[string]term{
		"letter_words":        {"words on the first pages", asCount},
		"letter_pages":        {"pages that are not blank, up to 3", asCount},
		"letter_picture":      {"the page is only a picture", asAnswer},
		"letter_numbers":      {"numbers on the first pages", asCount},
		"letter_amounts":      {"currency signs", asCount},
		"letter_link_wording": {"likeness of the wording to a link lure's", asPercent},
		"letter_link_passage": {"likeness of the words before the link to a lure's", asPercent},
		"letter_call_wording": {"likeness of the wording to a call-back lure's", asPercent},
		"letter_call_passage": {"likeness of the words before the number to a lure's", asPercent},

		"letter_cue_waiting":   {"words about a document or message that waits", asCount},
		"letter_cue_open":      {"words such as click, open and view", asCount},
		"letter_cue_login":     {"words about signing in or verifying", asCount},
		"letter_cue_threat":    {"words about a problem or a loss", asCount},
		"letter_cue_deadline":  {"words that hurry the reader", asCount},
		"letter_cue_charge":    {"words about a charge or a renewal", asCount},
		"letter_cue_fee":       {"words about a parcel, a fee or a card", asCount},
		"letter_cue_dispute":   {"words about cancelling or objecting", asCount},
		"letter_cue_call":      {"words that ask for a call", asCount},
		"letter_cue_telephone": {"labels of telephone numbers", asCount},
		"letter_cue_scan":      {"words about scanning a code", asCount},
		"letter_cue_staff":     {"words about pay, staff or a mailbox", asCount},
		"letter_cue_reward":    {"words that promise a reward", asCount},
		"letter_cue_nameless":  {"greetings without a name", asCount},
		"letter_cue_business":  {"details of a place of business", asCount},

		"letter_brands":          {"brands named", asCount},
		"letter_claim":           {"prominence of a brand's name, up to 9", asCount},
		"letter_claim_title":     {"the page has a brand's name as its heading", asAnswer},
		"letter_claim_near":      {"a brand is named shortly before the link or number", asAnswer},
		"letter_claim_documents": {"it names an office, file or staff service, or one of your own brands", asAnswer},
		"letter_claim_consumer":  {"it names a shop, a payment service, a social network or security software", asAnswer},
		"letter_claim_official":  {"it names a bank, a carrier or an authority", asAnswer},
		"letter_claim_linked":    {"it links to a brand that it names", asAnswer},

		"letter_sites":           {"unknown sites that it links to", asCount},
		"letter_button":          {"the link is a button that hides its address", asAnswer},
		"letter_qr":              {"the link is in a QR code", asAnswer},
		"letter_link_shown":      {"the link's address is printed", asAnswer},
		"letter_link_deep":       {"the link leads past a home page", asAnswer},
		"letter_link_cover":      {"quarters of the page under the link", asCount},
		"letter_link_vouched":    {"it also links to your own or a well-known site", asAnswer},
		"letter_link_senders":    {"the link is the sender's", asAnswer},
		"letter_link_strangers":  {"the link is a stranger's", asAnswer},
		"letter_link_anyones":    {"the link is shortened, or on a host where anyone can publish", asAnswer},
		"letter_link_named":      {"the page names the link's owner", asAnswer},
		"letter_link_borrows":    {"the link's host borrows the brand's name", asAnswer},
		"letter_phones":          {"telephone numbers", asCount},
		"letter_phone_urged":     {"the reader is told to call", asAnswer},
		"letter_phone_objects":   {"the number is for cancelling or objecting", asAnswer},
		"letter_phone_disguised": {"the number is spaced out or has letters for digits", asAnswer},

		"letter_mailed":          {"it came in a mail", asAnswer},
		"letter_mail_silent":     {"the mail says next to nothing", asAnswer},
		"letter_sender_free":     {"the sender uses free mail", asAnswer},
		"letter_sender_fails":    {"the sender fails DMARC", asAnswer},
		"letter_sender_ours":     {"the sender is of your own or a trusted domain", asAnswer},
		"letter_sender_brand":    {"the sender is a brand that the page names", asAnswer},
		"letter_sender_named":    {"the page names the sender", asAnswer},
		"letter_recipient_named": {"the page shows the recipient's address", asAnswer},
	}
}

func asAnswer(v float64) string {
	if v >= 0.5 {
		return "yes"
	}
	return "no"
}

func asPercent(v float64) string { return asCount(v) + "%" }
