//go:build e2e

package review

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pdfverdict/milterd/internal/held/cases"
)

func TestRulesInChromium(t *testing.T) {
	v := loggedIn(t)
	partner, wave := v.holdSigned("AAAAAA"), v.holdSigned("BBBBBB")
	b := startBrowser(t, v)
	b.logIn("2 waiting")
	b.open("proves the From address", chromedp.Navigate(fmt.Sprint(b.url, "case?id=", partner.ID)))
	b.inspect("signed-case")
	b.open("delivers signed mail", chromedp.Click(css("[value=release-allow]")))
	b.inspect("allow")
	b.open("Rule 1 now", chromedp.SendKeys(css("[name=why]"), "Our lawyers\r"))
	b.inspect("allowed")
	v.wantStatus(partner, "release pending")

	b.open("Block", chromedp.Navigate(fmt.Sprint(b.url, "case?id=", wave.ID)))
	b.open("Block the next copies?", chromedp.Click(css("[value=block]")))
	b.inspect("block")
	b.open("Rule 4 now", chromedp.Click(css("#yes")))
	if err := v.store.AddHits(t.Context(), map[int64]cases.Hits{3: {Count: 41, Last: time.Now()}}); err != nil {
		t.Fatal(err)
	}
	b.open("Our lawyers", chromedp.Click(css("[href=rules]")))
	b.open("Removed rule 4", chromedp.Click(css("[name=rule]")))
	b.inspect("rules")
	v.wantRules(3)
}
